// The build checks a binding's descriptor against its C++ function; this checks it against the JDK.
#include "runtime/classlib/binding.h"
#include "runtime/vm/linking/loading.h"
#include "tests/unit/vm_fixture.h"

namespace tamp {
namespace {

TEST_F(VmTest, EveryBindingFitsAMethodOfTheJdk) {
  for (const Bindings section : binding_sections()) {
    const std::string_view class_name = section.front().name;
    const Result<Class*> type = load_class(thread(), boot_loader(), Symbol::intern(class_name));
    ASSERT_TRUE(type.ok()) << take_exception();
    for (const Binding& bound : section.subspan(1)) {
      SCOPED_TRACE(testing::Message() << class_name << "." << bound.name << bound.descriptor);
      const Method* method =
          type.value()->find_method(Symbol::intern(bound.name), Symbol::intern(bound.descriptor));
      EXPECT_NE(method, nullptr);
      if (method && bound.argument_slots > 0) {  // a function that reads none fits anywhere
        EXPECT_EQ(method->argument_slots, bound.argument_slots);
      }
    }
  }
}

}  // namespace
}  // namespace tamp
