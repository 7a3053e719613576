#include "jit/code/bus_errors.h"

#include <Zydis/Zydis.h>

#include "runtime/vm/threads/handshake.h"

namespace tamp::jit {
namespace {

// Where Linux saves each general register, by its number in the instruction set.
constexpr int kSavedRegisters[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                   REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

// A load gives zero, since compiled code trusts that a byte it has loaded is in a byte's range.
bool skip_instruction(mcontext_t& registers) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  ZydisDecodedInstruction instruction;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
  greg_t& pc = registers.gregs[REG_RIP];
  if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, reinterpret_cast<const void*>(pc),
                                         ZYDIS_MAX_INSTRUCTION_LENGTH, &instruction, operands)))
    return false;
  pc += instruction.length;
  const ZydisDecodedOperand& first = operands[0];
  if (first.type != ZYDIS_OPERAND_TYPE_REGISTER || (first.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) == 0)
    return true;
  const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, first.reg.value);
  if (ZydisRegisterGetClass(whole) == ZYDIS_REGCLASS_GPR64)
    registers.gregs[kSavedRegisters[ZydisRegisterGetId(whole)]] = 0;
  return true;
}

}  // namespace

bool survive_bus_error(const siginfo_t& details, mcontext_t& registers) {
  const Thread* thread = Thread::current_or_null;
  if (details.si_code != BUS_ADRERR || !thread) return false;
  if (!thread->is_in_java() && thread->long_shortcut != LongShortcut::Running) return false;
  if (!skip_instruction(registers)) return false;
  throw_memory_fault_later();
  return true;
}

}  // namespace tamp::jit
