#include "jit/optimizer/vector/translation.h"

#include <algorithm>
#include <bit>

#include "jit/optimizer/graph/inference.h"
#include "jit/optimizer/graph/memory.h"
#include "jit/optimizer/vector/instruction_set.h"
#include "runtime/base/options.h"
#include "runtime/object/layout.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;
using Step = VectorProgram::Step;

// The low bits of each of these depend only on the low bits of the operands.
int int_bytes_for(const ParallelLoop& loop) {
  const int bytes = size_of(loop.accesses.front().node->type);
  const bool may_be_narrow = std::ranges::all_of(loop.nodes, [&](const Node* node) {
    if (is_load(*node) || is_store(*node) || node->is(Narrow))
      return size_of(node->type) == bytes && node->type != Type::Boolean;
    return node->kind == Kind::Int && (node->is(Add) || node->is(Subtract) || node->is(And) || node->is(Or) ||
                                       node->is(Xor) || (node->is(Multiply) && bytes == sizeof(jshort)));
  });
  return may_be_narrow && !loop.uses_counter && loop.reductions.empty() ? std::min<int>(bytes, sizeof(jint))
                                                                        : sizeof(jint);
}

int64_t identity_of(Opcode reduction, Kind kind) {
  if (reduction == Min) return Facts::of(kind).high;
  return reduction == Max ? Facts::of(kind).low : reduction == And ? -1 : 0;
}

class Translator {
 public:
  Translator(Graph& graph, const ParallelLoop& loop) : graph_(graph), loop_(loop), steps_of_(graph) {}

  std::optional<Translation> translate() {
    result_.inputs.push_back(nullptr);
    choose_lanes();
    for (const auto& [phi, op] : loop_.reductions)
      steps_of_[phi] = add_first(
          {.op = Phi,
           .kind = phi->kind,
           .operands = {broadcast(graph_.integer(phi->kind, identity_of(op, phi->kind))), -1, -1, -1}});
    if (loop_.uses_counter) begin_counter();
    for (const Node* node : loop_.nodes) {
      for (Node* operand : operands_of(*node)) step_for(operand);
    }
    program_.first_repeated_step = static_cast<int>(program_.steps.size());
    for (const Node* node : loop_.nodes) translate(*node);
    for (const auto& [phi, op] : loop_.reductions)
      program_.recurrences.push_back({step_for(phi), step_for(phi->right()), op});
    if (loop_.uses_counter) end_counter();
    const bool is_possible = std::ranges::all_of(
        program_.steps, [&](const Step& step) { return has_instructions(program_, step); });
    return is_possible && assign_registers() ? std::optional(std::move(result_)) : std::nullopt;
  }

 private:
  void choose_lanes() {
    program_.has_avx512 = vector_bytes() > kAvx2Bytes;
    program_.int_bytes = int_bytes_for(loop_);
    int widest = program_.int_bytes;
    for (const Node* node : loop_.nodes) {
      for (const Node* value : operands_of(*node))
        widest = std::max(widest, program_.lane_bytes(value->kind));
      if (node->kind != Kind::Void) widest = std::max(widest, program_.lane_bytes(node->kind));
    }
    program_.lanes = vector_bytes() / widest;
  }

  // Those that are vectors. Negating a floating-point number, or dropping its sign, takes a mask.
  ArenaVector<Node*> operands_of(const Node& node) {
    if (is_load(node)) return {};
    if (is_store(node)) return {stored_value(node)};
    const uint64_t sign = uint64_t{1} << (node.kind == Kind::Float ? 31 : 63);
    if (node.is(Negate)) return {graph_.constant(node.kind, node.is_floating() ? sign : 0), node.left()};
    if (node.is(Abs) && node.is_floating()) return {graph_.constant(node.kind, sign - 1), node.left()};
    if (is_shift(node.op) && node.right()->is_constant()) return {node.left()};
    ArenaVector<Node*> operands(node.inputs.begin(), node.inputs.end());
    std::erase_if(operands, [](const Node* operand) { return operand->is_proof(); });
    return operands;
  }

  int add(const Step& step) {
    program_.steps.push_back(step);
    return static_cast<int>(program_.steps.size()) - 1;
  }
  // For `steps_of_`, in which zero stands for none.
  int add_first(const Step& step) { return add(step) + 1; }

  int input_for(Node* value) {
    result_.inputs.push_back(value);
    return static_cast<int>(result_.inputs.size()) - 1;
  }

