#include "jit/diagnostics/log.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cinttypes>

#include "jit/code/code_cache.h"
#include "jit/diagnostics/listing.h"
#include "jit/diagnostics/report.h"
#include "jit/plan/jit_record.h"
#include "runtime/base/event_log.h"
#include "runtime/base/log.h"
#include "runtime/base/system/machine.h"
#include "runtime/base/unicode.h"
#include "runtime/inspect/bytecode_text.h"
#include "runtime/meta/method_selection.h"

namespace tamp::jit {
namespace {

bool is_verbose() { return options.jit.verbose || options.jit.log_inlining; }

// What ends each line about a method.
std::string tier_and_time(Tier tier) {
  return fmt::format("tier: {}  at: {:.3f} s", name_of(tier),
                     static_cast<double>(uptime_nanos()) / kNanosPerSecond);
}

std::FILE* open_perf_map() {
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  std::FILE* map = std::fopen(path.c_str(), "we");
  if (map == nullptr) std::perror(("tamp: warning: cannot write " + path).c_str());
  return map;
}

// Linux perf looks for this file, in this format.
void add_to_perf_map(const CompiledCode& code) {
  static std::FILE* const map = open_perf_map();
  if (map == nullptr) return;
  std::fprintf(map, "%" PRIxPTR " %x %s%s\n", reinterpret_cast<uintptr_t>(code.start), code.size,
               to_standard_utf8(code.method->qualified_name()).c_str(),
               code.tier == Tier::Optimizer ? " [optimised]" : "");
  std::fflush(map);
}

}  // namespace

void log_compilation(Compilation compilation, int64_t nanos) {
  const CompiledCode& code = *compilation.code;
  const Method& method = *code.method;
  if (options.jit.perf_map) add_to_perf_map(code);
  if (!is_verbose() && !wants_notes(method)) return;

  const int inlined_bytes = compilation.inlined_bytes;
  auto report = std::make_unique<const Report>(std::move(compilation));
  std::string text;
  if (is_verbose()) {
    text = fmt::format(
        "[jit] compiled {}  why: {}  bytecode: {} B  inlined: {} B  code: {} B  time: {} us  {}\n",
        method.qualified_name(), report->why(), method.code.size(), inlined_bytes, code.size, nanos / 1000,
        tier_and_time(code.tier));
  }
  if (options.jit.log_inlining) text += report->inlining_tree();
  if (matches_any(options.jit.disassemble, method)) {
    text += fmt::format("\n=== {}  why: {}  code: {} B at {}  frame: {} B  tier: {}\n{}\n",
                        method.qualified_name(), report->why(), code.size,
                        static_cast<const void*>(code.start), code.cell_count * sizeof(Slot),
                        name_of(code.tier), listing_text(report->listing().lines));
  }
  if (!text.empty()) jit_log.write(text);
  if (inspect::is_recording()) inspect::record_compilation(std::move(report), nanos);
}

void answer_profiler() {
  inspect::jit_queries = {
      .is_compiled = [](const void* address) { return code_at(address) != nullptr; },
      .is_optimized = [](const void* address) { return code_at(address)->tier == Tier::Optimizer; },
      .refusals =
          [](const Method& method) {
            const JitRecord* record = method.jit;
            return record != nullptr
                       ? inspect::Refusals{record->declined_because, record->not_optimized_because}
                       : inspect::Refusals();
          }};
}

void log_declined(const Method& method, Tier tier, const char* reason) {
  if (inspect::is_recording())
    inspect::record_declined(method,
                             tier == Tier::Templates ? reason : fmt::format("not optimised: {}", reason));
  // Most methods are outside a limit, and whoever sets one wants to hear of the others.
  if (!is_verbose() || (!options.jit.limit.empty() && !matches_any(options.jit.limit, method))) return;
  jit_log.write(
      fmt::format("[jit] declined {}  why: {}  {}\n", method.qualified_name(), reason, tier_and_time(tier)));
}

void log_discard(const CompiledCode& code, const CodePosition& at, const char* event, const Class* culprit) {
  if (!is_verbose() && !inspect::is_recording()) return;
  std::string why = fmt::format("{} in {} at bci {} ({})", event, inspect::short_name(*at.method), at.bci,
                                inspect::source_position(*at.method, at.bci));
  if (culprit != nullptr) why += ": " + inspect::type_name(*culprit);
  if (inspect::is_recording())
    inspect::record_discard(*code.method, code.tier == Tier::Templates ? why : "optimised code: " + why);
  if (is_verbose())
    jit_log.write(fmt::format("[jit] discarded {}  why: {}  {}\n", code.method->qualified_name(), why,
                              tier_and_time(code.tier)));
}

}  // namespace tamp::jit
