// Converts between the VM's data and the strings and arrays that natives take and return.
#include "runtime/classlib/values.h"

#include <cstring>

#include "runtime/classlib/known.h"
#include "runtime/vm/allocation.h"
#include "runtime/vm/loading.h"
#include "runtime/vm/strings.h"

namespace tamp {
namespace {

std::string replace_all(std::string text, char from, char to) {
  for (char& character : text) {
    if (character == from) character = to;
  }
  return text;
}

}  // namespace

Result<Object*> string_of(Thread& thread, Symbol symbol) {
  if (!symbol) return nullptr;
  return intern(thread, symbol.text());
}

Symbol symbol_of(Object* string, HeldSymbols& held) {
  return string ? held.hold(to_modified_utf8(*string)) : Symbol();
}

std::string internal_name(Object& dotted_name) {
  return replace_all(to_modified_utf8(dotted_name), '.', '/');
}

std::string dotted_name(std::string_view internal_name) {
  return replace_all(std::string(internal_name), '/', '.');
}

Result<Array*> new_byte_array(Thread& thread, std::optional<Bytes> bytes) {
  if (!bytes) return nullptr;
  Array* array =
      TRY(allocate_array(thread, primitive_array_class(Type::Byte), static_cast<jint>(bytes->size())));
  std::memcpy(array->data<uint8_t>(), bytes->data(), bytes->size());
  return array;
}

Result<Array*> new_string_array(Thread& thread, std::span<const std::string_view> texts) {
  Array* array = TRY(known::kString.allocate_array(thread, texts.size()));
  auto** next = array->data<Object*>();
  for (const std::string_view text : texts) *next++ = TRY(new_string(thread, text));
  return array;
}

Result<Array*> new_class_array(Thread& thread, std::span<Class* const> classes) {
  Array* array = TRY(known::kClass.allocate_array(thread, classes.size()));
  auto** next = array->data<Object*>();
  for (const Class* type : classes) *next++ = type->mirror;
  return array;
}

Result<Array*> new_object_array(Thread& thread, std::initializer_list<Object*> elements) {
  Array* array = TRY(known::kObject.allocate_array(thread, elements.size()));
  auto** next = array->data<Object*>();
  for (Object* element : elements) *next++ = element;
  return array;
}

}  // namespace tamp
