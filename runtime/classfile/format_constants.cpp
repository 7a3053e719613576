// Checks the constant pool (JVMS 4.4) in three passes, each of which can rely on those before it: that the
// entries are whole, that they refer to entries of the right kind, and that their names and descriptors are
// legal.
#include "runtime/classfile/format_context.h"
#include "runtime/classfile/syntax.h"

namespace tamp {
namespace {

using namespace class_version;

constexpr int kLastVersionWithOverlongUtf8 = 47;

int first_version_with(Tag tag) {
  switch (tag) {
    case Tag::MethodHandle:
    case Tag::MethodType:
    case Tag::InvokeDynamic: return kJava7;
    case Tag::Dynamic: return kJava11;
    default: return kOldest;
  }
}

// Gives the number of indices that the entry takes.
Result<int> read_entry(FormatContext& context, ByteReader& reader) {
  const int code = reader.u1();
  TRY(context.expect_complete(reader));
  const auto tag = static_cast<Tag>(code);
  if (constant_size(tag) == 0) return context.fail("Unknown constant tag {1} in class file {0}", code);
  if (!context.is_since(first_version_with(tag)))
    return context.fail("Class file version does not support constant tag {1} in class file {0}", code);

  const Bytes body = reader.take(tag == Tag::Utf8 ? reader.u2() : constant_size(tag));
  TRY(context.expect_complete(reader));
  if (tag == Tag::Utf8 && !is_modified_utf8({reinterpret_cast<const char*>(body.data()), body.size()},
                                            context.major_version <= kLastVersionWithOverlongUtf8))
    return context.fail("Illegal UTF8 string in constant pool in class file {0}");
  return tag == Tag::Long || tag == Tag::Double ? 2 : 1;
}

Result<void> read_entries(FormatContext& context, Bytes file, ByteReader& reader) {
  const int count = reader.u2();
  TRY(context.expect_complete(reader));
  if (count == 0) return context.fail("Illegal constant pool size {1} in class file {0}", count);
  context.constant_offsets.resize(count);
  for (int index = 1; index < count;) {
    context.constant_offsets[index] = file.size() - reader.remaining();
    const int width = TRY(read_entry(context, reader));
    if (index + width > count)
      return context.fail("Invalid constant pool entry {1} in class file {0}", index);
    index += width;
  }
  context.constants = ConstantTable(file.data(), context.constant_offsets);
  return {};
}

Result<void> check_handle_target(FormatContext& context, int index) {
  const int member = context.constants.handle_member_index(index);
  switch (context.constants.handle_kind(index)) {
    case HandleKind::GetField:
    case HandleKind::GetStatic:
    case HandleKind::PutField:
    case HandleKind::PutStatic:
      return context.expect(member, Tag::FieldRef,
                            "Invalid constant pool index {1} in class file {0} (not a field)");
    case HandleKind::InvokeStatic:
    case HandleKind::InvokeSpecial:
      if (context.is_since(kJava8) && context.constants.has(member, Tag::InterfaceMethodRef)) return {};
      [[fallthrough]];
    case HandleKind::InvokeVirtual:
    case HandleKind::NewInvokeSpecial:
      return context.expect(member, Tag::MethodRef,
                            "Invalid constant pool index {1} in class file {0} (not a method)");
    case HandleKind::InvokeInterface:
      return context.expect(member, Tag::InterfaceMethodRef,
                            "Invalid constant pool index {1} in class file {0} (not an interface method)");
  }
  return context.fail("Bad method handle kind at constant pool index {1} in class file {0}", index);
}

Result<void> check_references(FormatContext& context, int index) {
  const ConstantTable& constants = context.constants;
  const auto expect = [&](int target, Tag tag) {
    return context.expect(target, tag, "Invalid constant pool index {1} in class file {0}");
  };
  switch (constants.tag(index)) {
    case Tag::Class:
    case Tag::String:
    case Tag::MethodType: return expect(constants.text_index(index), Tag::Utf8);
    case Tag::NameAndType:
      TRY(expect(constants.text_index(index), Tag::Utf8));
      return expect(constants.descriptor_index(index), Tag::Utf8);
    case Tag::FieldRef:
    case Tag::MethodRef:
    case Tag::InterfaceMethodRef:
      TRY(expect(constants.member_class_index(index), Tag::Class));
      return expect(constants.name_and_type_index(index), Tag::NameAndType);
    case Tag::Dynamic:
    case Tag::InvokeDynamic:
      context.bootstrap_methods_needed =
          std::max(context.bootstrap_methods_needed, constants.bootstrap_index(index) + 1);
      return expect(constants.name_and_type_index(index), Tag::NameAndType);
    case Tag::MethodHandle: return check_handle_target(context, index);
    default: return {};
  }
}

Result<void> check_name_and_type(FormatContext& context, int index) {
  const int name_index = context.constants.text_index(index);
  const int descriptor_index = context.constants.descriptor_index(index);
  for (const int part : {descriptor_index, name_index})
    if (context.constants.text(part).empty())
      return context.fail("Illegal zero length constant pool entry at {1} in class {0}", part);
  const std::string_view name = context.constants.text(name_index);
  const std::string_view descriptor = context.constants.text(descriptor_index);
  return descriptor[0] == '(' ? context.check_method_signature(name, descriptor)
                              : context.check_field_signature(name, descriptor);
}

// `check_name_and_type` sees to the rest.
Result<void> check_member_kind(FormatContext& context, int index) {
  const ConstantTable& constants = context.constants;
  const Tag tag = constants.tag(index);
  const std::string_view name = constants.text(constants.member_name_index(index));
  const std::string_view descriptor = constants.text(constants.member_descriptor_index(index));
  const bool wants_method = tag != Tag::FieldRef && tag != Tag::Dynamic;
  if (descriptor.starts_with('(') != wants_method)
    return context.fail_signature(wants_method ? "Method" : "Field", name, descriptor);
  if (tag == Tag::MethodRef && name == "<clinit>")
    return context.fail("Bad method name at constant pool index {1} in class file {0}",
                        constants.member_name_index(index));
  return {};
}

Result<void> check_handle_name(FormatContext& context, int index) {
  const HandleKind kind = context.constants.handle_kind(index);
  if (kind < HandleKind::InvokeVirtual) return {};
  const int name_index = context.constants.member_name_index(context.constants.handle_member_index(index));
  const std::string_view name = context.constants.text(name_index);
  const bool constructs = kind == HandleKind::NewInvokeSpecial;
  if (constructs ? name == "<init>" : !name.starts_with('<')) return {};
  return context.fail("Bad {1} name at constant pool index {2} in class file {0}",
                      constructs ? "constructor" : "method", name_index);
}

Result<void> check_class_entry(FormatContext& context, std::string_view name) {
  if (name.starts_with('[') ? is_field_descriptor(name) : is_class_name(name)) return {};
  if (name.size() > kMaxArrayDimensions && name.find_first_not_of('[') > kMaxArrayDimensions)
    return context.fail("Array type descriptor has more than 255 dimensions in class file {0}");
  return context.fail("Illegal class name \"{1}\" in class file {0}", name);
}

Result<void> check_text(FormatContext& context, int index) {
  const ConstantTable& constants = context.constants;
  switch (constants.tag(index)) {
    case Tag::Class: return check_class_entry(context, constants.class_text(index));
    case Tag::MethodType: {
      const std::string_view descriptor = constants.text(constants.text_index(index));
      return is_method_descriptor(descriptor) ? Result<void>()
                                              : context.fail_signature("Method", "", descriptor);
    }
    case Tag::NameAndType: return check_name_and_type(context, index);
    case Tag::FieldRef:
    case Tag::MethodRef:
    case Tag::InterfaceMethodRef:
    case Tag::Dynamic:
    case Tag::InvokeDynamic: return check_member_kind(context, index);
    case Tag::MethodHandle: return check_handle_name(context, index);
    default: return {};
  }
}

}  // namespace

Result<void> check_constant_pool(FormatContext& context, Bytes file, ByteReader& reader) {
  TRY(read_entries(context, file, reader));
  for (int index = 1; index < context.constants.size(); index++) TRY(check_references(context, index));
  for (int index = 1; index < context.constants.size(); index++) TRY(check_text(context, index));
  return {};
}

}  // namespace tamp
