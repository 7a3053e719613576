// Decides which calls the templates inline, and says why.
#pragma once

namespace tamp {
struct Method;
}

namespace tamp::jit {

// The reasons for a call about which the profiler has advice.
inline constexpr const char* kCalleeIsTooLarge = "too large";
inline constexpr const char* kCalleeHasMuchCode = "compiles to a lot of code";
inline constexpr const char* kCallerIsTooLarge = "the caller has grown too large";
inline constexpr const char* kInliningIsRuledOut = "ruled out by an option";
inline constexpr const char* kTargetIsNotConstant = "its target is not a constant";
inline constexpr const char* kCallIsMegamorphic = "virtual, megamorphic: through the vtable or itable";

// Of bytecode, in one compilation so far.
struct InlinedBytes {
  int total = 0;
  int spent = 0;  // without trivial and forced methods

  void add(const Method& callee);
};

struct CallSite {
  Method& callee;
  float frequency;  // calls for each run of the method being compiled
  int depth;        // inlined methods around the call
  int recursions;   // how many of them, with the outermost, are the callee
  InlinedBytes inlined;
  int slots_in_use;
};

struct InlineDecision {
  bool inlines;
  const char* reason;
};

constexpr InlineDecision yes(const char* reason) { return {true, reason}; }
constexpr InlineDecision no(const char* reason) { return {false, reason}; }

InlineDecision decide_inlining(const CallSite& site);

// What keeps either compiler from inlining a method, however much that would gain; null if nothing does.
const char* reason_not_to_inline(const Method& callee, int slots_in_use);

// Why the JIT leaves a method to the interpreter, whether alone or inlined; null if it does not.
const char* reason_to_interpret(const Method& method);

}  // namespace tamp::jit
