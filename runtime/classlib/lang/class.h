// What the library reads from a java.lang.Class without asking the VM.
#pragma once

namespace tamp {

struct Class;

// For a class that has just been given its mirror.
void describe_in_mirror(Class& type);

}  // namespace tamp
