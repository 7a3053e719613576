// Aborts on tamp's own bugs. Bad input never ends here: it becomes the Java error that the specification
// names.
#pragma once

#include <string_view>

namespace tamp {

[[noreturn]] void fatal(std::string_view message);
[[noreturn]] void check_failed(const char* condition, const char* file, int line);

}  // namespace tamp

#define CHECK(condition)                                      \
  (__builtin_expect(static_cast<bool>(condition), 1) ? void() \
                                                     : ::tamp::check_failed(#condition, __FILE__, __LINE__))
#define UNREACHABLE() ::tamp::check_failed("unreachable", __FILE__, __LINE__)
