#include "runtime/meta/attributes.h"

#include "runtime/classfile/annotations.h"
#include "runtime/classfile/class_file.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"

namespace tamp {
namespace {

std::optional<Bytes> find_in(const Class& holder, const AttributeTable& attributes, std::string_view name) {
  return holder.constants ? attributes.find(*holder.constants, name) : std::nullopt;
}

// A class file that is older than an attribute may use its name for something else, which nobody has checked.
std::optional<Bytes> find_since(int major_version, const Class& type, std::string_view name) {
  return type.major_version >= major_version ? find_attribute(type, name) : std::nullopt;
}

Symbol optional_utf8(const Class& type, int index) {
  return index == 0 ? Symbol() : type.constants->utf8(index);
}

Symbol signature_in(const Class& holder, const AttributeTable& attributes) {
  if (holder.major_version < class_version::kJava5) return {};
  const std::optional<Bytes> body = find_in(holder, attributes, "Signature");
  return body ? holder.constants->utf8(read_u2(body->data())) : Symbol();
}

std::vector<int> indices_in(const std::optional<Bytes>& body) {
  return body ? read_indices(body->data()) : std::vector<int>();
}

bool lists_annotation(const Class& holder, AttributeTable attributes, std::string_view descriptor) {
  bool is_listed = false;
  for_each_annotation(holder, attributes, [&](std::string_view each) { is_listed |= each == descriptor; });
  return is_listed;
}

}  // namespace

void for_each_annotation(const Class& holder, AttributeTable attributes,
                         const std::function<void(std::string_view)>& visit) {
  const ConstantPool& constants = *holder.constants;
  const std::optional<Bytes> body = attributes.find(constants, "RuntimeVisibleAnnotations");
  if (!body) return;
  for_each_annotation_type(*body, [&](int index) {
    if (constants.has(index, Tag::Utf8)) visit(constants.text(index));
  });
}

bool has_annotation(const Class& type, std::string_view descriptor) {
  return lists_annotation(type, type.attributes, descriptor);
}
bool has_annotation(const Field& field, std::string_view descriptor) {
  return lists_annotation(*field.holder, field.attributes, descriptor);
}

std::optional<Bytes> find_attribute(const Class& type, std::string_view name) {
  return find_in(type, type.attributes, name);
}
std::optional<Bytes> find_attribute(const Field& field, std::string_view name) {
  return find_in(*field.holder, field.attributes, name);
}
std::optional<Bytes> find_attribute(const Method& method, std::string_view name) {
  return find_in(method.version(), method.attributes, name);
}
std::optional<Bytes> find_attribute(const RecordComponent& component, std::string_view name) {
  return find_in(*component.holder, component.attributes, name);
}

AttributeTable code_attributes(const Method& method) {
  const std::optional<Bytes> body = find_attribute(method, "Code");
  return body ? CodeAttribute(*body).attributes() : AttributeTable();
}

Symbol generic_signature(const Class& type) { return signature_in(type, type.attributes); }
Symbol generic_signature(const Field& field) { return signature_in(*field.holder, field.attributes); }
Symbol generic_signature(const Method& method) { return signature_in(method.version(), method.attributes); }
Symbol generic_signature(const RecordComponent& component) {
  return signature_in(*component.holder, component.attributes);
}

std::vector<InnerClass> inner_classes(const Class& type) {
  const std::optional<Bytes> body = find_attribute(type, "InnerClasses");
  if (!body) return {};
  std::vector<InnerClass> rows(read_u2(body->data()));
  const uint8_t* at = body->data() + 2;
  for (InnerClass& row : rows) {
    row = {read_u2(at), read_u2(at + 2), optional_utf8(type, read_u2(at + 4)),
           effective_class_flags(read_u2(at + 6), type.major_version)};
    at += 8;
  }
  return rows;
}

std::optional<InnerClass> as_inner_class(const Class& type) {
  for (const InnerClass& row : inner_classes(type))
    if (row.inner_index == type.own_index || type.name == type.constants->class_text(row.inner_index))
      return row;
  return std::nullopt;
}

AccessFlags modifiers(const Class& type) {
  if (type.is_array()) {
    constexpr uint16_t kVisibility = AccessFlags::kPublic | AccessFlags::kPrivate | AccessFlags::kProtected;
    const uint16_t visibility = modifiers(*type.component).bits & kVisibility;
    return {static_cast<uint16_t>(visibility | AccessFlags::kAbstract | AccessFlags::kFinal)};
  }
  const std::optional<InnerClass> inner = as_inner_class(type);
  return {static_cast<uint16_t>((inner ? inner->flags : type.flags).bits & ~AccessFlags::kSuper)};
}

std::optional<EnclosingMethod> enclosing_method(const Class& type) {
  const std::optional<Bytes> body = find_since(class_version::kJava5, type, "EnclosingMethod");
  if (!body) return std::nullopt;
  EnclosingMethod enclosing = {.class_index = read_u2(body->data())};
  if (const int name_and_type = read_u2(body->data() + 2)) {
    enclosing.name = type.constants->utf8(type.constants->text_index(name_and_type));
    enclosing.descriptor = type.constants->utf8(type.constants->descriptor_index(name_and_type));
  }
  return enclosing;
}

int nest_host_index(const Class& type) {
  const std::optional<Bytes> body = find_since(class_version::kJava11, type, "NestHost");
  return body ? read_u2(body->data()) : 0;
}

std::vector<int> nest_member_indices(const Class& type) {
  if (type.is_hidden) return {};
  return indices_in(find_since(class_version::kJava11, type, "NestMembers"));
}

std::optional<std::vector<int>> permitted_subclass_indices(const Class& type) {
  const std::optional<Bytes> body = find_since(class_version::kJava17, type, "PermittedSubclasses");
  if (!body) return std::nullopt;
  return indices_in(body);
}

std::optional<std::vector<RecordComponent>> record_components(const Class& type) {
  const std::optional<Bytes> body = find_since(class_version::kJava16, type, "Record");
  if (!body) return std::nullopt;
  std::vector<RecordComponent> components(read_u2(body->data()));
  const uint8_t* at = body->data() + 2;
  for (RecordComponent& component : components) {
    component = {&type, type.constants->utf8(read_u2(at)), type.constants->utf8(read_u2(at + 2)),
                 AttributeTable(at + 4)};
    at = component.attributes.limit();
  }
  return components;
}

BootstrapMethod bootstrap_method(const Class& type, int entry_index) {
  const uint8_t* row = find_attribute(type, "BootstrapMethods").value_or(Bytes()).data() + 2;
  for (int i = type.constants->bootstrap_index(entry_index); i > 0; i--) row += 4 + 2 * read_u2(row + 2);
  return {read_u2(row), read_indices(row + 2)};
}

std::vector<int> declared_exception_indices(const Method& method) {
  return indices_in(find_attribute(method, "Exceptions"));
}

std::optional<std::vector<MethodParameter>> method_parameters(const Method& method) {
  const std::optional<Bytes> body = find_attribute(method, "MethodParameters");
  if (!body) return std::nullopt;
  std::vector<MethodParameter> parameters;
  for (size_t row = 1; row < body->size(); row += 4)
    parameters.push_back({read_u2(&(*body)[row]), {read_u2(&(*body)[row + 2])}});
  return parameters;
}

std::vector<LocalVariable> local_variables(const Method& method, std::string_view table) {
  const ConstantPool& constants = *method.version().constants;
  std::vector<LocalVariable> variables;
  for (const Attribute attribute : code_attributes(method)) {
    if (constants.text(attribute.name_index) != table) continue;
    for (size_t row = 2; row < attribute.body.size(); row += 10) {
      const uint8_t* at = &attribute.body[row];
      const int start = read_u2(at);
      variables.push_back({constants.utf8(read_u2(at + 4)), constants.utf8(read_u2(at + 6)), start,
                           start + read_u2(at + 2), read_u2(at + 8)});
    }
  }
  return variables;
}

std::optional<LocalVariable> local_variable(const Method& method, int slot, int bci) {
  for (const LocalVariable& variable : local_variables(method))
    if (variable.slot == slot && bci >= variable.start && bci < variable.end) return variable;
  return std::nullopt;
}

}  // namespace tamp
