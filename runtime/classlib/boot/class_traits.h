// What the JDK's annotations, and the VM's knowledge of its core classes, say about a trusted class.
#pragma once

namespace tamp {
struct Class;
}

namespace tamp::classlib {

// Sets the annotation bits of its methods, which of its fields are trusted or stable, and its reference kind.
void apply_class_traits(Class& type);

}  // namespace tamp::classlib
