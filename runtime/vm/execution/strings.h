// Converts between java.lang.String and C++ text.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "runtime/base/java_types.h"
#include "runtime/base/result.h"

namespace tamp {

struct Object;
struct Thread;

// `text` is UTF-8, standard or modified.
Result<Object*> new_string(Thread& thread, std::string_view text);
Result<Object*> new_string(Thread& thread, std::u16string_view text);

// The table of interned strings holds them weakly.
Result<Object*> intern(Thread& thread, std::string_view text);
Object* intern(Object& string);

std::string to_modified_utf8(Object& string);
std::string to_utf8(Object& string);  // standard, for people to read

// A string's characters, in place: one byte each if all are Latin-1, and otherwise two.
class StringChars {
 public:
  explicit StringChars(Object& string);

  jint length() const { return static_cast<jint>(bytes_.size() >> (is_latin1_ ? 0 : 1)); }
  jchar operator[](jint index) const {
    return is_latin1_ ? bytes_[index] : reinterpret_cast<const jchar*>(bytes_.data())[index];
  }
  bool is_latin1() const { return is_latin1_; }
  std::span<const uint8_t> bytes() const { return bytes_; }

  std::string modified_utf8(jint start, jint count) const;

 private:
  std::span<const uint8_t> bytes_;
  bool is_latin1_;
};

}  // namespace tamp
