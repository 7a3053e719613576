// The natives that ask who is calling. Reflection and method handles do not count as callers.
#include <vector>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/values.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/execution/stack_walk.h"

namespace tamp {
namespace {

constexpr KnownClass kMethodAccessor = {"jdk/internal/reflect/MethodAccessorImpl"};

bool only_forwards(const Method& method) {
  if (method.is_lambda_form) return true;
  if (known::kMethod.is(*method.holder)) return method.name == "invoke";
  return kMethodAccessor.among_superclasses_of(*method.holder) != nullptr;
}

Result<Class*> caller_class(Thread& thread) {
  StackWalk walk(thread);
  walk.next();  // getCallerClass itself
  if (walk.done()) return nullptr;
  if (!walk->method->is_caller_sensitive) {
    return thread.raise(JavaError::Internal, "CallerSensitive annotation expected at frame 1");
  }
  for (walk.next(); !walk.done(); walk.next()) {
    if (!only_forwards(*walk->method)) return walk->method->holder;
  }
  return nullptr;
}

Result<Array*> class_context(Thread& thread, Object& /*security_manager*/) {
  std::vector<Class*> classes;
  for (StackWalk walk(thread); !walk.done(); walk.next()) {
    const Method& method = *walk->method;
    if (!method.flags.is_native() && !only_forwards(method)) classes.push_back(method.holder);
  }
  return new_class_array(thread, classes);
}

Object* latest_user_defined_loader(Thread& thread) {
  for (StackWalk walk(thread); !walk.done(); walk.next()) {
    const ClassLoader& loader = *walk->method->holder->loader;
    if (!loader.is_privileged && !loader.is_for_reflection) return loader.object;
  }
  return nullptr;
}

constexpr Binding kTable[] = {
    in_class(known::kReflection.name),
    bind_static<"getCallerClass", "()Ljava/lang/Class;", caller_class>(),
    in_class("java/lang/SecurityManager").until(21),
    bind_instance<"getClassContext", "()[Ljava/lang/Class;", class_context>(),
    in_class(known::kVm.name),
    bind_static<"latestUserDefinedLoader0", "()Ljava/lang/ClassLoader;", latest_user_defined_loader>(),
};

}  // namespace

extern constexpr Bindings kCallerBindings = kTable;

}  // namespace tamp
