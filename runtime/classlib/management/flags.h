// HotSpot's names for what is true of tamp, for the diagnostic bean, `jinfo` and `jcmd`. Libraries read some
// of these to estimate the sizes of objects.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/base/java_types.h"

namespace tamp {

struct VmFlag {
  std::string_view name;
  std::variant<bool, jlong, std::string> value;
  bool is_writable = false;

  std::string as_option() const;  // "-XX:+Name" or "-XX:Name=value"
};

std::vector<VmFlag> vm_flags();

// Says what is wrong, if anything is.
std::optional<std::string> set_vm_flag(std::string_view name, std::string_view value);

// The two that are writable.
bool dumps_heap_when_full();
std::string heap_dump_path();

}  // namespace tamp
