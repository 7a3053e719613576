// The natives of AccessController, which collect the protection domains on the stack.
//
// The library expects the VM to read the arguments of `executePrivileged` out of its frame. Here that method
// is native instead and notes them itself, so that no tier has to keep them findable. Invariant:
// `innermost_privilege` belongs to the thread's innermost activation of `executePrivileged`.
#include <vector>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/values.h"
#include "runtime/vm/execution/stack_walk.h"

namespace tamp {
namespace {

constexpr KnownClass kAction = {"java/security/PrivilegedAction"};
constexpr KnownClass kThrowingAction = {"java/security/PrivilegedExceptionAction"};
constexpr KnownClass kContext = {"java/security/AccessControlContext"};
constexpr KnownClass kProtectionDomain = {"java/security/ProtectionDomain"};

constexpr KnownMethod kRun = {kAction, "run", "()Ljava/lang/Object;"};
constexpr KnownMethod kRunThrowing = {kThrowingAction, "run", "()Ljava/lang/Object;"};

constexpr KnownField<Array*> kDomains = {kContext, "context"};
constexpr KnownField<Object*> kPrivilegedContext = {kContext, "privilegedContext"};
constexpr KnownField<bool> kIsPrivileged = {kContext, "isPrivileged"};
constexpr KnownField<bool> kIsAuthorized = {kContext, "isAuthorized"};
constexpr KnownField<Object*> kInheritedContext = {known::kThread, "inheritedAccessControlContext"};

struct Privilege {
  Object* context;
  Class* caller;  // null when native code called with no Java frame below it
};
thread_local const Privilege* innermost_privilege = nullptr;

template <const KnownMethod& Run>
Result<Object*> execute_privileged(Thread& thread, Object& action, Object* context, Class* caller) {
  const Privilege privilege = {context, caller};
  const Privilege* outer = std::exchange(innermost_privilege, &privilege);
  const Result<Slot> result = Run.call_virtual(thread, action);
  innermost_privilege = outer;
  return TRY(result).as<Object*>();
}

bool grants_privilege(const Method& method) {
  return known::kAccessController.is(*method.holder) && method.name == "executePrivileged";
}

Result<Object*> new_context(Thread& thread, std::span<Object* const> domains, const Privilege* privilege) {
  Object& context = *TRY(kContext.allocate(thread));
  if (!domains.empty()) kDomains(context) = TRY(new_array_of(thread, kProtectionDomain, domains));
  kIsAuthorized(context) = true;
  kIsPrivileged(context) = privilege != nullptr;
  kPrivilegedContext(context) = privilege ? privilege->context : nullptr;
  return &context;
}

// Null stands for privileged code of the JDK itself.
Result<Object*> stack_context(Thread& thread) {
  std::vector<Object*> domains;  // their classes keep them alive
  const Privilege* privilege = nullptr;
  for (StackWalk walk(thread); !walk.done() && !privilege; walk.next()) {
    if (grants_privilege(*walk->method)) privilege = innermost_privilege;
    const Class* actor = privilege ? privilege->caller : walk->method->holder;
    Object* domain = actor ? actor->protection_domain : nullptr;
    if (domain && (domains.empty() || domains.back() != domain)) domains.push_back(domain);
  }
  if (domains.empty() && privilege && !privilege->context) return nullptr;
  return new_context(thread, domains, privilege);
}

Object* inherited_context(Thread& thread) { return kInheritedContext(*thread.java_thread); }

constexpr Binding kTable[] = {
    in_class(known::kAccessController.name).until(21),
    bind_static<"executePrivileged",
                "(Ljava/security/PrivilegedAction;Ljava/security/AccessControlContext;Ljava/lang/Class;)"
                "Ljava/lang/Object;",
                execute_privileged<kRun>>(),
    bind_static<
        "executePrivileged",
        "(Ljava/security/PrivilegedExceptionAction;Ljava/security/AccessControlContext;Ljava/lang/Class;)"
        "Ljava/lang/Object;",
        execute_privileged<kRunThrowing>>(),
    bind_static<"getStackAccessControlContext", "()Ljava/security/AccessControlContext;", stack_context>(),
    bind_static<"getInheritedAccessControlContext", "()Ljava/security/AccessControlContext;",
                inherited_context>(),
};

}  // namespace

extern constexpr Bindings kAccessControlBindings = kTable;

}  // namespace tamp
