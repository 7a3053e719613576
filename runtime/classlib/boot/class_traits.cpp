#include "runtime/classlib/boot/class_traits.h"

#include <string_view>
#include <utility>

#include "runtime/base/java_version.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"

namespace tamp::classlib {
namespace {

// Reflection cannot open these to ordinary code, and they do not change their own final fields.
constexpr std::string_view kPackagesWithTrueFinals[] = {"jdk/internal/foreign/layout",
                                                        "java/lang",
                                                        "java/lang/invoke",
                                                        "sun/invoke",
                                                        "sun/invoke/util",
                                                        "jdk/internal/foreign",
                                                        "jdk/incubator/vector",
                                                        "jdk/internal/vm/vector"};

constexpr std::pair<std::string_view, ReferenceKind> kReferenceClasses[] = {
    {"java/lang/ref/SoftReference", ReferenceKind::Soft},
    {"java/lang/ref/WeakReference", ReferenceKind::Weak},
    {"java/lang/ref/FinalReference", ReferenceKind::Final},
    {"java/lang/ref/PhantomReference", ReferenceKind::Phantom},
};

constexpr std::pair<std::string_view, Intrinsic> kMethodHandlePrimitives[] = {
    {"invokeBasic", Intrinsic::InvokeBasic},         {"linkToStatic", Intrinsic::LinkToStatic},
    {"linkToSpecial", Intrinsic::LinkToSpecial},     {"linkToVirtual", Intrinsic::LinkToVirtual},
    {"linkToInterface", Intrinsic::LinkToInterface},
};

// --- Annotations ---

void apply_annotation(Method& method, std::string_view type) {
  if (type == "Ljdk/internal/vm/annotation/ForceInline;") method.force_inline = true;
  if (type == "Ljdk/internal/vm/annotation/DontInline;") method.dont_inline = true;
  if (type == "Ljdk/internal/vm/annotation/ChangesCurrentThread;")
    method.changes_current_thread = method.dont_inline = true;
  if (type == "Ljdk/internal/vm/annotation/Hidden;") method.is_hidden = true;
  if (type == "Ljdk/internal/vm/annotation/ReservedStackAccess;") method.may_use_reserved_stack = true;
  if (type == "Ljdk/internal/reflect/CallerSensitive;") method.is_caller_sensitive = true;
  if (type == "Ljava/lang/invoke/LambdaForm$Compiled;") method.is_lambda_form = true;
}

// --- The core classes ---

bool has_true_finals(const Class& type) {
  for (const std::string_view package : kPackagesWithTrueFinals)
    if (type.package->name == package) return true;
  const std::string_view name = type.name.text();
  return name.starts_with("java/util/concurrent/atomic/") && name.ends_with("Updater");
}

// System.setOut, CallSite.setTarget and their like have the VM change a final field.
bool is_changed_by_natives(const Field& field) {
  if (field.holder->name == "java/lang/invoke/CallSite") return field.name == "target";
  return field.holder->name == "java/lang/System" &&
         (field.name == "in" || field.name == "out" || field.name == "err");
}

void trust_finals(Class& type) {
  for (Field& field : type.fields)
    field.is_trusted_final = field.flags.is_final() && !is_changed_by_natives(field);
}

// The library reads some fields plainly, and expects that a change discards the code which has remembered
// them.
void make_volatile(Class& type, std::string_view field_name) {
  if (Field* field = type.find_field(Symbol::intern(field_name))) field->flags.bits |= AccessFlags::kVolatile;
}

void hide_natives(Class& type) {
  for (Method& method : type.methods) method.is_hidden |= method.flags.is_native();
}

void mark_polymorphic_methods(Class& type) {  // JVMS 2.9.3
  for (Method& method : type.methods) {
    if (!method.flags.is_native() || !method.flags.has(AccessFlags::kVarargs)) continue;
    method.is_signature_polymorphic = true;
    for (const auto& [name, intrinsic] : kMethodHandlePrimitives)
      if (method.name == name) method.intrinsic = intrinsic;
  }
}

}  // namespace

void apply_class_traits(Class& type) {
  for (Method& method : type.methods)
    for_each_annotation(type, method.attributes,
                        [&](std::string_view annotation) { apply_annotation(method, annotation); });
  for (Field& field : type.fields)
    field.is_stable = has_annotation(field, "Ljdk/internal/vm/annotation/Stable;");
  if (!type.loader->is_boot()) return;

  if (has_true_finals(type)) trust_finals(type);
  for (const auto& [name, kind] : kReferenceClasses)
    if (type.name == name) type.set_reference_kind(kind);
  if (type.name == "java/lang/invoke/MethodHandle" || type.name == "java/lang/invoke/VarHandle")
    mark_polymorphic_methods(type);
  // Only Flight Recorder would set it.
  if (type.name == "java/lang/Throwable" && java_version >= 25)
    type.find_field(Symbol::intern("jfrTracing"))->is_trusted_final = true;
  if (type.name == "jdk/internal/vm/Continuation") hide_natives(type);
  if (type.name == "java/lang/invoke/CallSite") make_volatile(type, "target");
}

}  // namespace tamp::classlib
