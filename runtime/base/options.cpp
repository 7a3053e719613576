#include "runtime/base/options.h"

namespace tamp {

Options& options = *new Options;  // never destroyed: other threads still run during `exit`

const std::string* Options::find_property(std::string_view name) const {
  for (const SystemProperty& property : properties)
    if (property.name == name) return &property.value;
  return nullptr;
}

void Options::set_property(std::string_view name, std::string_view value) {
  std::erase_if(properties, [&](const SystemProperty& property) { return property.name == name; });
  properties.push_back({std::string(name), std::string(value)});
}

void Options::append_to_path(std::string_view property, std::string_view path) {
  const std::string* earlier = find_property(property);
  set_property(property, (earlier ? *earlier + ':' : "").append(path));
}

}  // namespace tamp
