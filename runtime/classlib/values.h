// Converts between the VM's data and the strings and arrays that natives take and return.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/base/result.h"
#include "runtime/classfile/bytecode.h"
#include "runtime/classfile/symbol.h"
#include "runtime/object/object.h"

namespace tamp {

struct Thread;

// An absent Symbol and a null string stand for each other.
Result<Object*> string_of(Thread& thread, Symbol symbol);  // interned
Symbol symbol_of(Object* string, HeldSymbols& held);

// Between "java.lang.String" and "java/lang/String".
std::string internal_name(Object& dotted_name);
std::string dotted_name(std::string_view internal_name);

Result<Array*> new_byte_array(Thread& thread, std::optional<Bytes> bytes);  // null for nothing
Result<Array*> new_string_array(Thread& thread, std::span<const std::string_view> texts);
Result<Array*> new_class_array(Thread& thread, std::span<Class* const> classes);
Result<Array*> new_object_array(Thread& thread, std::initializer_list<Object*> elements);

}  // namespace tamp
