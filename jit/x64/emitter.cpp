#include "jit/x64/emitter.h"

namespace tamp::jit {
namespace {

asmjit::Operand operand_at(Location location) {
  const int index = static_cast<int>(location.index);
  switch (location.in) {
    case Location::In::Register: return RuntimeArgument(static_cast<Reg>(index)).operand;
    case Location::In::Cell: return cell_address(index);
    case Location::In::Argument: return argument_address(index);
    case Location::In::Constant: return Imm(location.index);
  }
  UNREACHABLE();
}

void push(Assembler& as, asmjit::Operand operand) {
  if (x86::Reg::isXmm(operand)) {
    as.movq(kScratch, operand.as<Xmm>());
    operand = kScratch;
  } else if (operand.isImm() && !operand.as<Imm>().isInt32()) {
    as.mov(kScratch, operand.as<Imm>());
    operand = kScratch;
  } else if (operand.isMem() && operand.as<Mem>().size() == sizeof(jint)) {
    as.mov(kScratch32, operand.as<Mem>());
    operand = kScratch;
  } else if (operand.isMem()) {
    operand.as<Mem>().setSize(sizeof(Slot));
  }
  as.emit(Inst::kIdPush, operand);
}

}  // namespace

RuntimeArgument::RuntimeArgument(Location location) : operand(operand_at(location)) {}

void Emitter::call_stub(const Stub& stub, std::initializer_list<RuntimeArgument> arguments) {
  for (auto argument = std::rbegin(arguments); argument != std::rend(arguments); ++argument)
    push(as, argument->operand);
  as.call(metadata_field(stub.code));
  record_runtime_call();
}

}  // namespace tamp::jit
