// Where the arguments and results of a C function lie (System V psABI, section 3.2.3). The library has
// classified them already, and names each place with a VMStorage.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/base/java_types.h"
#include "runtime/object/slot.h"

namespace tamp {
struct Array;
struct Object;
}  // namespace tamp

namespace tamp::foreign {

// A call is an array of words, and these are indices in it. The first four only steer the call.
enum Word : uint16_t {
  kFunction,
  kReturnBuffer,
  kCapturedState,
  kUnused,
  kFirstInteger,
  kFirstVector = kFirstInteger + 6,
  kFirstOnStack = kFirstVector + 8,
  kWordCount = kFirstOnStack + 256,  // a Java method has no more parameters
  // Not a word: the value is an offset from the object that came before it.
  kOffsetInObject,
};

// One parameter of the Java side.
struct Move {
  Type type;
  uint16_t word;
};

// The registers of the result, of which there are at most two.
struct Results {
  Type type = Type::Void;  // of the Java side, which is void if it uses a buffer
  int count = 0;
  bool is_vector[2] = {};

  // In the return buffer.
  size_t offset_of(int index) const { return index == 0 ? 0 : is_vector[0] ? 16 : 8; }
};

struct Signature {
  // `storages` has a place for each of the last parameters of the MethodType.
  Signature(Object& method_type, Array& storages, Array& result_storages);

  std::vector<Move> moves;
  Results results;
  int stack_words = 0;
};

// C leaves the bits above a narrow value undefined.
Slot as_java_value(Type type, uint64_t word);

}  // namespace tamp::foreign
