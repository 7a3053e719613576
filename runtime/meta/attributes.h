// Reads the attributes that only reflection, stack traces and tools need. They stay in the class file until
// somebody asks. An index is one into the class's constant pool; 0 and an absent Symbol mean "none".
// Arrays, primitive types and synthetic methods have no attributes.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/attribute_table.h"
#include "runtime/classfile/symbol.h"

namespace tamp {

struct Class;
struct Field;
struct Method;

struct RecordComponent {
  const Class* holder;
  Symbol name;
  Symbol descriptor;
  AttributeTable attributes;
};

// The body of an attribute, such as "RuntimeVisibleAnnotations" or "AnnotationDefault".
std::optional<Bytes> find_attribute(const Class& type, std::string_view name);
std::optional<Bytes> find_attribute(const Field& field, std::string_view name);
std::optional<Bytes> find_attribute(const Method& method, std::string_view name);
std::optional<Bytes> find_attribute(const RecordComponent& component, std::string_view name);
// Among the attributes of a method's Code attribute.
AttributeTable code_attributes(const Method& method);

// Passes `visit` the descriptor of each visible annotation of a class, or of one of its members.
void for_each_annotation(const Class& holder, AttributeTable attributes,
                         const std::function<void(std::string_view)>& visit);
// Whether one of its visible annotations has this descriptor.
bool has_annotation(const Class& type, std::string_view descriptor);
bool has_annotation(const Field& field, std::string_view descriptor);

Symbol generic_signature(const Class& type);
Symbol generic_signature(const Field& field);
Symbol generic_signature(const Method& method);
Symbol generic_signature(const RecordComponent& component);

// --- Classes ---

struct InnerClass {
  int inner_index;
  int outer_index;  // 0 for a local or anonymous class
  Symbol simple_name;
  AccessFlags flags;
};
std::vector<InnerClass> inner_classes(const Class& type);
// The row of InnerClasses that describes the class itself.
std::optional<InnerClass> as_inner_class(const Class& type);
// What Class.getModifiers answers, for arrays and primitive types too.
AccessFlags modifiers(const Class& type);

struct EnclosingMethod {
  int class_index;
  Symbol name;  // absent, like the descriptor, in an initialiser
  Symbol descriptor;
};
std::optional<EnclosingMethod> enclosing_method(const Class& type);

int nest_host_index(const Class& type);
std::vector<int> nest_member_indices(const Class& type);
// Nothing unless the class is sealed.
std::optional<std::vector<int>> permitted_subclass_indices(const Class& type);
// Nothing unless the class has a Record attribute.
std::optional<std::vector<RecordComponent>> record_components(const Class& type);

struct BootstrapMethod {
  int handle_index;
  std::vector<int> argument_indices;
};
// For a Dynamic or InvokeDynamic entry.
BootstrapMethod bootstrap_method(const Class& type, int entry_index);

// --- Methods ---

std::vector<int> declared_exception_indices(const Method& method);

struct MethodParameter {
  int name_index;  // unchecked: reflection reports a bad one
  AccessFlags flags;
};
std::optional<std::vector<MethodParameter>> method_parameters(const Method& method);

struct LineStart {
  int bci;
  int line;
};
// They may come in any order, and from several attributes (JVMS 4.7.12).
template <typename Visit>
void for_each_line_start(const Method& method, const ConstantTable& constants, Visit visit) {
  for (const Attribute attribute : code_attributes(method)) {
    if (constants.text(attribute.name_index) != "LineNumberTable") continue;
    for (size_t row = 2; row < attribute.body.size(); row += 4)
      visit(LineStart{read_u2(&attribute.body[row]), read_u2(&attribute.body[row + 2])});
  }
}

struct LocalVariable {
  Symbol name;
  Symbol descriptor;
  int start;  // its scope is [start, end)
  int end;
  int slot;
};
// From the LocalVariableTable, which only `javac -g` writes.
std::vector<LocalVariable> local_variables(const Method& method,
                                           std::string_view table = "LocalVariableTable");
std::optional<LocalVariable> local_variable(const Method& method, int slot, int bci);

}  // namespace tamp
