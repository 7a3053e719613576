// The raw record of a compilation, for listings, logs and the profiler. A profiled run keeps one for every
// method and reads few, so an entry takes four bytes, and `read_journal` (diagnostics/journal_reader.h) does
// the thinking.
#pragma once

#include <vector>

#include "jit/x64/notes.h"

namespace tamp::jit {

struct Journal {
  // Not of bit-fields, which GCC writes piece by piece, at three times the cost.
  class Entry {
   public:
    static constexpr uint32_t kTooFar = 1023;  // then the offset itself is in `far_offsets`

    Entry(StepType type, int bci, int section, uint32_t code_bytes)
        : bits_(bci << 16 | code_bytes << 6 | section << 3 | static_cast<uint32_t>(type)) {}

    StepType type() const { return static_cast<StepType>(bits_ & 7); }
    int section() const { return static_cast<int>(bits_ >> 3 & 7); }
    uint32_t code_bytes() const { return bits_ >> 6 & kTooFar; }  // since the last entry in that section
    int bci() const { return static_cast<int>(bits_ >> 16); }

   private:
    uint32_t bits_;
  };
  struct Call {
    const char* reason;
    uint32_t callee;  // a Method's address, or 0 if the call is not resolved
    CallOutcome outcome;
  };

  std::vector<Entry> entries;
  std::vector<uint32_t> far_offsets;
  std::vector<Call> calls;              // one for each Decision
  std::vector<const Class*> receivers;  // one for each Guard: see CallDecision
  std::vector<LocalPlace> locals;       // only for -Xjit:disasm
  uint32_t section_starts[kCodeSections] = {};
  uint32_t data_start = 0;
};

}  // namespace tamp::jit
