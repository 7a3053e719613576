// The machine code of the nodes that work on vectors. Each is mostly one instruction: see instruction_set.h.
#include "jit/optimizer/backend/instructions.h"
#include "jit/optimizer/backend/masks.h"
#include "jit/optimizer/vector/instruction_set.h"
#include "jit/x64/emit/memory.h"
#include "runtime/object/layout.h"

namespace tamp::jit::optimizer {
namespace {

using namespace Inst;
using enum Opcode;

// These two are by the logarithm of a lane's bytes.
constexpr InstId kMaskedMoves[] = {kIdVmovdqu8, kIdVmovdqu16, kIdVmovdqu32, kIdVmovdqu64};
constexpr InstId kBroadcasts[] = {kIdVpbroadcastb, kIdVpbroadcastw, kIdVpbroadcastd, kIdVpbroadcastq};

x86::Vec operand(Context& c, int index, int bytes) {
  return vector_register(c.registers.use(c.node->inputs[index]), bytes);
}
x86::Vec operand(Context& c, int index) { return operand(c, index, c.node->vector.bytes()); }
x86::Vec late_result(Context& c) {
  return vector_register(c.registers.define_late(*c.node), c.node->vector.bytes());
}

// --- Memory ---

Mem address_of(Context& c) {
  const Node& node = *c.node;
  const auto displacement = static_cast<int32_t>(node.bits);
  const auto bytes = static_cast<uint32_t>(node.vector.bytes());
  const Gp base = gp64(c.registers.use(node.left()));
  if (node.right()->is_zero()) return x86::ptr(base, displacement, bytes);
  return x86::ptr(base, gp64(c.registers.use(node.right())), size_shift(node.type), displacement, bytes);
}

void load(Assembler& as, const x86::Vec& to, const Mem& from) {
  if (from.size() < sizeof(jint))
    as.emit(from.size() == 1 ? kIdVpbroadcastb : kIdVpbroadcastw, to, from);
  else
    as.emit(from.size() == sizeof(jint)    ? kIdVmovd
            : from.size() == sizeof(jlong) ? kIdVmovq
                                           : kIdVmovups,
            to, from);
}

void store(Assembler& as, const Mem& to, const x86::Vec& from) {
  if (to.size() < sizeof(jint))
    as.emit(to.size() == 1 ? kIdVpextrb : kIdVpextrw, to, from, 0);
  else
    as.emit(to.size() == sizeof(jint)    ? kIdVmovd
            : to.size() == sizeof(jlong) ? kIdVmovq
                                         : kIdVmovups,
            to, from);
}

void emit_masked_access(Context& c, Mem address) {
  const Node& node = *c.node;
  const int bytes = node.vector.bytes();
  load_mask(c, *node.inputs.back(), node.vector);
  address.setSize(std::max(bytes, kXmmBytes));
  const InstId move = kMaskedMoves[lane_shift(node.vector.lane)];
  if (node.is(LoadVector)) {
    const x86::Vec result = vector_register(c.registers.define(node), bytes);
    if (has_avx512())
      c.as.k(x86::k1).z().emit(move, result, address);
    else
      c.as.vpmaskmovd(result, vector_register(kXmm15, bytes), address);
  } else if (const x86::Vec value = operand(c, 2); has_avx512()) {
    c.as.k(x86::k1).emit(move, address, value);
  } else {
    c.as.vpmaskmovd(address, vector_register(kXmm15, bytes), value);
  }
}

// --- Making vectors ---

void emit_broadcast(Context& c) {
  const Node& node = *c.node;
  Node* scalar = node.left();
  const InstId broadcast = kBroadcasts[lane_shift(node.vector.lane)];
  if (scalar->is_constant()) {
    const Reg result = c.registers.define(node);
    if (scalar->is_zero())
      c.as.vxorps(xmm(result), xmm(result), xmm(result));
    else
      c.as.emit(broadcast, vector_register(result, node.vector.bytes()), c.as.constant(scalar->bits));
    return;
  }
  const Reg source = c.registers.use(scalar);
  const x86::Vec result = late_result(c);
  if (is_xmm(source)) {
    c.as.emit(broadcast, result, xmm(source));
  } else if (has_avx512() && node.vector.count > 1) {
    c.as.emit(broadcast, result, gp(source, scalar_kind(node.vector.lane)));
  } else {
    c.as.vmovq(result.xmm(), gp64(source));
    if (node.vector.count > 1) c.as.emit(broadcast, result, result.xmm());
  }
}

void emit_constants(Context& c) {
  Mem data = c.as.constant(c.node->lane_constants());
  data.setSize(c.node->vector.bytes());
  load(c.as, late_result(c), data);
}

void emit_join(Context& c) {
  const int half = c.node->vector.bytes() / 2;
  const x86::Vec lower = operand(c, 0), upper = operand(c, 1, half);
  const x86::Vec result = late_result(c);
  if (half < kXmmBytes)
    c.as.emit(half == sizeof(jint) ? kIdVunpcklps : kIdVunpcklpd, result, lower, upper);
  else
    c.as.emit(half == kXmmBytes ? kIdVinsertf128 : kIdVinsertf64x4, result, lower, upper, 1);
}

// --- Arithmetic ---

void emit_shift(Context& c) {
  const Node& node = *c.node;
  const InstId instruction = instruction_for(node.operation(), node.vector.lane);
  const x86::Vec value = operand(c, 0);
  if (node.right()->is_constant()) {
    c.as.emit(instruction, late_result(c), value, node.right()->integer());
    return;
  }
  c.as.vmovd(kScratchXmm, gp32(c.registers.use(node.right())));
  c.as.emit(instruction, late_result(c), value, kScratchXmm);
}

void emit_lanewise(Context& c) {
  const Node& node = *c.node;
  const Opcode operation = node.operation();
  if (is_shift(operation) && !node.right()->is_vector()) return emit_shift(c);
  InstId instruction = instruction_for(operation, node.vector.lane,
                                       is_shift(operation) ? CountFor::EachLane : CountFor::AllLanes);
  const int bytes = node.vector.bytes();
  const x86::Vec first = operand(c, 0);
  if (node.inputs.size() == 3) {  // it overwrites its last operand
    const x86::Vec second = operand(c, 1);
    c.as.emit(instruction, vector_register(c.registers.define_as_copy(node, node.inputs[2]), bytes), first,
              second);
  } else if (node.inputs.size() == 2) {
    const x86::Vec second = operand(c, 1);
    c.as.emit(instruction, late_result(c), first, second);
  } else if (instruction == kIdVroundpd) {
    using enum x86::RoundImm;
    if (bytes > kAvx2Bytes) instruction = kIdVrndscalepd;
    c.as.emit(instruction, late_result(c), first,
              Imm(operation == Floor     ? kDown
                  : operation == Ceiling ? kUp
                                         : kNearest));
  } else if (operation == SwapHalves) {
    c.as.emit(instruction, late_result(c), first, x86::shuffleImm(1, 0, 3, 2));
  } else {
    c.as.emit(instruction, late_result(c), first);
  }
}

void emit_lane_conversion(Context& c) {
  const VectorType from = c.node->vector.with(static_cast<LaneType>(c.node->bits));
  const x86::Vec source = operand(c, 0, from.bytes());
  const InstId instruction = conversion_for(from.lane, c.node->vector.lane);
  if (instruction == kIdVcvtps2ph)
    c.as.emit(instruction, late_result(c), source, Imm(x86::RoundImm::kNearest));
  else
    c.as.emit(instruction, late_result(c), source);
}

// --- Taking vectors apart ---

void emit_upper_half(Context& c) {
  const int half = c.node->vector.bytes();
  const x86::Vec whole = operand(c, 0, 2 * half);
  if (half < kXmmBytes)
    c.as.emit(kIdVpsrldq, late_result(c), whole, half);
  else
    c.as.emit(half == kXmmBytes ? kIdVextractf128 : kIdVextractf64x4, late_result(c), whole, 1);
}

// A register that holds an int or a float must have zeros above it.
void emit_first_lane(Context& c) {
  constexpr int kClearOthers = 0b1110;
  const Node& node = *c.node;
  const Xmm source = xmm(c.registers.use(node.left()));
  const Reg result = c.registers.define_late(node);
  if (node.kind == Kind::Float)
    c.as.vinsertps(xmm(result), source, source, kClearOthers);
  else if (node.kind == Kind::Double)
    c.as.vmovaps(xmm(result), source);
  else
    c.as.emit(node.kind == Kind::Int ? kIdVmovd : kIdVmovq, gp(result, node.kind), source);
}

// It goes through the slots for arguments, which are free between calls.
void emit_lane(Context& c) {
  constexpr Type kTypes[] = {Type::Byte, Type::Boolean, Type::Short, Type::Char,
                             Type::Int,  Type::Long,    Type::Float, Type::Double};
  const Node& node = *c.node;
  const LaneType lane = node.vector.lane;
  if (node.right()->is_zero() && lane_bytes(lane) >= lane_bytes(LaneType::I32)) return emit_first_lane(c);
  Mem address = argument_address(0);
  address.setSize(node.vector.bytes());
  store(c.as, address, operand(c, 0));
  address.setIndex(gp64(c.registers.use(node.right())), lane_shift(lane));
  emit::load(c.as, kTypes[static_cast<int>(lane)], c.registers.define_late(node), address);
}

}  // namespace

void emit_vector_access(Context& c) {
  const Node& node = *c.node;
  const Mem address = address_of(c);
  if (node.inputs.size() > (node.is(LoadVector) ? 2 : 3)) return emit_masked_access(c, address);
  return node.is(LoadVector) ? load(c.as, late_result(c), address) : store(c.as, address, operand(c, 2));
}

void emit_vector_operation(Context& c) {
  switch (c.node->op) {
    case Broadcast: return emit_broadcast(c);
    case LaneConstants: return emit_constants(c);
    case Lanewise: return emit_lanewise(c);
    case ConvertLanes: return emit_lane_conversion(c);
    case CompareLanes: return emit_lane_comparison(c);
    case Blend: return emit_blend(c);
    case JoinHalves: return emit_join(c);
    case UpperHalf: return emit_upper_half(c);
    case Lane: return emit_lane(c);
    default: UNREACHABLE();
  }
}

}  // namespace tamp::jit::optimizer
