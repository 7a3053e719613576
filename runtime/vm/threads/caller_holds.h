// Java frames are exact roots, but the VM's C++ frames are scanned word by word, and a stale word in them
// keeps a dead object. So a function that may let a collection happen asks whether they need scanning at all.
#pragma once

#include <cstdint>

namespace tamp {

// About the C++ frames that are newer than the newest Java frame, native method or JNI function.
enum class CallerHolds : uint8_t {
  Objects,  // they may have the only pointer to an object or a class that they will use again
  Nothing,  // all that they will use again is in a Java frame, or is another root
};

}  // namespace tamp
