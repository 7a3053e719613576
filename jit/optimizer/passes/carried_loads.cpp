// Keeps in a register what one iteration stores and the next loads: a sum in a field or an element, or the
// element before. The store stays, so memory is right wherever the loop ends, but nothing waits for it.
//
//   for (j = 1; ...; j++) a[j] = f(a[j - 1]);      becomes      x = a[0]; for (j = 1; ...; j++) a[j] = x =
//   f(x);
#include "jit/optimizer/graph/folding.h"
#include "jit/optimizer/graph/induction.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/known_contents.h"
#include "jit/optimizer/passes/passes.h"
#include "runtime/base/options.h"

namespace tamp::jit::optimizer {
namespace {

class LoadCarrier {
 public:
  LoadCarrier(Graph& graph, const Loop& loop, const Contents& at_latch)
      : graph_(graph), loop_(loop), at_latch_(at_latch) {}

  // Any path to a load passes only nodes that come before it in the order of the blocks.
  void run() {
    for (Block* block : loop_.blocks) {
      const bool is_frequent = block->frequency >= loop_.header->frequency * tuning::kLeastHoistedShare;
      std::erase_if(block->nodes, [&](Node* node) {
        reach_ = std::max(reach_, reach_of(*node));
        if (is_store(*node)) stores_.push_back(Address::of(*node));
        return is_frequent && is_load(*node) && is_plain_access(*node) && carry(*node);
      });
    }
  }

 private:
  bool carry(Node& load) {
    const Address address = Address::of(load);
    if (loop_.contains(*load.left()) || is_within(address, reach_)) return false;
    if (std::ranges::any_of(stores_, [&](const Address& store) { return store.may_alias(address); }))
      return false;
    Address next = address;
    if (Node* base = address.index.base; base != nullptr && loop_.contains(*base)) {
      const Node* step =
          base->block == loop_.header && base->is(Opcode::Phi) ? step_of(loop_, *base) : nullptr;
      if (step == nullptr || !step->is_constant()) return false;
      next.index.offset += step->integer();
    }
    const Known* known = find(at_latch_, next);
    if (known == nullptr || !known->is_stored || !can_stand_for(*known->value, load)) return false;
    Node* first = load_before_loop(load, address.index);
    if (first == nullptr) return false;
    Node* const inputs[] = {first, known->value};
    load.replacement = graph_.add_phi(*loop_.header, load.kind, inputs);
    return true;
  }

  // Null if that would not be safe.
  Node* load_before_loop(const Node& load, Sum index) {
    Block& preheader = loop_.preheader();
    const auto add = [&](Node model, std::initializer_list<Node*> inputs) {
      model.position = load.position;
      return append_folded(graph_, preheader, model, inputs);
    };
    if (std::ranges::none_of(load.inputs, [&](const Node* input) { return loop_.contains(*input); }))
      return preheader.append(graph_.create(load, load.inputs));
    if (loop_.iterations < tuning::kIterationsBeforePredicating) return nullptr;
    if (!options.jit.allows(Optimization::Speculation) || graph_.has_failed(*load.position)) return nullptr;
    Node* first = graph_.integer(Kind::Int, index.offset);
    if (index.base != nullptr)
      first = add({.op = Opcode::Add, .kind = Kind::Int},
                  {loop_.contains(*index.base) ? index.base->left() : index.base, first});
    Node* length = add({.op = Opcode::ArrayLength, .kind = Kind::Int}, {load.left()});
    Node* proof = add({.op = Opcode::Guard,
                       .test = kBelow,
                       .reason = ExitReason::HoistedGuard,
                       .state = state_at_entry(loop_)},
                      {first, length});
    return preheader.append(graph_.create(load, {load.left(), first, proof}));
  }

  Graph& graph_;
  const Loop& loop_;
  const Contents& at_latch_;
  // What has been written since the header.
  Reach reach_ = Reach::Nothing;
  ArenaVector<Address> stores_;
};

}  // namespace

bool carry_loads(Graph& graph) {
  if (graph.loops.empty()) return false;
  const ArenaVector<Contents> contents = contents_after_blocks(graph);
  for (const Loop* loop : graph.loops) {
    if (loop->is_innermost) LoadCarrier(graph, *loop, contents[loop->latch().index]).run();
  }
  return true;
}

}  // namespace tamp::jit::optimizer
