#include "runtime/classlib/values.h"

#include <algorithm>
#include <cstring>

#include "runtime/classlib/known.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

constexpr KnownClass kBuffer = {"java/nio/Buffer"};
constexpr KnownField<uint8_t*> kAddress = {kBuffer, "address"};
constexpr KnownField<jint> kCapacity = {kBuffer, "capacity"};
constexpr KnownClass kDirectByteBuffer = {"java/nio/DirectByteBuffer"};
constexpr KnownMethod kNewDirectByteBuffer = {kDirectByteBuffer, "<init>", "(JJ)V"};
constexpr KnownMethod kNewDirectByteBufferOf17 = {kDirectByteBuffer, "<init>", "(JI)V"};

}  // namespace

Result<Object*> string_of(Thread& thread, Symbol symbol) {
  if (!symbol) return nullptr;
  return intern(thread, symbol.text());
}

Symbol symbol_of(Object* string, HeldSymbols& held) {
  return string ? held.hold(to_modified_utf8(*string)) : Symbol();
}

std::string internal_name(Object& dotted_name) {
  std::string name = to_modified_utf8(dotted_name);
  std::replace(name.begin(), name.end(), '.', '/');
  return name;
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
  size_t next = 0;
  for (const std::string_view text : texts) element(*array, next++) = TRY(new_string(thread, text));
  return array;
}

Result<Array*> new_class_array(Thread& thread, std::span<Class* const> classes) {
  Array* array = TRY(known::kClass.allocate_array(thread, classes.size()));
  size_t next = 0;
  for (const Class* type : classes) element(*array, next++) = type->mirror;
  return array;
}

Result<Array*> new_array_of(Thread& thread, const KnownClass& element_class,
                            std::span<Object* const> elements) {
  Array* array = TRY(element_class.allocate_array(thread, elements.size()));
  for (size_t i = 0; i < elements.size(); i++) element(*array, i) = elements[i];
  return array;
}

Result<Array*> new_object_array(Thread& thread, std::initializer_list<Object*> elements) {
  return new_array_of(thread, known::kObject, elements);
}

Result<Object*> new_direct_buffer(Thread& thread, void* address, jlong capacity) {
  const jlong start = reinterpret_cast<jlong>(address);
  return java_version == 17 ? kNewDirectByteBufferOf17.construct(thread, start, static_cast<jint>(capacity))
                            : kNewDirectByteBuffer.construct(thread, start, capacity);
}

uint8_t* address_of_buffer(Object& buffer) { return kAddress(buffer); }
jint capacity_of_buffer(Object& buffer) { return kCapacity(buffer); }

}  // namespace tamp
