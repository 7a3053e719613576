#include "runtime/base/method_pattern.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "runtime/base/unicode.h"

namespace tamp {
namespace {

// Spells characters as a command line does and every separator as a dot, and hides the `[` of array types
// from fnmatch.
std::string canonical(std::string_view name) {
  std::string text = to_standard_utf8(name);
  for (size_t at = text.find("::"); at != std::string::npos; at = text.find("::")) text.replace(at, 2, ".");
  std::replace(text.begin(), text.end(), '/', '.');
  std::replace(text.begin(), text.end(), '+', '.');  // a hidden class's suffix is shown behind a slash
  std::replace(text.begin(), text.end(), '[', ']');
  return text;
}

}  // namespace

MethodPattern::MethodPattern(std::string_view text) : text_(text), glob_(canonical(text_)) {}

bool MethodPattern::matches(std::string_view class_name, std::string_view method_name,
                            std::string_view descriptor) const {
  if (glob_.find('(') == std::string::npos) descriptor = {};
  const std::string name = canonical(fmt::format("{}.{}{}", class_name, method_name, descriptor));
  if (fnmatch(glob_.c_str(), name.c_str(), FNM_NOESCAPE) != 0) return false;
  ever_matched_ = true;
  return true;
}

}  // namespace tamp
