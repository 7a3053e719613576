// What a compilation leaves behind for listings, logs and the profiler: its steps, in the order it took them.
// Invariant: all the code that a section gains between two steps comes from the first of them.
#pragma once

#include <set>
#include <vector>

#include "jit/code/compiled_code.h"
#include "jit/x64/value.h"

namespace tamp::jit {

enum class CallOutcome : uint8_t { Inlined, Intrinsic, Called, Unreached };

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

struct LocalPlace {
  int local;
  Kind kind;
  Place place;
  // One that has no place is a constant, or an object whose allocation has been put off.
  Slot constant;
  const Class* unallocated;
};

struct Step {
  enum class Type : uint8_t {
    Block,  // control flow joins
    Bytecode,
    Guard,
    Decision,
    Return,    // from an inlined method, to its call
    Dispatch,  // the search for a handler
    Throw,     // the exit with an exception
  };
  static constexpr int kSections = 5;  // the hot code, then the cold paths

  Type type;
  uint8_t section;  // the one being written
  const CodePosition* position;
  uint32_t offsets[kSections];  // how far each had come
  // Of a Bytecode: the live locals of its method, in CompilationNotes::locals.
  uint32_t first_local = 0;
  uint32_t local_count = 0;
  uint32_t decision = 0;  // of a Guard or Decision, in CompilationNotes::decisions
};

struct CompilationNotes {
  std::vector<Step> steps;
  std::vector<CallDecision> decisions;  // those inside an inlined method follow it
  std::vector<LocalPlace> locals;
  std::set<const Object*> objects;              // the constants that the code may embed
  uint32_t section_ends[Step::kSections] = {};  // data follows the last

  uint32_t end_of(size_t step, int section) const {
    return step + 1 < steps.size() ? steps[step + 1].offsets[section] : section_ends[section];
  }
};

inline int inlining_depth(const CodePosition& position) {
  return position.caller != nullptr ? inlining_depth(*position.caller) + 1 : 0;
}

}  // namespace tamp::jit
