// Turns names and descriptors, as class files spell them, into what Java source and error messages say.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/java_types.h"

namespace tamp {

// "java/lang/String" for "Ljava/lang/String;".
constexpr std::string_view class_name_in(std::string_view descriptor) {
  return descriptor.substr(1, descriptor.size() - 2);
}

std::string with_dots(std::string_view internal_name);  // "java.lang.String"
std::string_view primitive_name(Type type);             // "int"

std::string java_type_name(std::string_view field_descriptor);  // "java.lang.String[]"; it also takes "V"
// "char java.lang.String.charAt(int)", given "java.lang.String.charAt" and "(I)C".
std::string java_method_signature(std::string_view name, std::string_view descriptor);

}  // namespace tamp
