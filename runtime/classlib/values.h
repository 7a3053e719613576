// Converts between the VM's data and the strings, arrays and buffers that natives take and return.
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

struct KnownClass;
struct Thread;

// An absent Symbol and a null string stand for each other.
Result<Object*> string_of(Thread& thread, Symbol symbol);  // interned
Symbol symbol_of(Object* string, HeldSymbols& held);

std::string internal_name(Object& dotted_name);  // "java/lang/String" for "java.lang.String"

Result<Array*> new_byte_array(Thread& thread, std::optional<Bytes> bytes);  // null for nothing
Result<Array*> new_string_array(Thread& thread, std::span<const std::string_view> texts);
Result<Array*> new_class_array(Thread& thread, std::span<Class* const> classes);
Result<Array*> new_array_of(Thread& thread, const KnownClass& element_class,
                            std::span<Object* const> elements);
Result<Array*> new_object_array(Thread& thread, std::initializer_list<Object*> elements);

// A direct ByteBuffer over memory that it does not own, and the memory of any direct Buffer.
Result<Object*> new_direct_buffer(Thread& thread, void* address, jlong capacity);
uint8_t* address_of_buffer(Object& buffer);
jint capacity_of_buffer(Object& buffer);

}  // namespace tamp
