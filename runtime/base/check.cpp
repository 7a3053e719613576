#include "runtime/base/check.h"

#include <fmt/core.h>

#include <cstdlib>

namespace tamp {

void fatal(std::string_view message) {
  fmt::print(stderr, "tamp: internal error: {}\n", message);
  std::abort();
}

void check_failed(const char* condition, const char* file, int line) {
  fatal(fmt::format("{}:{}: check failed: {}", file, line, condition));
}

}  // namespace tamp
