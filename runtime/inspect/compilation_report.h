// What the JIT tells the recorder about its work, while `is_recording()`, and what it can be asked.
// A run compiles thousands of methods and few of them matter, so a report says nothing until it is asked.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "runtime/vm/execution/tiers.h"

namespace tamp::inspect {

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

struct Listing {
  std::vector<ListingLine> lines;
  std::vector<InliningNote> inlining;
  std::deque<CodePosition> positions;  // to which the lines point
};

// Something that a compiler could not do, and that the user could make possible.
struct Remark {
  enum class Kind : uint8_t { ScalarLoop, MegamorphicCall, UninlinedCall, Escape };

  Kind kind;
  const CodePosition* position;
  std::string text;  // a sentence, or for an escape the end of one that begins "each one"
  std::string advice;
  int first_bci = position->bci, last_bci = position->bci;  // in the method of that position
};

struct LocatedFrame {
  const CodePosition* position;
  const Remark* remark;  // null if none is about it
};

class CompilationReport {
 public:
  CompilationReport(const Method& method, std::span<const uint8_t> code, bool is_optimized)
      : method(method), code(code), is_optimized(is_optimized) {}
  virtual ~CompilationReport() = default;

  virtual std::string why() const = 0;
  // Calls `visit` with each address, its frames from the outermost, and the shortcut or intrinsic that runs
  // there, if any. The frames are gone afterwards. A cold path has those of the bytecode that branches to it.
  using Visit = std::function<void(const uint8_t* address, std::span<const LocatedFrame> frames,
                                   const Method* stand_in)>;
  virtual void locate(std::span<const uint8_t* const> addresses, const Visit& visit) const = 0;
  // Why an object is allocated there. Null in template code, which allocates every object.
  virtual const Remark* escape_at(const CodePosition& position) const = 0;
  virtual Listing listing() const = 0;

  const Method& method;
  const std::span<const uint8_t> code;
  const bool is_optimized;

  const char* tier_name() const { return is_optimized ? "optimiser" : "templates"; }
};

// Why a method has no template code, and no optimised code. Each is null unless that compiler has declined
// it.
struct Refusals {
  const char *not_compiled = nullptr, *not_optimized = nullptr;
};

// They are null under -Xint.
struct JitQueries {
  // These two are asked in a signal handler.
  bool (*is_compiled)(const void* address);
  bool (*is_optimized)(const void* compiled_address);
  Refusals (*refusals)(const Method& method);  // under the compiler's lock
};
inline JitQueries jit_queries;

inline std::atomic<bool> recording = false;  // from the first profile on
inline bool is_recording() { return recording; }

// While one lives, the thread's time counts as compiling.
class CompileTimer {
 public:
  CompileTimer();
  ~CompileTimer();
  CompileTimer(const CompileTimer&) = delete;
  CompileTimer& operator=(const CompileTimer&) = delete;
};

// The compilation has taken `nanos`, and ends now.
void record_compilation(std::unique_ptr<const CompilationReport> report, int64_t nanos);
void record_discard(const Method& method, std::string why);
void record_declined(const Method& method, std::string why);
void record_freeing(const void* code);

}  // namespace tamp::inspect
