// What the JIT tells the recorder about its work, while `is_recording()` (-Xprof and --compare).
// A run compiles thousands of methods and few of them matter, so a report says nothing until it is asked.
#pragma once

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

class CompilationReport {
 public:
  CompilationReport(const Method& method, std::span<const uint8_t> code, bool is_optimized)
      : method(method), code(code), is_optimized(is_optimized) {}
  virtual ~CompilationReport() = default;

  // These are asked at exit.
  virtual std::string why() const = 0;
  // Calls `visit` with each address and its position, which is gone afterwards. A cold path has the position
  // of the bytecode that branches to it.
  using Visit = std::function<void(const uint8_t* address, const CodePosition& position)>;
  virtual void locate(std::span<const uint8_t* const> addresses, const Visit& visit) const = 0;
  virtual Listing listing() const = 0;

  const Method& method;
  const std::span<const uint8_t> code;
  const bool is_optimized;

  const char* tier_name() const { return is_optimized ? "optimiser" : "templates"; }
};

inline bool recording = false;  // set before the VM starts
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

}  // namespace tamp::inspect
