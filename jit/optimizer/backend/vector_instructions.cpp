// The machine code of a VectorProgram. The addresses of its streams point into arrays, which is safe because
// it comes to no safepoint.
#include <bit>

#include "jit/optimizer/backend/instructions.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/vector/instruction_set.h"
#include "runtime/object/layout.h"

namespace tamp::jit::optimizer {
namespace {

using namespace Inst;
using enum Opcode;
using Step = VectorProgram::Step;

x86::Vec vector_of(int id, int bytes) {
  if (bytes > kAvx2Bytes) return x86::zmm(id);
  return bytes == kAvx2Bytes ? x86::Vec(x86::ymm(id)) : x86::xmm(id);
}

class VectorEmitter {
 public:
  explicit VectorEmitter(Context& c) : c_(c), as_(c.as), program_(c.node->vector_program()) {}

  void emit() {
    take_registers();
    for (size_t i = 0; i < streams_.size(); i++) begin_stream(program_.streams[i], streams_[i]);
    const std::span steps(program_.steps);
    for (const Step& step : steps.first(program_.first_repeated_step)) emit_step(step);

    const Label again = as_.new_label();
    as_.move_immediate(index_, 0);
    as_.align(asmjit::AlignMode::kCode, tuning::kOptimizedLoopAlignment);
    as_.bind(again);
    for (const Step& step : steps.subspan(program_.first_repeated_step)) emit_step(step);
    for (const auto [phi, next, reduction] : program_.recurrences)
      as_.emit(kIdVmovaps, vector(steps[phi]), vector(steps[next]));
    as_.add(gp32(index_), program_.lanes);
    as_.cmp(gp32(index_), gp32(count_));
    as_.jb(again);

    for (int number = 0; const auto [phi, next, reduction] : program_.recurrences) {
      if (reduction != Phi) reduce(reduction, steps[phi], steps[next], number++);
    }
    if (!program_.has_avx512) as_.vzeroupper();
  }

 private:
  void take_registers() {
    constexpr int kFirstUpperRegister = 16;
    Registers& r = c_.registers;
    count_ = r.use(input(VectorProgram::kCountInput));
    index_ = r.temporary();
    for (size_t i = 0; i < program_.streams.size(); i++) streams_.push_back(r.temporary());
    for (int i = 0; i < program_.register_count; i++)
      vector_ids_.push_back(program_.has_avx512 ? kFirstUpperRegister + i
                                                : r.temporary(Kind::Double) - kXmm0);
  }

  Node* input(int64_t index) const { return c_.node->inputs[index]; }
  int bytes_of(const Step& step) const { return program_.lanes * program_.lane_bytes(step.kind); }
  x86::Vec vector(const Step& step) const { return vector_of(vector_ids_[step.reg], bytes_of(step)); }
  x86::Vec operand(const Step& step, int index) const { return vector(program_.steps[step.operands[index]]); }

  void begin_stream(const VectorProgram::Stream& stream, Reg address) {
    c_.registers.copy_to(address, *input(stream.array_input));
    c_.registers.copy_to(kR11, *input(stream.index_input));
    as_.lea(gp64(address), x86::ptr(gp64(address), kScratch, stream.element_shift, layout::kArrayElements));
  }

  Mem elements(const Step& access) const {
    const int shift = program_.streams[access.stream].element_shift;
    return x86::ptr(gp64(streams_[access.stream]), gp64(index_), shift,
                    static_cast<int32_t>(access.detail * (1 << shift)), program_.lanes << shift);
  }

  void broadcast(const Step& step) {
    constexpr InstId kBroadcasts[] = {kIdVpbroadcastb, kIdVpbroadcastw, kIdVpbroadcastd, kIdVpbroadcastq};
    const Node& value = *input(step.detail);
    Reg source = c_.registers.allocation().register_of(value);
    if (!is_xmm(source)) {
      c_.registers.copy_to(kR11, value);
      as_.vmovq(kScratchXmm, kScratch);
      source = kXmm15;
    }
    as_.emit(kBroadcasts[std::countr_zero<unsigned>(program_.lane_bytes(step.kind))], vector(step),
             xmm(source));
  }

  void number_lanes(const Step& step) {
    static constexpr int32_t kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    as_.mov(kScratch, &kNumbers);
    as_.emit(kIdVmovups, vector(step), x86::ptr(kScratch));
  }

  void load(const Step& step) {
    InstId instruction = kIdVmovups;
    if (size_of(step.type) < program_.lane_bytes(step.kind))
      instruction = step.type == Type::Char    ? kIdVpmovzxwd
                    : step.type == Type::Short ? kIdVpmovsxwd
                                               : kIdVpmovsxbd;
    as_.emit(instruction, vector(step), elements(step));
  }

  void store(const Step& step) {
    const bool narrows = size_of(step.type) < program_.lane_bytes(step.kind);
    as_.emit(!narrows                  ? kIdVmovups
             : size_of(step.type) == 1 ? kIdVpmovdb
                                       : kIdVpmovdw,
             elements(step), operand(step, 0));
  }

