// What the JIT tells the recorder about its work, while `is_recording()` (-Xprof and --compare).
// The profiler is running meanwhile, so a report must be cheap to make.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runtime/vm/tiers.h"

namespace tamp::inspect {

// The machine code from `offset` up to the next span's comes from `position`, which lives as long as the
// code. A cold path has the position of the bytecode that branches to it.
struct CodeSpan {
  uint32_t offset;
  const CodePosition* position;
};

struct ListingLine {
  enum class Kind : uint8_t {
    Bytecode,     // the instructions up to the next such line come from it
    Instruction,  // at `offset`
    Remark,       // a label, a heading such as "cold paths", or where the locals are
  };

  Kind kind;
  std::string text;                        // without the bci, offset, source position or indentation
  const CodePosition* position = nullptr;  // of a bytecode; gives its source line and its depth of inlining
  uint32_t offset = 0;
};

// One call site. In a list, the sites inside an inlined method follow it, one level deeper.
struct InliningNote {
  const Method* callee;
  int bci;    // of the call, in the caller
  int depth;  // 0: the caller is the method being compiled
  bool inlined;
  std::string reason;
};

struct CompilationReport {
  const Method* method;
  std::string why;
  int64_t nanos;  // the compilation ends as it is reported
  const uint8_t* code;
  uint32_t code_bytes;
  // These are called at exit, and only for code that was sampled.
  std::function<std::vector<CodeSpan>()> spans;  // sorted; code before the first is the method's entry
  std::function<std::vector<InliningNote>()> inlining;
  std::function<std::vector<ListingLine>()> listing;
};

inline bool recording = false;  // set before the VM starts
inline bool is_recording() { return recording; }
// A flat profile asks only for `spans`, and of those only for the methods.
inline bool records_details = false;

// While one lives, the thread's time counts as compiling.
class CompileTimer {
 public:
  CompileTimer();
  ~CompileTimer();
  CompileTimer(const CompileTimer&) = delete;
  CompileTimer& operator=(const CompileTimer&) = delete;
};

void record_compilation(CompilationReport report);
void record_discard(const uint8_t* code, std::string why);
void record_declined(const Method& method, const char* why);

}  // namespace tamp::inspect
