#include "tests/unit/vm_fixture.h"

#include <jni.h>

#include <filesystem>

#include "jit/tiering.h"
#include "runtime/base/check.h"
#include "runtime/classlib/known.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

constexpr KnownMethod kSystemLoader = {known::kClassLoader, "getSystemClassLoader",
                                       "()Ljava/lang/ClassLoader;"};

// This program is BUILD/tests/unit/unit-tests.
Thread& create_vm() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const char* other_home = std::getenv("TAMP_TEST_HOME");
  std::string home = "-Djava.home=";
  home += other_home != nullptr ? other_home : (folder.parent_path().parent_path() / "home").string();
  std::string class_path = "-Djava.class.path=" + (folder / "classes").string();
  JavaVMOption given[] = {{home.data()}, {class_path.data()}};
  JavaVMInitArgs arguments = {JNI_VERSION_10, std::size(given), given};
  JavaVM* vm = nullptr;
  void* env = nullptr;
  CHECK(JNI_CreateJavaVM(&vm, &env, &arguments) == JNI_OK);
  return Thread::current();
}

Result<Class*> load_and_initialize(Thread& thread, std::string_view name) {
  ClassLoader& loader = loader_of(TRY(kSystemLoader.call(thread)).as<Object*>());
  Class* type = TRY(load_class(thread, loader, Symbol::intern(name)));
  TRY(ensure_initialized(thread, *type));
  return type;
}

// It reads the options that tests change.
void silence_optimizer() {
  jit::optimizer_thread().drop_queued_jobs(Thread::current(), CallerHolds::Objects);
}

}  // namespace

void VmTest::SetUp() {
  static Thread& main_thread = create_vm();
  main_thread.enter_java();
  silence_optimizer();
  saved_jit_options_ = options.jit;
}

void VmTest::TearDown() {
  EXPECT_EQ(take_exception(), "") << "the test left an exception pending";
  silence_optimizer();
  options.jit = saved_jit_options_;
  thread().leave_java();
}

Class& VmTest::load(std::string_view name) {
  const Result<Class*> type = load_and_initialize(thread(), name);
  if (!type.ok()) fatal("a test class did not load: " + take_exception());
  return *type.value();
}

Method& VmTest::method(std::string_view class_name, std::string_view name) {
  Method* found = load(class_name).find_method(Symbol::intern(name));
  if (!found) fatal("a test class has no method " + std::string(name));
  return *found;
}

std::string VmTest::take_exception() {
  Object* exception = thread().take_exception();
  if (!exception) return "";
  Object* message = HeapRef(*exception, library_layout.throwable_message);
  return exception->type().java_name() + (message ? ": " + to_utf8(*message) : "");
}

}  // namespace tamp