  void narrow(const Step& step) {
    const int dropped_bits = 8 * (program_.int_bytes - size_of(step.type));
    if (dropped_bits == 0) return static_cast<void>(as_.emit(kIdVmovaps, vector(step), operand(step, 0)));
    as_.emit(kIdVpslld, vector(step), operand(step, 0), dropped_bits);
    as_.emit(step.type == Type::Char ? kIdVpsrld : kIdVpsrad, vector(step), vector(step), dropped_bits);
  }

  // The outcome goes to a mask register, or without AVX-512 to the result's own.
  void select(const Step& step) {
    const Kind compared = program_.steps[step.operands[0]].kind;
    const Relation relation = step.test.relation;
    const asmjit::Operand mask = program_.has_avx512 ? asmjit::Operand(x86::k1) : vector(step);
    if (compared == Kind::Float || compared == Kind::Double) {
      const x86::CmpImm predicate = relation == Relation::Equal  ? x86::CmpImm::kEQ
                                    : relation == Relation::Less ? x86::CmpImm::kLT
                                                                 : x86::CmpImm::kLE;
      as_.emit(compared == Kind::Float ? kIdVcmpps : kIdVcmppd, mask, operand(step, 0), operand(step, 1),
               Imm(predicate));
    } else if (relation == Relation::NoCommonBits) {
      as_.emit(compared == Kind::Int ? kIdVptestnmd : kIdVptestnmq, mask, operand(step, 0), operand(step, 1));
    } else if (relation == Relation::Equal) {
      as_.emit(compared == Kind::Int ? kIdVpcmpeqd : kIdVpcmpeqq, mask, operand(step, 0), operand(step, 1));
    } else {
      as_.emit(compared == Kind::Int ? kIdVpcmpgtd : kIdVpcmpgtq, mask, operand(step, 1), operand(step, 0));
    }
    const x86::Vec if_set = operand(step, step.test.is_negated ? 3 : 2),
                   otherwise = operand(step, step.test.is_negated ? 2 : 3);
    if (program_.has_avx512)
      as_.k(x86::k1).emit(program_.lane_bytes(step.kind) == sizeof(jint) ? kIdVpblendmd : kIdVpblendmq,
                          vector(step), otherwise, if_set);
    else
      as_.emit(kIdVpblendvb, vector(step), otherwise, if_set, mask);
  }

  void compute(const Step& step) {
    const InstId instruction = instruction_for(program_, step);
    if (is_shift(step.op))
      as_.emit(instruction, vector(step), operand(step, 0), step.detail);
    else if (step.operands[1] >= 0)
      as_.emit(instruction, vector(step), operand(step, 0), operand(step, 1));
    else
      as_.emit(instruction, vector(step), operand(step, 0));
  }

  void emit_step(const Step& step) {
    switch (step.op) {
      case Parameter: return broadcast(step);
      case Constant: return number_lanes(step);
      case Phi: return static_cast<void>(as_.emit(kIdVmovaps, vector(step), operand(step, 0)));
      case LoadElement: return load(step);
      case StoreElement: return store(step);
      case Narrow: return narrow(step);
      case Select: return select(step);
      case FusedMultiplyAdd:
        as_.emit(kIdVmovaps, vector(step), operand(step, 2));
        as_.emit(step.kind == Kind::Float ? kIdVfmadd231ps : kIdVfmadd231pd, vector(step), operand(step, 0),
                 operand(step, 1));
        return;
      default: return compute(step);
    }
  }

  // Folds the upper half onto the lower until one lane is left.
  void reduce(Opcode reduction, const Step& total, const Step& spare, int number) {
    constexpr int kXmmBytes = 16;
    const InstId combine = instruction_for(program_, {.op = reduction, .kind = total.kind});
    const int whole = vector_ids_[total.reg], half = vector_ids_[spare.reg];
    for (int bytes = bytes_of(total) / 2; bytes >= program_.lane_bytes(total.kind); bytes /= 2) {
      if (bytes < kXmmBytes) {
        as_.emit(kIdVpsrldq, x86::xmm(half), x86::xmm(whole), bytes);
      } else {
        const InstId extract = bytes > kXmmBytes     ? kIdVextracti64x4
                               : program_.has_avx512 ? kIdVextracti32x4
                                                     : kIdVextracti128;
        as_.emit(extract, vector_of(half, bytes), vector_of(whole, 2 * bytes), 1);
      }
      as_.emit(combine, vector_of(whole, bytes), vector_of(whole, bytes), vector_of(half, bytes));
    }
    as_.vmovq(argument_address(number), x86::xmm(whole));
  }

  Context& c_;
  Assembler& as_;
  const VectorProgram& program_;
  Reg count_ = kNoRegister, index_ = kNoRegister;
  ArenaVector<Reg> streams_;
  ArenaVector<int> vector_ids_;
};

}  // namespace

void emit_vector_loop(Context& c) { VectorEmitter(c).emit(); }

void emit_vector_result(Context& c) {
  Mem result = argument_address(static_cast<int>(c.node->bits));
  result.setSize(c.node->kind == Kind::Int ? sizeof(jint) : sizeof(jlong));
  c.as.mov(gp(c.registers.define(*c.node), c.node->kind), result);
}

}  // namespace tamp::jit::optimizer