  int broadcast(Node* value) {
    return add({.op = Parameter, .kind = value->kind, .detail = input_for(value)});
  }

  // What the loop does not compute is the same in every lane.
  int step_for(Node* value) {
    if (steps_of_[value] == 0 && std::ranges::count(loop_.nodes, value) == 0)
      steps_of_[value] = broadcast(value) + 1;
    return steps_of_[value] - 1;
  }

  void begin_counter() {
    result_.counter_input = input_for(nullptr);
    const int first = add({.op = Parameter, .kind = Kind::Int, .detail = result_.counter_input});
    const int lane_numbers = add({.op = Constant, .kind = Kind::Int});
    const int start = add({.op = Add, .kind = Kind::Int, .operands = {first, lane_numbers, -1, -1}});
    steps_of_[loop_.counter.phi] = add_first({.op = Phi, .kind = Kind::Int, .operands = {start, -1, -1, -1}});
    step_for(graph_.integer(Kind::Int, program_.lanes));
  }

  void end_counter() {
    const int counter = step_for(loop_.counter.phi);
    const int next =
        add({.op = Add,
             .kind = Kind::Int,
             .operands = {counter, step_for(graph_.integer(Kind::Int, program_.lanes)), -1, -1}});
    program_.recurrences.push_back({counter, next, Phi});
  }

  // Accesses a few elements apart share a register for their address.
  void place_in_stream(const Node& access, Step& step) {
    constexpr int64_t kFurthest = 1 << 20;
    const Linear& index = std::ranges::find(loop_.accesses, &access, &ParallelLoop::Access::node)->index;
    for (; step.stream < std::ssize(program_.streams); step.stream++) {
      const Linear& first = *result_.first_indices[step.stream];
      step.detail = index.constant - first.constant;
      if (result_.inputs[program_.streams[step.stream].array_input] == access.left() &&
          first.terms == index.terms && std::abs(step.detail) < kFurthest)
        return;
    }
    step.detail = 0;
    program_.streams.push_back({input_for(access.left()), input_for(nullptr), size_shift(access.type)});
    result_.first_indices.push_back(&index);
  }

  void translate(const Node& node) {
    Step step{.op = node.op,
              .kind = is_store(node) ? kind_of(node.type) : node.kind,
              .type = node.type,
              .test = node.test};
    std::ranges::transform(operands_of(node), step.operands,
                           [&](Node* operand) { return step_for(operand); });
    if (is_load(node) || is_store(node)) place_in_stream(node, step);
    if (is_shift(node.op) && node.right()->is_constant())
      step.detail = node.right()->integer() & (width_of(node.kind) - 1);
    if (node.is(Negate)) step.op = node.is_floating() ? Xor : Subtract;
    if (node.is(Abs) && node.is_floating()) step.op = And;
    steps_of_[&node] = add_first(step);
  }

  // A step's register differs from those of its operands. What is set before the loop lasts all through it.
  bool assign_registers() {
    const auto count = static_cast<int>(program_.steps.size());
    ArenaVector<int> last_uses(count);
    for (int i = 0; i < count; i++) {
      for (const int operand : program_.steps[i].operands) {
        if (operand >= 0)
          last_uses[operand] =
              operand < program_.first_repeated_step && i >= program_.first_repeated_step ? count : i;
      }
    }
    for (const VectorProgram::Recurrence& recurrence : program_.recurrences)
      last_uses[recurrence.phi] = last_uses[recurrence.next] = count;
    ArenaVector<int> busy_until;
    for (int i = 0; i < count; i++) {
      const auto free = std::ranges::find_if(busy_until, [&](int end) { return end < i; });
      program_.steps[i].reg = static_cast<int>(free - busy_until.begin());
      (free != busy_until.end() ? *free : busy_until.emplace_back()) = last_uses[i];
    }
    program_.register_count = static_cast<int>(busy_until.size());
    return fits_registers(program_);
  }

  Graph& graph_;
  const ParallelLoop& loop_;
  Translation result_;
  VectorProgram& program_ = result_.program;
  NodeMap<int> steps_of_;
};

}  // namespace

std::optional<Translation> translate_to_vectors(Graph& graph, const ParallelLoop& loop) {
  return vector_bytes() != 0 ? Translator(graph, loop).translate() : std::nullopt;
}

}  // namespace tamp::jit::optimizer
