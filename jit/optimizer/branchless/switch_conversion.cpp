// Replaces a small switch that only chooses constants, or constants to add, by conditional moves.
//
//   switch (way) { case 0 -> x++; case 1 -> x--; }      becomes      x += way == 0 ? 1 : way == 1 ? -1 : 0;
#include <algorithm>

#include "jit/optimizer/graph/block_writer.h"
#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/passes.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

// A number for each successor of the switch.
using Table = ArenaVector<int64_t>;

struct Choice {
  Node* phi;
  Node* base;  // null if all are constants
  Table offsets;
};

bool is_unreached(const Block* side) { return side->nodes.empty() && side->end->is(Deoptimize); }

bool only_adds_constants(const Block& side) {
  return side.end->is(Jump) && std::ranges::all_of(side.nodes, [](const Node* node) {
           return node->is(Add) && node->is_integer() && node->right()->is_constant();
         });
}

// An unreached side gets the value of `model`.
std::optional<Choice> choice_for(Node* phi, const Block& head, const Block& model) {
  const auto sum_from = [&](const Block& side) {
    Node* value = phi->inputs[phi->block->index_of(side)];
    return value->is_integer() ? Sum::of(value) : Sum{value, 0};
  };
  Choice choice{phi, sum_from(model).base, {}};
  for (const Block* side : head.successors) {
    const Sum sum = sum_from(is_unreached(side) ? model : *side);
    if (sum.base != choice.base) return std::nullopt;
    choice.offsets.push_back(sum.offset);
  }
  return choice;
}

int64_t selects_for(const Node& end, const Table& table) {
  return std::ranges::count_if(end.cases(), [&](Case one) { return table[one.successor] != table.front(); });
}

Node* look_up(const BlockWriter& writer, const Node& end, Kind kind, const Table& table) {
  Node* found = writer.graph.integer(kind, table.front());
  for (const auto [key, successor] : end.cases()) {
    if (table[successor] == table.front()) continue;
    const Condition matches{kEqual, end.left(), writer.graph.integer(Kind::Int, key)};
    found = writer.select(matches, writer.graph.integer(kind, table[successor]), found);
  }
  return found;
}

bool convert(Graph& graph, Block& head) {
  const Node& end = *head.end;
  if (!end.is(Switch) || end.cases().size() > tuning::kMaxSelectsForSwitch) return false;
  const auto unreached = std::ranges::find_if(head.successors, is_unreached);
  Block* const exit = unreached != head.successors.end() ? *unreached : nullptr;
  Block& kept = *head.successors[head.successors.front() == exit ? 1 : 0];
  const auto is_simple = [&](const Block* side) {
    return side == exit || (only_adds_constants(*side) && side->successors == kept.successors);
  };
  if (head.successors.size() < 3 || !std::ranges::all_of(head.successors, is_simple)) return false;

  Table leaves;
  for (const Block* side : head.successors) leaves.push_back(side == exit);
  int64_t selects = selects_for(end, leaves);
  Block& join = *kept.successors.front();
  ArenaVector<Choice> choices;
  for (Node* phi : join.phis) {
    const std::optional<Choice> choice = choice_for(phi, head, kept);
    if (!choice) return false;
    selects += selects_for(end, choices.emplace_back(*choice).offsets);
  }
  if (selects > tuning::kMaxSelectsForSwitch) return false;

  const BlockWriter writer{graph, &head, end.position};
  for (const auto& [phi, base, offsets] : choices) {
    if (selects_for(end, offsets) == 0) continue;
    Node* offset = look_up(writer, end, phi->kind, offsets);
    phi->inputs[join.index_of(kept)] = base != nullptr ? writer.compute(Add, base, offset) : offset;
  }
  Node* stays = graph.create({.op = Branch, .test = kEqual, .position = end.position},
                             {look_up(writer, end, Kind::Int, leaves), graph.integer(Kind::Int, 0)});
  head.successors = {&kept};
  if (exit != nullptr) head.successors.push_back(exit);
  head.finish(exit != nullptr ? stays : graph.create({.op = Jump}));
  kept.chance = 1;
  return true;
}

}  // namespace

bool convert_switches(Graph& graph) {
  if (std::ranges::count_if(graph.blocks, [&](Block* block) { return convert(graph, *block); }) == 0)
    return false;
  analyze_control_flow(graph);
  return true;
}

}  // namespace tamp::jit::optimizer
