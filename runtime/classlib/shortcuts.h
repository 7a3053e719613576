// Fast C++ stand-ins for library methods that the JDK expects a VM to replace (see Shortcut).
#pragma once

namespace tamp {

struct Class;

// Call it for each class of the boot loader, before any of its methods runs. It is quick for the many classes
// that have no shortcut.
void attach_shortcuts(Class& type);

}  // namespace tamp
