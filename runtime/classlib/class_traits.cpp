#include "runtime/classlib/class_traits.h"

#include <string_view>
#include <utility>

#include "runtime/object/attributes.h"
#include "runtime/object/class.h"
#include "runtime/object/class_loader.h"
#include "runtime/object/constant_pool.h"
#include "runtime/object/field.h"
#include "runtime/object/method.h"

namespace tamp::classlib {
namespace {

// Reflection cannot open these to ordinary code, and they do not change their own final fields.
constexpr std::string_view kPackagesWithTrueFinals[] = {"java/lang", "java/lang/invoke", "sun/invoke",
                                                        "sun/invoke/util", "jdk/internal/foreign"};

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

// --- Annotations (JVMS 4.7.16). Each function gives the first byte behind what it skips. ---

const uint8_t* skip_annotation(const uint8_t* at);

const uint8_t* skip_value(const uint8_t* at) {
  switch (*at++) {
    case 'e': return at + 4;
    case '@': return skip_annotation(at);
    case '[': break;
    default: return at + 2;
  }
  const int count = read_u2(at);
  at += 2;
  for (int i = 0; i < count; i++) at = skip_value(at);
  return at;
}

const uint8_t* skip_annotation(const uint8_t* at) {
  const int pairs = read_u2(at + 2);
  at += 4;
  for (int i = 0; i < pairs; i++) at = skip_value(at + 2);
  return at;
}

// Passes `visit` the descriptor of each annotation of a field or method.
template <typename Member, typename Visit>
void for_each_annotation(const Member& member, Visit visit) {
  const std::optional<Bytes> body = find_attribute(member, "RuntimeVisibleAnnotations");
  if (!body) return;
  const uint8_t* at = body->data() + 2;
  for (int count = read_u2(body->data()); count > 0; count--, at = skip_annotation(at))
    visit(member.holder->constants->text(read_u2(at)));
}

void apply_annotation(Method& method, std::string_view type) {
  if (type == "Ljdk/internal/vm/annotation/ForceInline;") method.force_inline = true;
  if (type == "Ljdk/internal/vm/annotation/DontInline;") method.dont_inline = true;
  if (type == "Ljdk/internal/vm/annotation/Hidden;") method.is_hidden = true;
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

void trust_finals(Class& type) {
  // System.setOut and its like change these.
  const bool has_streams = type.name == "java/lang/System";
  for (Field& field : type.fields) {
    const bool is_stream = has_streams && (field.name == "in" || field.name == "out" || field.name == "err");
    field.is_trusted_final = field.flags.is_final() && !is_stream;
  }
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
    for_each_annotation(method, [&](std::string_view annotation) { apply_annotation(method, annotation); });
  for (Field& field : type.fields) {
    for_each_annotation(field, [&](std::string_view annotation) {
      if (annotation == "Ljdk/internal/vm/annotation/Stable;") field.is_stable = true;
    });
  }
  if (!type.loader->is_boot()) return;

  if (has_true_finals(type)) trust_finals(type);
  for (const auto& [name, kind] : kReferenceClasses)
    if (type.name == name) type.reference_kind = kind;
  if (type.name == "java/lang/invoke/MethodHandle" || type.name == "java/lang/invoke/VarHandle")
    mark_polymorphic_methods(type);
}

}  // namespace tamp::classlib
