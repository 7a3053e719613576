// Java's primitive types, under the names that JNI gives them, and the two ways the JVM classifies a value.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tamp {

using jboolean = uint8_t;
using jbyte = int8_t;
using jchar = uint16_t;
using jshort = int16_t;
using jint = int32_t;
using jlong = int64_t;
using jfloat = float;
using jdouble = double;

// The type of a field, array element, parameter or result. The value is its letter in a descriptor.
enum class Type : char {
  Boolean = 'Z',
  Byte = 'B',
  Char = 'C',
  Short = 'S',
  Int = 'I',
  Long = 'J',
  Float = 'F',
  Double = 'D',
  Reference = 'L',
  Void = 'V',
};

// The type of a value in a local variable or on the operand stack (JVMS 2.11.1, "computational type").
// Only the optimiser has vectors.
enum class Kind : uint8_t { Int, Long, Float, Double, Reference, Vector, Void };

constexpr Type type_of(char descriptor_letter) {
  return descriptor_letter == '[' ? Type::Reference : static_cast<Type>(descriptor_letter);
}

constexpr Kind kind_of(Type type) {
  switch (type) {
    case Type::Long: return Kind::Long;
    case Type::Float: return Kind::Float;
    case Type::Double: return Kind::Double;
    case Type::Reference: return Kind::Reference;
    case Type::Void: return Kind::Void;
    default: return Kind::Int;
  }
}

constexpr int slot_count(Kind kind) {
  if (kind == Kind::Void) return 0;
  return kind == Kind::Long || kind == Kind::Double ? 2 : 1;
}
constexpr int slot_count(Type type) { return slot_count(kind_of(type)); }

constexpr size_t align_up(size_t value, size_t power_of_two) {
  return (value + power_of_two - 1) & ~(power_of_two - 1);
}

}  // namespace tamp
