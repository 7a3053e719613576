#include "runtime/vm/linking/redefinition/version_comparison.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "runtime/classfile/class_file.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/method.h"

namespace tamp {
namespace {

// --- Outlines ---

using Signature = std::pair<std::string_view, std::string_view>;  // name and descriptor

struct Outline {
  explicit Outline(Bytes bytes) {
    std::vector<uint32_t> offsets(ClassFile::constant_count(bytes));
    const ClassFile file(bytes, offsets);
    const auto signature_of = [&](const MemberInfo& member) {
      return Signature(file.constants.text(member.name_index), file.constants.text(member.descriptor_index));
    };
    flags = file.flags.bits & ~AccessFlags::kSuper;
    if (file.super_index != 0) supertypes.push_back(file.constants.class_text(file.super_index));
    for (const int index : file.interface_indices) supertypes.push_back(file.constants.class_text(index));
    for (const MemberInfo field : file.fields) fields.emplace_back(signature_of(field), field.flags.bits);
    // An agent that wraps a native method gives it bytecode.
    for (const MemberInfo method : file.methods)
      methods[signature_of(method)] = method.flags.bits & ~AccessFlags::kNative;
  }

  bool has_all_methods_of(const Outline& other) const {
    return std::ranges::all_of(other.methods,
                               [&](const auto& method) { return methods.contains(method.first); });
  }

  int flags;
  std::vector<std::string_view> supertypes;
  std::vector<std::pair<Signature, int>> fields;
  std::map<Signature, int> methods;
};

std::set<std::string_view> class_names(const Class& type, const std::vector<int>& indices) {
  std::set<std::string_view> names;
  for (const int index : indices)
    if (index != 0) names.insert(type.constants->class_text(index));
  return names;
}

auto nest_and_components(const Class& type) {
  std::vector<std::tuple<Symbol, Symbol, Symbol>> components;
  for (const RecordComponent& component : record_components(type).value_or(std::vector<RecordComponent>()))
    components.emplace_back(component.name, component.descriptor, generic_signature(component));
  return std::tuple(class_names(type, {nest_host_index(type)}), class_names(type, nest_member_indices(type)),
                    class_names(type, permitted_subclass_indices(type).value_or(std::vector<int>())),
                    components);
}

// --- Bytecode ---

class ConstantComparison {
 public:
  ConstantComparison(const Class& first, const Class& second) : first_(first), second_(second) {}

  bool are_same(int left, int right) {
    if (left == 0 || right == 0) return left == right;
    // A dynamic constant may lead back to itself.
    if (!visited_.insert({left, right}).second) return true;
    const ConstantPool& a = *first_.constants;
    const ConstantPool& b = *second_.constants;
    if (a.tag(left) != b.tag(right)) return false;
    switch (a.tag(left)) {
      case Tag::Class:
      case Tag::String:
      case Tag::MethodType: return a.text(a.text_index(left)) == b.text(b.text_index(right));
      case Tag::FieldRef:
      case Tag::MethodRef:
      case Tag::InterfaceMethodRef:
        return have_same_signature(left, right) &&
               are_same(a.member_class_index(left), b.member_class_index(right));
      case Tag::MethodHandle:
        return a.handle_kind(left) == b.handle_kind(right) &&
               are_same(a.handle_member_index(left), b.handle_member_index(right));
      case Tag::Dynamic:
      case Tag::InvokeDynamic: return have_same_signature(left, right) && have_same_bootstrap(left, right);
      default: return a.number(left).bits == b.number(right).bits;
    }
  }

 private:
  static Signature signature_at(const ConstantPool& pool, int index) {
    return {pool.text(pool.member_name_index(index)), pool.text(pool.member_descriptor_index(index))};
  }

  bool have_same_signature(int left, int right) const {
    return signature_at(*first_.constants, left) == signature_at(*second_.constants, right);
  }

  bool have_same_bootstrap(int left, int right) {
    const BootstrapMethod a = bootstrap_method(first_, left), b = bootstrap_method(second_, right);
    return are_same(a.handle_index, b.handle_index) &&
           std::ranges::equal(a.argument_indices, b.argument_indices,
                              [&](int one, int other) { return are_same(one, other); });
  }

  const Class& first_;
  const Class& second_;
  std::set<std::pair<int, int>> visited_;
};

}  // namespace

Objection compare_outlines(Bytes old_file, Bytes new_file) {
  const Outline before(old_file), after(new_file);
  if (before.supertypes != after.supertypes) return Objection::HierarchyChanged;
  if (before.flags != after.flags) return Objection::ModifiersChanged;
  if (before.fields != after.fields) return Objection::FieldsChanged;
  if (!before.has_all_methods_of(after)) return Objection::MethodAdded;
  if (!after.has_all_methods_of(before)) return Objection::MethodDeleted;
  return before.methods == after.methods ? Objection::None : Objection::MethodModifiersChanged;
}

bool have_same_nest_and_components(const Class& first, const Class& second) {
  return nest_and_components(first) == nest_and_components(second);
}

bool have_same_bytecode(const Method& first, const Method& second) {
  if (first.code.size() != second.code.size() || first.max_locals != second.max_locals) return false;
  ConstantComparison constants(first.version(), second.version());
  for (int bci = 0; bci < std::ssize(first.code);) {
    const Bytecode a = decode(first.code, bci), b = decode(second.code, bci);
    const bool is_same =
        a.names_constant() ? a.op == b.op && a.next_bci == b.next_bci && a.second == b.second &&
                                 constants.are_same(a.operand, b.operand)
                           : std::equal(&first.code[bci], first.code.data() + a.next_bci, &second.code[bci]);
    if (!is_same) return false;
    bci = a.next_bci;
  }
  return std::ranges::equal(first.handlers, second.handlers, [&](const auto& a, const auto& b) {
    return std::tie(a.start, a.end, a.target) == std::tie(b.start, b.end, b.target) &&
           constants.are_same(a.catch_type, b.catch_type);
  });
}

}  // namespace tamp
