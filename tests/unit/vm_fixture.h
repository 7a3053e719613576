// A fixture for tests that need a running VM. The first such test boots it in this process, with the JIT, and
// all share it, so each test should use classes of its own from tests/unit/java/.
//
//   TEST_F(VmTest, AddsInts) { EXPECT_EQ(run<jint>(method("Sums", "add"), 2, 3), 5); }
#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "runtime/base/options.h"
#include "runtime/meta/class.h"
#include "runtime/meta/method.h"
#include "runtime/object/object.h"
#include "runtime/vm/execution/calls.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {

class VmTest : public testing::Test {
 protected:
  // A test runs inside Java. It may change `options.jit`, which is put back afterwards.
  void SetUp() override;
  void TearDown() override;

  static Thread& thread() { return Thread::current(); }

  // The initialised class of the application loader with a name such as "Shapes$Circle".
  static Class& load(std::string_view name);
  static Method& method(std::string_view class_name, std::string_view name);

  // Calls exactly `callee`, receiver first. An exception fails the test.
  template <typename T = void, typename... Arguments>
  static T run(Method& callee, Arguments... arguments) {
    const Result<Slot> result = call(thread(), callee, arguments...);
    if (!result.ok()) ADD_FAILURE() << callee.qualified_name() << " threw " << take_exception();
    if constexpr (!std::is_void_v<T>) return result.value().as<T>();
  }

  // Clears the pending exception, and gives it as "java.lang.Error: message"; empty if there is none.
  static std::string take_exception();

 private:
  JitOptions saved_jit_options_;
};

}  // namespace tamp
