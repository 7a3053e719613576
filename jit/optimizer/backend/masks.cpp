#include "jit/optimizer/backend/masks.h"

#include <array>

#include "jit/optimizer/vector/instruction_set.h"

namespace tamp::jit::optimizer {
namespace {

using namespace Inst;

x86::VCmpImm floating_predicate(Test test) {
  using enum x86::VCmpImm;
  if (test.relation == Relation::Equal) return test.is_negated ? kNEQ_UQ : kEQ_OQ;
  if (test.relation == Relation::Less) return test.is_negated ? kNLT_UQ : kLT_OQ;
  return test.is_negated ? kNLE_UQ : kLE_OQ;
}

void compare_with_avx512(Assembler& as, const Node& node, const x86::Vec& left, const x86::Vec& right) {
  constexpr InstId kSigned[] = {kIdVpcmpb, kIdVpcmpw, kIdVpcmpd, kIdVpcmpq};
  constexpr InstId kUnsigned[] = {kIdVpcmpub, kIdVpcmpuw, kIdVpcmpud, kIdVpcmpuq};
  constexpr InstId kNoBits[] = {kIdVptestnmb, kIdVptestnmw, kIdVptestnmd, kIdVptestnmq};
  constexpr InstId kSomeBits[] = {kIdVptestmb, kIdVptestmw, kIdVptestmd, kIdVptestmq};
  const auto [relation, is_negated] = node.test;
  const int size = lane_shift(node.vector.lane);
  if (relation == Relation::NoCommonBits) {
    as.emit((is_negated ? kSomeBits : kNoBits)[size], x86::k1, left, right);
    return;
  }
  using enum x86::VPCmpImm;
  const x86::VPCmpImm predicate = relation == Relation::Equal ? is_negated ? kNE : kEQ
                                  : is_negated                ? kGE
                                                              : kLT;
  as.emit((relation == Relation::Below ? kUnsigned : kSigned)[size], x86::k1, left, right, Imm(predicate));
}

// Says whether the outcome is the opposite of what the node asks for.
bool compare(Context& c, const Node& node) {
  constexpr InstId kEquals[] = {kIdVpcmpeqb, kIdVpcmpeqw, kIdVpcmpeqd, kIdVpcmpeqq};
  constexpr InstId kGreater[] = {kIdVpcmpgtb, kIdVpcmpgtw, kIdVpcmpgtd, kIdVpcmpgtq};
  const LaneType lane = node.vector.lane;
  const x86::Vec left = vector_register(c.registers.use(node.left()), node.vector.bytes());
  const x86::Vec right = vector_register(c.registers.use(node.right()), node.vector.bytes());
  const x86::Vec scratch = vector_register(kXmm15, node.vector.bytes());
  if (is_floating(lane)) {
    c.as.emit(lane == LaneType::F32 ? kIdVcmpps : kIdVcmppd,
              has_avx512() ? asmjit::Operand(x86::k1) : asmjit::Operand(scratch), left, right,
              Imm(floating_predicate(node.test)));
  } else if (has_avx512()) {
    compare_with_avx512(c.as, node, left, right);
  } else {
    c.as.emit((node.test.relation == Relation::Equal ? kEquals : kGreater)[lane_shift(lane)], scratch, right,
              left);
    return node.test.is_negated;
  }
  return false;
}

// Each byte takes the byte of the mask that has its lane's bit, and then tests that bit.
void spread_bits(Assembler& as, Reg bits, VectorType type) {
  std::array<uint8_t, kAvx2Bytes> sources = {}, tested = {};
  for (int i = 0; i < kAvx2Bytes; i++) {
    const int lane = i / lane_bytes(type.lane);
    sources[i] = lane / CHAR_BIT;
    tested[i] = 1 << lane % CHAR_BIT;
  }
  const x86::Vec scratch = vector_register(kXmm15, type.bytes());
  const Mem bit_of_each_byte = as.constant(tested);
  as.vmovd(kScratchXmm, gp32(bits));
  as.vpbroadcastd(scratch, kScratchXmm);
  as.vpshufb(scratch, scratch, as.constant(sources));
  as.vpand(scratch, scratch, bit_of_each_byte);
  as.vpcmpeqb(scratch, scratch, bit_of_each_byte);
}

// As `compare`.
bool load_mask_or_opposite(Context& c, Node& mask, VectorType type) {
  if (mask.is_fused) return compare(c, mask);
  const Reg bits = c.registers.use(&mask);
  if (has_avx512())
    c.as.kmovq(x86::k1, gp64(bits));
  else
    spread_bits(c.as, bits, type);
  return false;
}

void collect_bits(Assembler& as, Reg result, VectorType type) {
  constexpr InstId kMoves[] = {kIdVpmovmskb, kIdVpmovmskb, kIdVmovmskps, kIdVmovmskpd};
  constexpr int kFirstAndThirdQuarter = 0b1000;
  x86::Vec outcome = vector_register(kXmm15, type.bytes());
  if (lane_bytes(type.lane) == sizeof(jshort)) {
    as.vpacksswb(outcome, outcome, outcome);
    if (type.bytes() > kXmmBytes) as.vpermq(outcome, outcome, kFirstAndThirdQuarter);
    outcome = kScratchXmm;
  }
  as.emit(kMoves[lane_shift(type.lane)], gp32(result), outcome);
}

}  // namespace

void load_mask(Context& c, Node& mask, VectorType type) {
  if (!load_mask_or_opposite(c, mask, type)) return;
  std::array<uint8_t, kAvx2Bytes> ones;
  ones.fill(UINT8_MAX);
  const x86::Vec scratch = vector_register(kXmm15, type.bytes());
  c.as.vpxor(scratch, scratch, c.as.constant(ones));
}

void emit_lane_comparison(Context& c) {
  const VectorType type = c.node->vector;
  const bool is_opposite = compare(c, *c.node);
  const Reg result = c.registers.define(*c.node);
  if (has_avx512())
    c.as.kmovq(gp64(result), x86::k1);
  else
    collect_bits(c.as, result, type);
  if (is_opposite) c.as.not_(gp32(result));
  const bool may_have_stray_bits =
      type.bytes() < kXmmBytes || is_opposite || (!has_avx512() && type.count <= CHAR_BIT);
  if (may_have_stray_bits && type.count < INT32_WIDTH) c.as.and_(gp32(result), type.all_lanes());
}

void emit_blend(Context& c) {
  constexpr InstId kBlends[] = {kIdVpblendmb, kIdVpblendmw, kIdVpblendmd, kIdVpblendmq};
  const Node& node = *c.node;
  const int bytes = node.vector.bytes();
  const bool is_opposite = load_mask_or_opposite(c, *node.left(), node.vector);
  const x86::Vec if_set = vector_register(c.registers.use(node.inputs[is_opposite ? 2 : 1]), bytes);
  const x86::Vec otherwise = vector_register(c.registers.use(node.inputs[is_opposite ? 1 : 2]), bytes);
  const x86::Vec result = vector_register(c.registers.define_late(node), bytes);
  if (has_avx512())
    c.as.k(x86::k1).emit(kBlends[lane_shift(node.vector.lane)], result, otherwise, if_set);
  else
    c.as.vpblendvb(result, otherwise, if_set, vector_register(kXmm15, bytes));
}

}  // namespace tamp::jit::optimizer
