// The natives of Float and Double, which reinterpret bits.
#include <bit>

#include "runtime/classlib/binding.h"

namespace tamp {
namespace {

template <typename To, typename From>
To reinterpret(From value) {
  return std::bit_cast<To>(value);
}

constexpr Binding kTable[] = {
    in_class("java/lang/Float"),
    bind_static<"floatToRawIntBits", "(F)I", reinterpret<jint, jfloat>>(),
    bind_static<"intBitsToFloat", "(I)F", reinterpret<jfloat, jint>>(),
    in_class("java/lang/Double"),
    bind_static<"doubleToRawLongBits", "(D)J", reinterpret<jlong, jdouble>>(),
    bind_static<"longBitsToDouble", "(J)D", reinterpret<jdouble, jlong>>(),
};

}  // namespace

extern constexpr Bindings kNumberBindings = kTable;

}  // namespace tamp
