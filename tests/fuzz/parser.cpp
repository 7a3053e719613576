// Fuzzes the format check, and holds it to its promise: whatever it passes, the VM's unchecked readers can
// read without leaving the file.
#include <vector>

#include "runtime/base/check.h"
#include "runtime/base/java_version.h"
#include "runtime/classfile/class_file.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/format_check.h"
#include "runtime/classfile/names.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"

namespace tamp {

// Stands in for the VM's, which needs the class's loader and takes the tag on trust.
Symbol ConstantPool::utf8(int index) const {
  CHECK(has(index, Tag::Utf8));
  return Symbol::intern(text(index));
}

namespace {

constexpr int kMaxArgumentSlots = 255;  // JVMS 4.3.3

void expect_classes(const ConstantPool& pool, const std::vector<int>& indices) {
  for (const int index : indices) CHECK(pool.has(index, Tag::Class));
}

void expect_class_or_none(const ConstantPool& pool, int index) {
  CHECK(index == 0 || pool.has(index, Tag::Class));
}

void read_member_reference(const ConstantPool& pool, int index, bool is_method) {
  CHECK(pool.has(pool.name_and_type_index(index), Tag::NameAndType));
  const std::string_view descriptor = pool.member_descriptor(index).text();
  if (is_method)
    java_method_signature(pool.member_name(index).text(), descriptor);
  else
    CHECK(first_field_descriptor(descriptor) == descriptor);
}

void read_bootstrap_method(const Class& type, int index) {
  const BootstrapMethod bootstrap = bootstrap_method(type, index);
  CHECK(type.constants->has(bootstrap.handle_index, Tag::MethodHandle));
  for (const int argument : bootstrap.argument_indices) CHECK(type.constants->tag(argument) > Tag::Utf8);
}

void read_constant(const Class& type, int index) {
  const ConstantPool& pool = *type.constants;
  const Tag tag = pool.tag(index);
  if (tag == Tag::Class || tag == Tag::String || tag == Tag::MethodType)
    CHECK(pool.has(pool.text_index(index), Tag::Utf8));
  if (tag == Tag::MethodType) return_type(pool.text(pool.text_index(index)));
  if (tag == Tag::MethodHandle)
    expect_classes(pool, {pool.member_class_index(pool.handle_member_index(index))});
  if (tag == Tag::FieldRef || tag == Tag::MethodRef || tag == Tag::InterfaceMethodRef) {
    expect_classes(pool, {pool.member_class_index(index)});
    read_member_reference(pool, index, tag != Tag::FieldRef);
  }
  if (tag == Tag::Dynamic || tag == Tag::InvokeDynamic) {
    read_member_reference(pool, index, tag == Tag::InvokeDynamic);
    read_bootstrap_method(type, index);
  }
}

void read_class_attributes(const Class& type) {
  const ConstantPool& pool = *type.constants;
  if (const std::optional<Bytes> source = find_attribute(type, "SourceFile"))
    pool.utf8(read_u2(source->data()));
  generic_signature(type);
  modifiers(type);
  for (const InnerClass& row : inner_classes(type)) expect_class_or_none(pool, row.outer_index);
  if (const std::optional<EnclosingMethod> enclosing = enclosing_method(type))
    expect_classes(pool, {enclosing->class_index});
  expect_class_or_none(pool, nest_host_index(type));
  expect_classes(pool, nest_member_indices(type));
  expect_classes(pool, permitted_subclass_indices(type).value_or(std::vector<int>()));
  for (const RecordComponent& component : record_components(type).value_or(std::vector<RecordComponent>()))
    generic_signature(component);
}

Tag tag_of_value(char descriptor_letter) {
  switch (descriptor_letter) {
    case 'J': return Tag::Long;
    case 'F': return Tag::Float;
    case 'D': return Tag::Double;
    case 'L': return Tag::String;
    default: return Tag::Integer;
  }
}

void read_field(Class& type, const MemberInfo& member) {
  const ConstantPool& pool = *type.constants;
  const Field field = {.holder = &type,
                       .name = pool.utf8(member.name_index),
                       .descriptor = pool.utf8(member.descriptor_index),
                       .attributes = member.attributes};
  generic_signature(field);
  const std::optional<Bytes> value = find_attribute(field, "ConstantValue");
  if (value && member.flags.is_static())
    CHECK(pool.has(read_u2(value->data()), tag_of_value(field.descriptor.text()[0])));
}

void read_code(const Method& method, const CodeAttribute& code) {
  CHECK(!code.code.empty() && parameter_slots(method.descriptor.text()) <= code.max_locals);
  for (int i = 0; i < code.handler_count(); i++) {
    const ExceptionHandler handler = code.handler(i);
    CHECK(handler.start < handler.end && handler.end <= code.code.size() &&
          handler.target < code.code.size());
    expect_class_or_none(*method.holder->constants, handler.catch_type);
  }
  if (const std::optional<Bytes> lines = code.attributes().find(*method.holder->constants, "LineNumberTable"))
    CHECK(lines->size() == 2 + size_t{4} * read_u2(lines->data()));
  local_variable(method, code.max_locals - 1, static_cast<int>(code.code.size()) - 1);
}

void read_method(Class& type, const MemberInfo& member) {
  Method method;
  method.holder = &type;
  method.name = type.constants->utf8(member.name_index);
  method.descriptor = type.constants->utf8(member.descriptor_index);
  method.attributes = member.attributes;
  CHECK(parameter_slots(method.descriptor.text()) <= kMaxArgumentSlots);
  generic_signature(method);
  method_parameters(method);
  expect_classes(*type.constants, declared_exception_indices(method));
  if (const std::optional<Bytes> code = find_attribute(method, "Code"))
    read_code(method, CodeAttribute(*code));
}

void read_class(Bytes bytes) {
  std::vector<uint32_t> offsets(ClassFile::constant_count(bytes));
  const ClassFile file(bytes, offsets);
  ConstantPool pool(file.constants, nullptr);
  Class type;
  type.constants = &pool;
  type.name = pool.class_name(file.own_index);
  type.own_index = file.own_index;
  type.major_version = file.major_version;
  type.attributes = file.attributes;

  CHECK(file.attributes.limit() == bytes.data() + bytes.size());
  expect_class_or_none(pool, file.super_index);
  expect_classes(pool, file.interface_indices);
  for (int index = 1; index < pool.size(); index++) read_constant(type, index);
  read_class_attributes(type);
  for (const MemberInfo member : file.fields) read_field(type, member);
  for (const MemberInfo member : file.methods) read_method(type, member);
}

}  // namespace
}  // namespace tamp

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(*-identifier-naming)
  tamp::java_version = tamp::kJavaVersions[size % std::size(tamp::kJavaVersions)];
  if (!tamp::check_format({data, size}, {.allows_preview = true})) tamp::read_class({data, size});
  return 0;
}
