// Creates the java.lang.Class object of a class.
#pragma once

#include "runtime/base/result.h"

namespace tamp {

struct Class;
struct Thread;

// Lays out the static fields, and makes the mirror unless `create_first_mirrors` is still to come.
Result<void> create_mirror(Thread& thread, Class& type);

// For the boot loader's classes, which exist before their modules do.
void update_boot_mirror_modules();

}  // namespace tamp
