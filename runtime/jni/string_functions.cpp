// JNI's string functions. Copies come from malloc, and end in a zero.
#include <cstdlib>
#include <cstring>
#include <limits>

#include "runtime/jni/function_table.h"
#include "runtime/vm/execution/strings.h"

namespace tamp {
namespace {

StringChars chars_of(jstring string) { return StringChars(*object_of(string)); }

std::string utf8_of(jstring string) { return to_modified_utf8(*object_of(string)); }

jstring new_utf16_string(JNIEnv* env, const jchar* chars, jsize length) {
  const std::u16string_view text(reinterpret_cast<const char16_t*>(chars), length);
  return static_cast<jstring>(enter_vm(env, [&](Thread& thread) { return new_string(thread, text); }));
}

jstring new_utf8_string(JNIEnv* env, const char* text) {
  if (!text) return nullptr;
  return static_cast<jstring>(enter_vm(env, [&](Thread& thread) { return new_string(thread, text); }));
}

jsize get_length(JNIEnv* /*env*/, jstring string) { return chars_of(string).length(); }
template <typename Length>
Length get_utf8_length(JNIEnv* /*env*/, jstring string) {
  return static_cast<Length>(std::min<size_t>(utf8_of(string).size(), std::numeric_limits<Length>::max()));
}

void copy_chars(const StringChars& chars, jsize start, jsize count, jchar* to) {
  for (jsize i = 0; i < count; i++) to[i] = chars[start + i];
}

template <typename Char>
Char* allocate_copy(JNIEnv* env, size_t length, jboolean* is_copy) {
  auto* copy = static_cast<Char*>(std::malloc((length + 1) * sizeof(Char)));
  if (!copy) {
    throw_from_native(env, JavaError::OutOfMemory, "no memory for a copy of the string");
    return nullptr;
  }
  if (is_copy) *is_copy = JNI_TRUE;
  copy[length] = 0;
  return copy;
}

const jchar* get_chars(JNIEnv* env, jstring string, jboolean* is_copy) {
  const StringChars chars = chars_of(string);
  auto* copy = allocate_copy<jchar>(env, chars.length(), is_copy);
  if (copy) copy_chars(chars, 0, chars.length(), copy);
  return copy;
}

const char* get_utf8(JNIEnv* env, jstring string, jboolean* is_copy) {
  const std::string text = utf8_of(string);
  char* copy = allocate_copy<char>(env, text.size(), is_copy);
  if (copy) text.copy(copy, text.size());
  return copy;
}

template <typename Char>
void release_copy(JNIEnv* /*env*/, jstring /*string*/, const Char* copy) {
  std::free(const_cast<Char*>(copy));
}

bool check_region(JNIEnv* env, const StringChars& chars, jsize start, jsize count) {
  if (count >= 0 && start >= 0 && start <= chars.length() - count) return true;
  enter_vm(env,
           [](Thread& thread) -> Result<void> { return thread.raise(JavaError::StringIndexOutOfBounds); });
  return false;
}

void get_region(JNIEnv* env, jstring string, jsize start, jsize count, jchar* to) {
  const StringChars chars = chars_of(string);
  if (check_region(env, chars, start, count)) copy_chars(chars, start, count, to);
}

void get_utf8_region(JNIEnv* env, jstring string, jsize start, jsize count, char* to) {
  const StringChars chars = chars_of(string);
  if (!check_region(env, chars, start, count) || !to) return;
  const std::string text = chars.modified_utf8(start, count);
  std::memcpy(to, text.c_str(), text.size() + 1);
}

}  // namespace

void add_string_functions(JNINativeInterface_& table) {
  table.NewString = new_utf16_string;
  table.GetStringLength = inside_java<get_length>;
  table.GetStringChars = table.GetStringCritical = inside_java<get_chars>;
  table.ReleaseStringChars = table.ReleaseStringCritical = release_copy<jchar>;
  table.GetStringRegion = inside_java<get_region>;

  table.NewStringUTF = new_utf8_string;
  table.GetStringUTFLength = inside_java<get_utf8_length<jsize>>;
  jni_functions.newer.get_string_utf_length_as_long = inside_java<get_utf8_length<jlong>>;
  table.GetStringUTFChars = inside_java<get_utf8>;
  table.ReleaseStringUTFChars = release_copy<char>;
  table.GetStringUTFRegion = inside_java<get_utf8_region>;
}

}  // namespace tamp
