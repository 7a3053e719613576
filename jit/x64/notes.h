// What listings, logs and the profiler know about a compilation: its steps in the order in which their code
// was emitted. Invariant: all the code that a section gains between two steps comes from the first of them.
#pragma once

#include <deque>
#include <vector>

#include <algorithm>
#include "jit/code/compiled_code.h"
#include "jit/x64/location.h"
#include "jit/x64/mark.h"
#include "runtime/inspect/compilation_report.h"

namespace tamp::jit {

// Each comes before the code that it describes.
enum class StepType : uint8_t {
  Block,  // control flow joins
  Bytecode,
  Guard,     // for the decision that follows
  Decision,  // about a call; after CallOutcome::Inlined the steps are the callee's
  Return,    // from an inlined method, to its call
  Dispatch,  // the search for a handler
  Throw,     // the exit with an exception
  Progress,  // no step: it only says how far a section has come
};

enum class CallOutcome : uint8_t { Inlined, Intrinsic, Called, Unreached };

struct LocalPlace {
  uint32_t entry;  // the Bytecode before which this holds
  int local;
  Kind kind;
  Place place;
  // One that has no place is a constant, or an object whose allocation has been put off.
  Slot constant;
  const Class* unallocated;
};

// What became of a call site, or of one of its arms.
struct CallDecision {
  const CodePosition* position;
  const Method* callee;  // null if the call is not resolved
  CallOutcome outcome;
  const char* reason;
  // It holds only for one class of receiver or, if that is null, while the callee is not overridden.
  bool is_guarded = false;
  const Class* receiver = nullptr;
};

struct Step {
  StepType type;
  uint8_t section;                  // the one being written
  uint32_t offsets[kCodeSections];  // how far each had come
  const CodePosition* position;
  std::span<const LocalPlace> locals;  // of a Bytecode: the live ones of its method
  uint32_t decision = 0;               // of a Guard or Decision, in CompilationNotes::decisions
};

struct CompilationNotes {
  std::vector<Step> steps;
  std::vector<CallDecision> decisions;        // those inside an inlined method follow it
  std::deque<CodePosition> positions;         // the first is the start of the outermost method
  std::vector<inspect::Remark> remarks;       // about loops and allocations
  uint32_t section_ends[kCodeSections] = {};  // data follows the last

  uint32_t end_of(size_t step, int section) const {
    return step + 1 < steps.size() ? steps[step + 1].offsets[section] : section_ends[section];
  }
  // The method's entry counts as its first bytecode.
  const CodePosition& position_at(uint32_t offset) const {
    int section = 0;
    while (section + 1 < kCodeSections && offset >= section_ends[section]) section++;
    const auto after = std::partition_point(
        steps.begin(), steps.end(), [&](const Step& step) { return step.offsets[section] <= offset; });
    return after == steps.begin() ? positions.front() : *after[-1].position;
  }
};

}  // namespace tamp::jit
