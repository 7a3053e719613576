// Tells the class library which assertions the command line has enabled.
#include <vector>

#include "runtime/base/options.h"
#include "runtime/base/unicode.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/values.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

using Rule = AssertionOptions::Rule;

constexpr KnownClass kDirectives = {"java/lang/AssertionStatusDirectives"};
constexpr KnownField<Array*> kClasses = {kDirectives, "classes"};
constexpr KnownField<Array*> kClassEnabled = {kDirectives, "classEnabled"};
constexpr KnownField<Array*> kPackages = {kDirectives, "packages"};
constexpr KnownField<Array*> kPackageEnabled = {kDirectives, "packageEnabled"};
constexpr KnownField<bool> kDefault = {kDirectives, "deflt"};

const Rule* last_rule_for(std::string_view name, bool is_package) {
  const Rule* last = nullptr;
  for (const Rule& rule : options.assertions.rules) {
    if (rule.is_package == is_package && rule.name == name) last = &rule;
  }
  return last;
}

const Rule* most_specific_rule(std::string_view name) {
  if (const Rule* rule = last_rule_for(name, /*is_package=*/false)) return rule;
  if (name.find('.') == std::string_view::npos) return last_rule_for("", /*is_package=*/true);
  for (size_t dot = name.rfind('.'); dot != std::string_view::npos; dot = name.rfind('.')) {
    name = name.substr(0, dot);
    if (const Rule* rule = last_rule_for(name, /*is_package=*/true)) return rule;
  }
  return nullptr;
}

bool desired_status(Thread& /*thread*/, Class& type) {
  if (type.is_array() || type.is_primitive()) return false;
  if (const Rule* rule = most_specific_rule(to_standard_utf8(type.java_name()))) return rule->enabled;
  return type.loader->is_boot() ? options.assertions.system_default : options.assertions.user_default;
}

Result<void> list_rules(Thread& thread, bool of_packages, HeapRef<Array> names, HeapRef<Array> enabled) {
  std::vector<std::string_view> texts;
  std::vector<jboolean> states;
  for (const Rule& rule : options.assertions.rules) {
    if (rule.is_package != of_packages) continue;
    texts.push_back(rule.name);
    states.push_back(rule.enabled);
  }
  names = TRY(new_string_array(thread, texts));
  enabled = TRY(allocate_array(thread, primitive_array_class(Type::Boolean), names->length));
  for (jint i = 0; i < names->length; i++) enabled->data<jboolean>()[i] = states[i];
  return {};
}

Result<Object*> retrieve_directives(Thread& thread) {
  Object& directives = *TRY(kDirectives.allocate(thread));
  TRY(list_rules(thread, /*of_packages=*/false, kClasses(directives), kClassEnabled(directives)));
  TRY(list_rules(thread, /*of_packages=*/true, kPackages(directives), kPackageEnabled(directives)));
  kDefault(directives) = options.assertions.user_default;
  return &directives;
}

constexpr Binding kTable[] = {
    in_class(known::kClass.name),
    bind_static<"desiredAssertionStatus0", "(Ljava/lang/Class;)Z", desired_status>(),
    in_class(known::kClassLoader.name),
    bind_static<"retrieveDirectives", "()Ljava/lang/AssertionStatusDirectives;", retrieve_directives>(),
};

}  // namespace

extern constexpr Bindings kAssertionBindings = kTable;

}  // namespace tamp
