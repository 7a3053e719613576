// Where a method's instructions start, and the stack map frames that stand before some of them (JVMS 4.7.4).
// Once `find_instructions` has passed, every instruction can be decoded.
#pragma once

#include <optional>
#include <vector>

#include "runtime/classfile/byte_reader.h"
#include "runtime/classfile/verifier/type_state.h"

namespace tamp {

class CodeMap {
 public:
  CodeMap(const ClassToVerify& type, TypeState& state) : class_(type), state_(state) {}

  // Call these in order, with the state in which the method starts.
  Result<void> find_instructions(const CodeAttribute& code);
  Result<void> read_stack_map();

  // These take any number.
  bool starts_instruction(int bci) const {
    return bci >= 0 && bci < std::ssize(places_) && places_[bci] != kInside;
  }
  std::optional<TypeFrame> frame_at(int bci) const;

 private:
  static constexpr int kInside = -2, kNoFrame = -1;

  struct Range {
    size_t first = 0;
    size_t count = 0;
  };
  struct StoredFrame {
    Range locals;
    Range stack;
    bool is_this_uninitialized;
  };

  Result<int> measure_instruction(int bci);
  Result<int> measure_switch(int bci);

  Result<void> read_frames(ByteReader& reader);
  Result<int> read_frame(ByteReader& reader, StoredFrame& frame);
  Result<void> chop_locals(Range& locals, int count);
  Result<void> append_locals(ByteReader& reader, Range& locals, int count);
  Result<Range> read_stack(ByteReader& reader, int count);
  Result<VerificationType> read_type(ByteReader& reader);

  const ClassToVerify& class_;
  TypeState& state_;
  const CodeAttribute* code_ = nullptr;

  std::vector<int> places_;  // by bci: kInside, kNoFrame, or an index into `frames_`
  std::vector<StoredFrame> frames_;
  std::vector<VerificationType> local_types_;  // frames share them where they can
  std::vector<VerificationType> stack_types_;
};

}  // namespace tamp
