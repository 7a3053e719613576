// Has java.lang.invoke link constants and call sites, and changes the targets of the latter.
#include "runtime/classlib/invoke/linkage.h"

#include <fmt/core.h>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/invoke/member_name.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/values.h"
#include "runtime/vm/linking/initialization.h"

#define OBJECT "Ljava/lang/Object;"

namespace tamp {
namespace {

constexpr KnownMethod kFindType = {known::kMethodHandleNatives, "findMethodHandleType",
                                   "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"};
constexpr KnownMethod kLinkHandle = {
    known::kMethodHandleNatives, "linkMethodHandleConstant",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)"
    "Ljava/lang/invoke/MethodHandle;"};
constexpr KnownMethod kLinkMethod = {
    known::kMethodHandleNatives, "linkMethod",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;"
    "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};
constexpr KnownMethod kLinkCallSite = {known::kMethodHandleNatives, "linkCallSite",
                                       "(" OBJECT OBJECT OBJECT OBJECT OBJECT "[" OBJECT
                                       ")Ljava/lang/invoke/MemberName;"};
constexpr KnownMethod kLinkConstant = {known::kMethodHandleNatives, "linkDynamicConstant",
                                       "(" OBJECT OBJECT OBJECT OBJECT OBJECT ")" OBJECT};
// Those of Java 17 also take the index in the constant pool.
constexpr KnownMethod kLinkIndexedCallSite = {known::kMethodHandleNatives, "linkCallSite",
                                              "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT "[" OBJECT
                                              ")Ljava/lang/invoke/MemberName;"};
constexpr KnownMethod kLinkIndexedConstant = {known::kMethodHandleNatives, "linkDynamicConstant",
                                              "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT ")" OBJECT};

constexpr KnownClass kCallSite = {"java/lang/invoke/CallSite"};
constexpr KnownField<Object*> kCallSiteTarget = {kCallSite, "target"};

// `linker` returns the adapter's MemberName, and leaves the appendix in an array that it takes last.
template <typename... Arguments>
Result<Adapter> request_adapter(Thread& thread, const KnownMethod& linker, Arguments... arguments) {
  Array* appendix = TRY(new_object_array(thread, {nullptr}));
  const Slot member = TRY(linker.call(thread, arguments..., appendix));
  Method* method = method_of_member(*member.as<Object*>());
  TRY(ensure_initialized(thread, *method->holder));
  return Adapter{method, element(*appendix, 0)};
}

// Compiled code reads the target of a call site that can change, so there is nothing to discard or clean up.
void set_target(Object& site, Object* target) {
  kCallSiteTarget(site).store(target, std::memory_order_seq_cst);
}
void clear_context(Object* /*context*/) {}

// Calls in bytecode are linked to adapters, so only reflection and JNI get here.
template <binding::Text Name>
Result<Object*> refuse_call(Thread& thread, Object& /*handle*/, Array* /*arguments*/) {
  return thread.raise(JavaError::UnsupportedOperation,
                      fmt::format("MethodHandle.{} cannot be invoked reflectively", Name.view()));
}

constexpr Binding kTable[] = {
    in_class(known::kMethodHandle.name),
    bind_instance<"invoke", "([Ljava/lang/Object;)Ljava/lang/Object;", refuse_call<"invoke">>(),
    bind_instance<"invokeExact", "([Ljava/lang/Object;)Ljava/lang/Object;", refuse_call<"invokeExact">>(),
    in_class(known::kMethodHandleNatives.name),
    bind_static<"setCallSiteTargetNormal", "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V",
                set_target>(),
    bind_static<"setCallSiteTargetVolatile", "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V",
                set_target>(),
    bind_static<"clearCallSiteContext", "(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V",
                clear_context>()
        .until(17),
};

}  // namespace

extern constexpr Bindings kCallSiteBindings = kTable;

namespace linkage {

Result<Object*> method_type(Thread& thread, std::span<Class* const> types) {
  Array* parameters = TRY(new_class_array(thread, types.first(types.size() - 1)));
  return TRY(kFindType.call(thread, types.back()->mirror, parameters)).as<Object*>();
}

Result<Object*> method_handle(Thread& thread, Class& caller, HandleKind kind, Class& named_class, Symbol name,
                              Object* type) {
  Object* name_string = TRY(string_of(thread, name));
  return TRY(kLinkHandle.call(thread, caller.mirror, kind, named_class.mirror, name_string, type))
      .as<Object*>();
}

Result<Adapter> link_method(Thread& thread, Class& caller, Class& named_class, Symbol name, Object* type) {
  Object* name_string = TRY(string_of(thread, name));
  return request_adapter(thread, kLinkMethod, caller.mirror, HandleKind::InvokeVirtual, named_class.mirror,
                         name_string, type);
}

Result<Adapter> link_call_site(Thread& thread, const BootstrapRequest& request) {
  const auto [caller, index, bootstrap, symbol, type, arguments] = request;
  Object* name = TRY(string_of(thread, symbol));
  return java_version == 17
             ? request_adapter(thread, kLinkIndexedCallSite, caller->mirror, index, bootstrap, name, type,
                               arguments)
             : request_adapter(thread, kLinkCallSite, caller->mirror, bootstrap, name, type, arguments);
}

Result<Object*> link_constant(Thread& thread, const BootstrapRequest& request) {
  const auto [caller, index, bootstrap, symbol, type, arguments] = request;
  Object* name = TRY(string_of(thread, symbol));
  const Result<Slot> value =
      java_version == 17
          ? kLinkIndexedConstant.call(thread, caller->mirror, index, bootstrap, name, type, arguments)
          : kLinkConstant.call(thread, caller->mirror, bootstrap, name, type, arguments);
  return TRY(value).as<Object*>();
}

}  // namespace linkage
}  // namespace tamp
