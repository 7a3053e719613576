#include "runtime/classfile/class_file.h"

namespace tamp {
namespace {

// Returns the first byte behind the constant pool.
const uint8_t* index_constants(Bytes bytes, std::span<uint32_t> offsets) {
  uint32_t offset = ConstantTable::kCountOffset + 2;
  for (size_t index = 1; index < offsets.size(); index++) {
    offsets[index] = offset;
    const auto tag = static_cast<Tag>(bytes[offset]);
    offset += 1 + (tag == Tag::Utf8 ? 2 + read_u2(&bytes[offset + 1]) : constant_size(tag));
    if (tag == Tag::Long || tag == Tag::Double) index++;
  }
  return &bytes[offset];
}

}  // namespace

int constant_size(Tag tag) {
  switch (tag) {
    case Tag::Utf8:
    case Tag::Class:
    case Tag::String:
    case Tag::MethodType:
    case Tag::Module:
    case Tag::Package: return 2;
    case Tag::MethodHandle: return 3;
    case Tag::Integer:
    case Tag::Float:
    case Tag::FieldRef:
    case Tag::MethodRef:
    case Tag::InterfaceMethodRef:
    case Tag::NameAndType:
    case Tag::Dynamic:
    case Tag::InvokeDynamic: return 4;
    case Tag::Long:
    case Tag::Double: return 8;
    case Tag::Unused: break;
  }
  return 0;
}

const uint8_t* MemberTable::limit() const {
  Iterator member = begin();
  while (member != end()) ++member;
  return member.at;
}

std::vector<int> read_indices(const uint8_t* count) {
  std::vector<int> indices(read_u2(count));
  for (size_t i = 0; i < indices.size(); i++) indices[i] = read_u2(count + 2 + 2 * i);
  return indices;
}

std::string_view ConstantTable::entry(int index) const {
  if (tag(index) == Tag::Unused) return {};
  const size_t text_bytes = tag(index) == Tag::Utf8 ? text(index).size() : 0;
  return {reinterpret_cast<const char*>(body(index) - 1), 1 + constant_size(tag(index)) + text_bytes};
}

AccessFlags effective_class_flags(uint16_t bits, int major_version) {
  constexpr uint16_t kClassFlags = AccessFlags::kPublic | AccessFlags::kPrivate | AccessFlags::kProtected |
                                   AccessFlags::kStatic | AccessFlags::kFinal | AccessFlags::kSuper |
                                   AccessFlags::kInterface | AccessFlags::kAbstract |
                                   AccessFlags::kSynthetic | AccessFlags::kAnnotation | AccessFlags::kEnum;
  AccessFlags flags = {static_cast<uint16_t>(bits & kClassFlags)};
  if (flags.is_interface() && major_version < class_version::kJava6) flags.bits |= AccessFlags::kAbstract;
  return flags;
}

ClassFile::ClassFile(Bytes bytes, std::span<uint32_t> offsets)
    : bytes(bytes),
      major_version(read_u2(&bytes[6])),
      minor_version(read_u2(&bytes[4])),
      constants(bytes.data(), offsets) {
  const uint8_t* at = index_constants(bytes, offsets);
  flags = effective_class_flags(read_u2(at), major_version);
  flags.bits &=
      ~(AccessFlags::kPrivate | AccessFlags::kProtected | AccessFlags::kStatic);  // inner classes only
  own_index = read_u2(at + 2);
  super_index = read_u2(at + 4);
  interface_indices = read_indices(at + 6);
  fields = MemberTable(at + 8 + 2 * interface_indices.size());
  methods = MemberTable(fields.limit());
  attributes = AttributeTable(methods.limit());
}

}  // namespace tamp
