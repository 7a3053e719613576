#include "runtime/vm/execution/out_of_memory.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "runtime/base/options.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {
namespace {

constexpr int kOutOfMemoryExitCode = 3;

// The words are HotSpot's, and go to stdout as there, since scripts look for them.
void announce(std::string_view prefix, std::string_view message) {
  std::puts(fmt::format("{} java.lang.OutOfMemoryError: {}", prefix, message).c_str());
  std::fflush(stdout);
}

void react(std::string_view message) {
  const OutOfMemoryOptions& chosen = options.out_of_memory;
  if (!chosen.commands.empty()) {
    announce("#\n#", message);
    chosen.commands.run("OnOutOfMemoryError");
  }
  if (chosen.crashes) {
    announce("Aborting due to", message);
    std::abort();
  }
  if (chosen.exits) {
    announce("Terminating due to", message);
    _exit(kOutOfMemoryExitCode);
  }
}

}  // namespace

void react_to_out_of_memory(Thread& thread, std::string_view message) {
  if (dump_full_heap != nullptr) dump_full_heap(thread, message);
  const OutOfMemoryOptions& chosen = options.out_of_memory;
  if (chosen.commands.empty() && !chosen.crashes && !chosen.exits) return;
  static std::once_flag first;
  const OutsideJava outside(thread);
  std::call_once(first, react, message);
}

}  // namespace tamp
