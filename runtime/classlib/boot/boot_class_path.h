// Where the boot loader finds class files: --patch-module, the JDK's module image, then -Xbootclasspath/a.
#pragma once

#include <string_view>

#include "runtime/vm/class_library.h"

namespace tamp::classlib {

// Call these before the first class is loaded. A `path` lists folders and jars, with `:` between them.
void open_module_image(std::string_view java_home);
void patch_boot_module(std::string_view module, std::string_view path);
void append_to_boot_class_path(std::string_view path);

// For an agent, at a safepoint. It says whether the file is a jar.
bool append_jar_to_boot_class_path(const std::string& path);

Result<BootClassFile> find_boot_class(Thread& thread, Symbol name);

}  // namespace tamp::classlib
