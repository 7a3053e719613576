// The lines of -Xlog:class+load and class+unload, in HotSpot's words. Without those options these do nothing.
#pragma once

#include <string_view>

namespace tamp {

struct Class;

void log_loading(const Class& type, std::string_view source);
void log_unloading(const Class& type);

}  // namespace tamp
