// Converts between java.lang.String and C++ text.
#pragma once

#include <string>
#include <string_view>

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
std::u16string to_utf16(Object& string);

}  // namespace tamp
