// Recognises methods that do so little that a call site can do it without a frame.
#pragma once

#include "runtime/classfile/bytecode.h"

namespace tamp {
struct Field;
struct Method;
}  // namespace tamp

namespace tamp::interp {

struct Triviality {
  enum class Shape : uint8_t {
    None,
    NotYetKnown,  // it names something that is resolved only once it has run
    Empty,        // also a constructor that only calls an empty one
    Getter,
    Setter,
  };
  Shape shape = Shape::None;
  const Field* field = nullptr;
};

Triviality triviality_of(const Method& method);

}  // namespace tamp::interp
