#include "launcher/bus_errors.h"

#include "jit/diagnostics/disassembler.h"
#include "runtime/vm/threads/handshake.h"

namespace tamp {
namespace {

constexpr size_t kLongestInstructionBytes = 15;
// Where Linux saves each general register, by its number in the instruction set.
constexpr int kSavedRegisters[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                   REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

}  // namespace

bool survive_bus_error(const siginfo_t& details, mcontext_t& registers) {
  const Thread* thread = Thread::current_or_null;
  if (details.si_code != BUS_ADRERR || !thread) return false;
  if (!thread->is_in_java() && thread->long_shortcut != LongShortcut::Running) return false;

  // This allocates, which is safe: the fault has interrupted an access to the file, and not malloc.
  greg_t& pc = registers.gregs[REG_RIP];
  const jit::MachineInstruction access =
      jit::disassemble({reinterpret_cast<const uint8_t*>(pc), kLongestInstructionBytes}, pc).front();
  pc = static_cast<greg_t>(access.end);
  // Compiled code trusts that a byte it has loaded is in a byte's range.
  if (access.written != jit::kNoRegister) registers.gregs[kSavedRegisters[access.written]] = 0;
  throw_memory_fault_later();
  return true;
}

}  // namespace tamp
