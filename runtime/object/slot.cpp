#include "runtime/object/slot.h"

#include "runtime/base/arithmetic.h"
#include "runtime/object/heap_ref.h"

namespace tamp {

Slot Slot::load(Type type, Object& holder, size_t offset) {
  switch (type) {
    case Type::Boolean: return of(holder.at<jboolean>(offset));
    case Type::Byte: return of(holder.at<jbyte>(offset));
    case Type::Char: return of(holder.at<jchar>(offset));
    case Type::Short: return of(holder.at<jshort>(offset));
    case Type::Int:
    case Type::Float: return of(holder.at<jint>(offset));
    case Type::Reference: return of(HeapRef(holder, offset).load());
    default: return of(holder.at<jlong>(offset));
  }
}

void Slot::store(Type type, Object& holder, size_t offset) const {
  if (type == Type::Reference) return HeapRef(holder, offset).store(as<Object*>());
  switch (size_of(type)) {
    case 1: holder.at<jbyte>(offset) = static_cast<jbyte>(java::narrow(as<jint>(), type)); break;
    case 2: holder.at<jshort>(offset) = as<jshort>(); break;
    case 4: holder.at<jint>(offset) = as<jint>(); break;
    default: holder.at<jlong>(offset) = as<jlong>();
  }
}

}  // namespace tamp
