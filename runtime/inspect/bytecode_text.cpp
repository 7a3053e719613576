#include "runtime/inspect/bytecode_text.h"

#include <fmt/core.h>

#include <cmath>

#include "runtime/base/check.h"
#include "runtime/classfile/names.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/method.h"
#include "runtime/object/heap_ref.h"
#include "runtime/object/object.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::inspect {
namespace {

// One character, as Java source would have it. Modified UTF-8 has its own forms for NUL and for surrogates,
// which a terminal would reject.
std::string escaped(std::string_view character) {
  const auto byte = [&](size_t index) { return static_cast<uint8_t>(character[index]); };
  if (character == "\"" || character == "\\") return fmt::format("\\{}", character);
  if (character == "\n") return "\\n";
  if (character == "\xc0\x80") return "\\u0000";
  if (byte(0) < ' ') return fmt::format("\\u{:04x}", byte(0));
  if (character.size() == 3 && byte(0) == 0xed && byte(1) >= 0xa0)
    return fmt::format("\\ud{:03x}", (byte(1) & 0x3f) << 6 | (byte(2) & 0x3f));
  return std::string(character);
}

// Keeps it short, and on one line.
std::string quoted(std::string_view utf8) {
  constexpr size_t kLongest = 40;
  std::string text = "\"";
  while (!utf8.empty()) {
    if (text.size() > kLongest) return text + "\"...";
    size_t length = 1;
    while (length < utf8.size() && (utf8[length] & 0xc0) == 0x80) length++;
    text += escaped(utf8.substr(0, length));
    utf8.remove_prefix(length);
  }
  return text + '"';
}

template <typename T>
std::string real_text(T value, std::string_view suffix) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  const std::string digits = fmt::format("{}", value);
  return fmt::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
}

// Its constructor may not have run yet.
std::string object_text(Object& object) {
  const Class& type = object.type();
  if (&type == library_layout.string_class && HeapRef(object, library_layout.string_value) != nullptr)
    return quoted(to_utf8(object));
  if (&type == library_layout.class_class) return type_name(class_of_mirror(object)) + ".class";
  std::string name = type_name(type);
  if (type.is_array()) name.insert(name.find("[]") + 1, fmt::format("{}", object.as_array().length));
  return fmt::format("{}@{:x}", name, object.identity_hash());
}

std::string name_and_type(const ConstantPool& pool, int index) {
  const std::string_view descriptor = pool.text(pool.member_descriptor_index(index));
  std::string text(pool.text(pool.member_name_index(index)));
  text.append(descriptor.starts_with('(') ? "" : ":").append(descriptor);
  return text;
}

std::string switch_text(const SwitchTable& table) {
  std::string text = " {";
  for (int i = 0; i < table.size(); i++) text += fmt::format("{}: {}, ", table.key(i), table.target(i));
  return text + fmt::format("default: {}}}", table.default_target());
}

// A variable's scope begins behind the store that gives it its first value.
std::string local_suffix(const Method& method, const Bytecode& bytecode) {
  std::string name = bytecode.stores_local() ? local_name(method, bytecode.operand, bytecode.next_bci) : "";
  if (name.empty()) name = local_name(method, bytecode.operand, bytecode.bci);
  return name.empty() ? "" : " (" + std::move(name) + ")";
}

std::string operand_text(const Method& method, const Bytecode& bytecode, Operand format) {
  const int operand = bytecode.operand;
  switch (format) {
    case Operand::None:
      return bytecode.loads_local() || bytecode.stores_local() ? local_suffix(method, bytecode) : "";
    case Operand::Byte:
      if (bytecode.op == Op::newarray) return fmt::format(" {}", primitive_name(new_array_type(operand)));
      [[fallthrough]];
    case Operand::Short:
    case Operand::Offset2:
    case Operand::Offset4: return fmt::format(" {}", operand);
    case Operand::Local: return fmt::format(" {}{}", operand, local_suffix(method, bytecode));
    case Operand::Increment:
      return fmt::format(" {}{} by {}", operand, local_suffix(method, bytecode), bytecode.second);
    case Operand::Pool1:
    case Operand::Pool2:
    case Operand::Pool4: return fmt::format(" #{} {}", operand, constant_text(method.version(), operand));
    case Operand::Pool3:
      return fmt::format("{}, dimensions: {}", operand_text(method, bytecode, Operand::Pool2),
                         bytecode.second);
    case Operand::Table: return switch_text(SwitchTable(method.code, bytecode.bci));
    case Operand::Wide:
      return fmt::format(" {}{}", info(bytecode.op).name,
                         operand_text(method, bytecode, info(bytecode.op).operand));
  }
  UNREACHABLE();
}

}  // namespace

std::string bytecode_text(const Method& method, int bci) {
  const OpInfo& as_written = info(static_cast<Op>(method.code[bci]));
  return operand_text(method, decode(method.code, bci), as_written.operand).insert(0, as_written.name);
}

std::string constant_text(const Class& holder, int index) {
  const ConstantPool& pool = *holder.constants;
  switch (pool.tag(index)) {
    case Tag::Integer:
    case Tag::Float:
    case Tag::Long:
    case Tag::Double: return value_text(pool.constant_kind(index), pool.number(index));
    case Tag::String: return quoted(pool.text(pool.text_index(index)));
    case Tag::Class: {
      const std::string_view name = pool.class_text(index);
      return name.starts_with('[') ? java_type_name(name) : with_dots(name);
    }
    case Tag::FieldRef:
    case Tag::MethodRef:
    case Tag::InterfaceMethodRef:
      return constant_text(holder, pool.member_class_index(index)) + "." + name_and_type(pool, index);
    case Tag::MethodType: return fmt::format("method type {}", pool.text(pool.text_index(index)));
    case Tag::MethodHandle: return "method handle " + constant_text(holder, pool.handle_member_index(index));
    case Tag::Dynamic:
    case Tag::InvokeDynamic: return name_and_type(pool, index);
    default: UNREACHABLE();  // no instruction names the others
  }
}

std::string local_name(const Method& method, int local, int bci) {
  if (const auto variable = local_variable(method, local, bci)) return std::string(variable->name.text());
  return local == 0 && !method.flags.is_static() ? "this" : "";
}

std::string source_position(const Method& method, int bci) {
  const Symbol file = method.holder->source_file;
  if (!file) return "Unknown Source";
  const int line = method.line_at(bci);
  return line < 0 ? std::string(file.text()) : fmt::format("{}:{}", file.text(), line);
}

std::string short_name(const Method& method) {
  return method.holder->java_name() + "." + method.name.c_str();
}

std::string type_name(const Class& type) {
  return type.is_array() ? type_name(*type.component) + "[]" : type.java_name();
}

std::string value_text(Kind kind, Slot value) {
  switch (kind) {
    case Kind::Int: return fmt::format("{}", value.as<jint>());
    case Kind::Long: return fmt::format("{}L", value.as<jlong>());
    case Kind::Float: return real_text(value.as<jfloat>(), "f");
    case Kind::Double: return real_text(value.as<jdouble>(), "");
    case Kind::Reference: return value.bits == 0 ? "null" : object_text(*value.as<Object*>());
    case Kind::Vector:
    case Kind::Void: break;
  }
  return "nothing";
}

}  // namespace tamp::inspect
