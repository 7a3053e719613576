// Boots the class library, in the order that it relies on.
#include "runtime/classlib/boot/boot.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "runtime/base/options.h"
#include "runtime/classlib/boot/boot_class_path.h"
#include "runtime/classlib/boot/boot_steps.h"
#include "runtime/classlib/boot/openjdk.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/lang/stack_trace.h"
#include "runtime/vm/execution/exceptions.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/threads.h"

namespace tamp {
namespace {

// Its initialiser hands the rest of the library its way into java.lang.reflect.
constexpr KnownClass kAccessibleObject = {"java/lang/reflect/AccessibleObject"};

constexpr KnownMethod kStartCore = {known::kSystem, "initPhase1", "()V"};
constexpr KnownMethod kStartModules = {known::kSystem, "initPhase2", "(ZZ)I"};
constexpr KnownMethod kStartSystemLoader = {known::kSystem, "initPhase3", "()V"};

[[noreturn]] void exit_after_failure() {
  std::fflush(stdout);
  _exit(1);
}

void set_up_boot_class_path() {
  classlib::open_module_image(options.java_home);
  for (int i = 0; const std::string* patch = options.find_property(fmt::format("jdk.module.patch.{}", i));
       i++) {
    const size_t equals = patch->find('=');
    if (equals != std::string::npos)
      classlib::patch_boot_module(patch->substr(0, equals), patch->substr(equals + 1));
  }
  if (const std::string* path = options.find_property("jdk.boot.class.path.append")) {
    classlib::append_to_boot_class_path(*path);
  }
}

Result<void> start_core_classes(Thread& thread) {
  TRY(load_first_classes(thread));
  TRY(known::kString.load(thread));
  TRY(known::kThrowable.load(thread));
  TRY(create_first_mirrors(thread));
  for (const KnownClass* type : {&known::kString, &known::kSystem, &known::kClass})
    TRY(type->initialize(thread));
  watch_memory_pools();
  TRY(describe_references(thread));
  TRY(create_main_thread(thread));
  TRY(fill_unsafe_constants(thread));
  TRY(start_reference_threads(thread));
  TRY(start_signal_dispatcher(thread));
  TRY(kAccessibleObject.initialize(thread));
  return {};
}

Result<void> start_library(Thread& thread, void (*when_modules_are_ready)(Thread&)) {
  TRY(start_core_classes(thread));
  TRY(kStartCore.call(thread));
  TRY(prepare_exhaustion_errors(thread));
  // Until then reflection does without method handles, and so without some of its checks.
  if (java_version >= 21) TRY(known::kMethodHandleNatives.initialize(thread));
  const bool to_stderr = false, with_stack_trace = false;
  const bool has_reported_failure =
      TRY(kStartModules.call(thread, to_stderr, with_stack_trace)).as<jint>() != 0;
  if (has_reported_failure) exit_after_failure();
  when_modules_are_ready(thread);
  TRY(kStartSystemLoader.call(thread));
  return {};
}

}  // namespace

void fail_to_start(std::string_view reason) {
  fmt::print("Error occurred during initialization of VM\n{}", reason);
  exit_after_failure();
}

Thread& boot(void (*when_modules_are_ready)(Thread&)) {
  class_library = &openjdk();
  set_up_boot_class_path();
  Thread* thread = attach_current_thread();
  if (!thread) fail_to_start("There is not enough memory for the main thread\n");
  if (!start_library(*thread, when_modules_are_ready).ok())
    fail_to_start(describe_throwable(*thread->take_exception()));
  return *thread;
}

}  // namespace tamp
