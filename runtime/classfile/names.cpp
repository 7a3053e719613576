#include "runtime/classfile/names.h"

#include <fmt/core.h>

#include "runtime/base/check.h"
#include "runtime/classfile/descriptor.h"

namespace tamp {

std::string with_dots(std::string_view internal_name) {
  std::string name(internal_name);
  for (char& letter : name)
    if (letter == '/') letter = '.';
  return name;
}

std::string_view primitive_name(Type type) {
  switch (type) {
    case Type::Boolean: return "boolean";
    case Type::Byte: return "byte";
    case Type::Char: return "char";
    case Type::Short: return "short";
    case Type::Int: return "int";
    case Type::Long: return "long";
    case Type::Float: return "float";
    case Type::Double: return "double";
    case Type::Void: return "void";
    case Type::Reference: break;
  }
  UNREACHABLE();
}

std::string java_type_name(std::string_view field_descriptor) {
  switch (field_descriptor[0]) {
    case '[': return java_type_name(field_descriptor.substr(1)) + "[]";
    case 'L': return with_dots(class_name_in(field_descriptor));
    default: return std::string(primitive_name(type_of(field_descriptor[0])));
  }
}

std::string java_method_signature(std::string_view name, std::string_view descriptor) {
  std::string parameters;
  for (const std::string_view parameter : Parameters(descriptor))
    parameters += (parameters.empty() ? "" : ", ") + java_type_name(parameter);
  return fmt::format("{} {}({})", java_type_name(return_descriptor(descriptor)), name, parameters);
}

}  // namespace tamp
