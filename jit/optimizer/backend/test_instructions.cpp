#include "jit/optimizer/backend/instructions.h"
#include "jit/x64/emit/arithmetic.h"
#include "jit/x64/emit/types.h"
#include "runtime/meta/class.h"
#include "runtime/meta/method.h"

namespace tamp::jit::optimizer {
namespace {

CondCode compare_integers(Context& c, CondCode relation, InstId instruction = Inst::kIdCmp) {
  Node* left = c.node->left();
  Node* right = c.node->right();
  if (left->is_constant() || right->is_fused) {
    std::swap(left, right);
    relation = x86::reverseCond(relation);
  }
  const asmjit::Operand first = left->is_fused ? any_operand(c, left) : c.registers.use_gp(left);
  const bool tests_itself = right->is_zero() && first.isReg() && instruction == Inst::kIdCmp;
  const bool takes_any = right->is_constant() || (first.isReg() && instruction == Inst::kIdCmp);
  const asmjit::Operand second = tests_itself ? first
                                 : takes_any  ? any_operand(c, right)
                                              : c.registers.use_gp(right);
  c.before_first_access();
  c.as.emit(tests_itself ? Inst::kIdTest : instruction, first, second);
  return relation;
}

CondCode compare_floating(Context& c, CondCode relation, emit::IfUnordered if_unordered) {
  const asmjit::Operand left = c.registers.register_or_memory(c.node->left());
  const asmjit::Operand right = c.registers.register_or_memory(c.node->right());
  return emit::compare_floating(c.as, c.node->left()->kind, relation, if_unordered, left, right);
}

CondCode compare(Context& c, CondCode relation) {
  return c.node->left()->is_floating() ? compare_floating(c, relation, emit::IfUnordered::Greater)
                                       : compare_integers(c, relation);
}

// Each of the next two sets the zero flag if the relation holds.

void test_class(Context& c) {
  const Node& node = *c.node;
  const Relation relation = node.test.relation;
  const bool is_exact = relation == Relation::HasClass || relation == Relation::IsNullOrHasClass;
  const bool accepts_null = relation == Relation::IsNullOrHasClass || relation == Relation::IsNullOrInstance;
  const Reg object = c.registers.use(node.left());
  const Reg spare = !is_exact && node.klass().is_interface() ? c.registers.temporary() : kNoRegister;
  const Label done = c.as.new_label();
  if (accepts_null && !node.has_non_null_operand) {
    c.as.test(gp64(object), gp64(object));
    c.as.jz(done);
  }
  c.before_first_access();
  if (is_exact)
    emit::compare_class(c.as, object, node.klass());
  else
    emit::test_instance(c, object, accepts_null ? Nullness::NotNull : nullness_of_operand(node), node.klass(),
                        spare);
  c.as.bind(done);
}

void test_store(Context& c) {
  const Reg array = c.registers.use(c.node->left());
  const Reg element = c.registers.use(c.node->right());
  const Label unfit = c.as.new_label();
  const Label done = c.as.new_label();
  emit::check_array_store(c, array, element,
                          c.node->right()->facts.non_null ? Nullness::NotNull : Nullness::MayBeNull, unfit);
  c.as.xor_(kScratch32, kScratch32);
  c.as.bind(done);
  const ColdPath cold(c.as, unfit);
  c.as.test(gp64(array), gp64(array));
  c.as.jmp(done);
}

CondCode test_relation(Context& c) {
  switch (c.node->test.relation) {
    case Relation::Equal: return compare(c, CondCode::kEqual);
    case Relation::Less: return compare(c, CondCode::kSignedLT);
    case Relation::LessOrEqual: return compare(c, CondCode::kSignedLE);
    case Relation::Below: return compare(c, CondCode::kUnsignedLT);
    case Relation::NoCommonBits: return compare_integers(c, CondCode::kEqual, Inst::kIdTest);
    case Relation::HasClass:
    case Relation::IsNullOrHasClass:
    case Relation::IsInstance:
    case Relation::IsNullOrInstance: test_class(c); break;
    case Relation::CanStore: test_store(c); break;
    case Relation::HasNoSubclass:
    case Relation::IsNotOverridden: c.as.cmp(metadata_field(c.node->assumption()->has_failed), 0); break;
  }
  return CondCode::kEqual;
}

// The two values need not wait for the way from the flags to the mask.
void blend_floating(Context& c, CondCode holds) {
  const Xmm chosen = xmm(c.registers.use(c.node->inputs[2]));
  const Xmm otherwise = xmm(c.registers.use(c.node->inputs[3]));
  c.as.set(holds, kScratch.r8());
  c.as.shl(kScratch, INT64_WIDTH - 1);
  c.as.vmovq(kScratchXmm, kScratch);
  c.as.vblendvpd(xmm(c.registers.define_late(*c.node)), otherwise, chosen, kScratchXmm);
}

// A comparison of numbers as wide as the two values can make the mask itself.
void compare_and_blend(Context& c) {
  Registers& r = c.registers;
  const Node& node = *c.node;
  const bool is_float = node.kind == Kind::Float;
  const x86::VCmpImm predicate = node.test.relation == Relation::Equal  ? x86::VCmpImm::kEQ_OQ
                                 : node.test.relation == Relation::Less ? x86::VCmpImm::kLT_OQ
                                                                        : x86::VCmpImm::kLE_OQ;
  const Xmm left = xmm(r.use(node.left()));
  const asmjit::Operand right = r.register_or_memory(node.right());
  Xmm chosen = xmm(r.use(node.inputs[2])), otherwise = xmm(r.use(node.inputs[3]));
  if (node.test.is_negated) std::swap(chosen, otherwise);
  c.as.emit(is_float ? Inst::kIdVcmpss : Inst::kIdVcmpsd, kScratchXmm, left, right, predicate);
  c.as.emit(is_float ? Inst::kIdVblendvps : Inst::kIdVblendvpd, xmm(r.define_late(node)), otherwise, chosen,
            kScratchXmm);
}

// It goes through general registers, since only those have conditional moves.
void select_floating(Context& c, CondCode holds) {
  if (cpu().hasAVX()) return blend_floating(c, holds);
  Registers& r = c.registers;
  const Reg chosen = r.temporary();
  r.copy_to(chosen, *c.node->inputs[2]);
  r.copy_to(kR11, *c.node->inputs[3]);
  c.as.emit(Inst::cmovccFromCond(holds), kScratch, gp64(chosen));
  c.as.move(r.define_late(*c.node), kR11);
}

}  // namespace

CondCode emit_test(Context& c) {
  const CondCode holds = test_relation(c);
  return c.node->test.is_negated ? x86::negateCond(holds) : holds;
}

// Moves, loads and stores leave the flags alone, so registers can still be taken after the test.
void emit_select(Context& c) {
  Registers& r = c.registers;
  const Node& node = *c.node;
  if (node.is_floating() && node.left()->kind == node.kind && cpu().hasAVX()) return compare_and_blend(c);
  CondCode holds = emit_test(c);
  Node* chosen = node.inputs[2];
  Node* otherwise = node.inputs[3];
  if (node.is_floating()) return select_floating(c, holds);
  if (chosen->is_zero() || (r.is_expendable(*chosen) && !r.is_expendable(*otherwise))) {
    std::swap(chosen, otherwise);
    holds = x86::negateCond(holds);
  }
  if (otherwise->is_zero() && chosen->is_constant() && chosen->bits == 1) {
    const Gp result = gp32(r.define_late(node));
    c.as.set(holds, kScratch.r8());
    c.as.movzx(result, kScratch.r8());
    return;
  }
  const asmjit::Operand source = r.register_or_memory(chosen);
  c.as.emit(Inst::cmovccFromCond(holds), gp(r.define_as_copy(node, otherwise), node.kind), source);
}

void emit_compare(Context& c) {
  const Node& node = *c.node;
  const auto if_unordered =
      static_cast<int64_t>(node.bits) < 0 ? emit::IfUnordered::Less : emit::IfUnordered::Greater;
  const CondCode greater = node.left()->is_floating() ? compare_floating(c, CondCode::kSignedGT, if_unordered)
                                                      : compare_integers(c, CondCode::kSignedGT);
  emit::three_way_result(c.as, c.registers.define_late(node), greater);
}

}  // namespace tamp::jit::optimizer
