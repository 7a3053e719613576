#include "runtime/object/slot.h"

#include "runtime/base/arithmetic.h"

namespace tamp {

Slot Slot::load(Type type, const void* address) {
  switch (type) {
    case Type::Boolean: return of(*static_cast<const jboolean*>(address));
    case Type::Byte: return of(*static_cast<const jbyte*>(address));
    case Type::Char: return of(*static_cast<const jchar*>(address));
    case Type::Short: return of(*static_cast<const jshort*>(address));
    case Type::Int:
    case Type::Float: return of(*static_cast<const jint*>(address));
    default: return of(*static_cast<const jlong*>(address));
  }
}

void Slot::store(Type type, void* address) const {
  switch (size_of(type)) {
    case 1: *static_cast<jbyte*>(address) = static_cast<jbyte>(java::narrow(as<jint>(), type)); break;
    case 2: *static_cast<jshort*>(address) = as<jshort>(); break;
    case 4: *static_cast<jint*>(address) = as<jint>(); break;
    default: *static_cast<jlong*>(address) = as<jlong>();
  }
}

}  // namespace tamp
