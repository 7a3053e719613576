#include "jit/optimizer/backend/joins.h"

#include <algorithm>

#include "jit/optimizer/optimizer_tuning.h"
#include "jit/x64/emit/calls.h"

namespace tamp::jit::optimizer {
namespace {

// Phis take the registers of their inputs where they can, and then what is left.
void place_phis(Registers& registers, std::span<Node* const> phis, int edge, Allocation& allocation) {
  ArenaVector<Node*> homeless;
  const auto place = [&](Node* phi, Reg reg) {
    allocation.in_register[reg] = phi;
    registers.note_register_of_phi(*phi, reg);
  };
  const auto is_free = [&](const Node& phi, Reg reg) {
    return reg != kNoRegister && (allocation.free_registers() & registers.registers_for(phi) & bit(reg)) != 0;
  };
  for (Node* phi : phis) {
    const Reg wanted = phi->block->is_loop_header() ? kNoRegister : registers.wanted_register(*phi);
    const Reg present = registers.allocation().register_of(*phi->inputs[edge]);
    if (is_free(*phi, wanted) || is_free(*phi, present))
      place(phi, is_free(*phi, wanted) ? wanted : present);
    else
      homeless.push_back(phi);
  }
  for (Node* phi : homeless) {
    if (const Reg reg = registers.choose(*phi, allocation.free_registers()); reg != kNoRegister)
      place(phi, reg);
    else
      allocation.in_cell.add(*phi);
  }
}

// What a loop asks of the registers.
class Demand {
 public:
  Demand(const Liveness& liveness, const Loop& loop)
      : liveness_(liveness), loop_(loop), weights_(liveness.value_count()) {
    for (const Block* block : loop.blocks) {
      if (is_cold(*block)) continue;
      block->for_each_node([&](Node& node) { weigh(node); });
      measure_pressure(*block);
    }
  }

  float weight(const Node* value) const { return weights_[value->id]; }
  // The most values of its sort that the loop itself has made and needs at one time.
  int pressure(const Node& like) const { return pressures_[like.needs_xmm() ? 1 : 0]; }
  bool calls_java() const { return calls_java_; }

 private:
  void weigh(Node& node) {
    calls_java_ |= node.is(Opcode::Call) && node.callee().through != Callee::Through::Shortcut;
    node.for_each_input([&](const Node* input) {
      // An instruction can take a floating-point constant from memory as quickly.
      const bool is_cheap = input->is(Opcode::KeptConstant) && input->is_floating();
      if (is_value(*input)) weights_[input->id] += node.block->frequency * (is_cheap ? 0.25F : 1);
    });
  }

  void measure_pressure(const Block& block) {
    ValueSet live(liveness_.value_count());
    int counts[2] = {};
    const auto add = [&](const Node* value) {
      if (!is_value(*value) || !loop_.contains(*value) || live.contains(*value)) return;
      live.add(*value);
      const int sort = value->needs_xmm() ? 1 : 0;
      pressures_[sort] = std::max(pressures_[sort], ++counts[sort]);
    };
    liveness_.live_out(block).for_each([&](int id) { add(&liveness_.value(id)); });
    block.end->for_each_use(add);
    for (Node* node : backwards(block.nodes)) {
      if (is_value(*node) && live.contains(*node)) {
        live.remove(*node);
        counts[node->needs_xmm() ? 1 : 0]--;
      }
      node->for_each_use(add);
    }
  }

  const Liveness& liveness_;
  const Loop& loop_;
  ArenaVector<float> weights_;
  int pressures_[2] = {};
  bool calls_java_ = false;
};

// Those that deserve a register, the most deserving first.
ArenaVector<Node*> favoured_invariants(const Registers& registers, const Liveness& liveness, const Loop& loop,
                                       const Demand& demand) {
  ArenaVector<Node*> invariants;
  liveness.live_in(*loop.header).for_each([&](int id) {
    Node* value = &liveness.value(id);
    const bool stays_for_free =
        loop.is_innermost && registers.allocation().register_of(*value) != kNoRegister;
    if (demand.weight(value) > 0 || stays_for_free) invariants.push_back(value);
  });
  std::ranges::stable_sort(invariants, std::greater(),
                           [&](const Node* value) { return demand.weight(value); });
  int taken[2] = {};
  std::erase_if(invariants, [&](const Node* value) {
    const int available = std::popcount(registers.registers_for(*value));
    // A peak of pressure that lasts only a moment should not keep the busiest invariants out for good.
    const int room = std::max(available - demand.pressure(*value) - (demand.weight(value) > 0 ? 0 : 2),
                              demand.weight(value) > 0 ? available / 4 : 0);
    return taken[value->needs_xmm() ? 1 : 0]++ >= room;
  });
  return invariants;
}

}  // namespace

Allocation allocation_at_join(Registers& registers, const Liveness& liveness, const Block& from,
                              const Block& join, const ValueSet& saved_before) {
  Allocation allocation = registers.allocation();
  allocation.in_cell.keep_only(liveness.live_in(join));
  for (Node*& value : allocation.in_register) {
    if (value != nullptr && !liveness.live_in(join).contains(*value)) value = nullptr;
    if (value != nullptr && !saved_before.contains(*value)) allocation.in_cell.remove(*value);
  }
  place_phis(registers, join.phis, join.index_of(from), allocation);
  return allocation;
}

Allocation allocation_at_loop_header(Registers& registers, const Liveness& liveness, const Loop& loop) {
  const Allocation& before = registers.allocation();
  const Demand demand(liveness, loop);
  const float calls = calls_per_iteration(loop);
  // Where most iterations make a call, only the registers that it keeps are of use.
  RegisterSet lasting = ~RegisterSet{0};
  if (calls >= tuning::kFrequentCallShare) lasting = demand.calls_java() ? 0 : emit::kKeptByShortcuts;

  Allocation allocation{.in_cell = liveness.live_in(*loop.header)};
  ArenaVector<Node*> homeless;
  for (Node* value : favoured_invariants(registers, liveness, loop, demand)) {
    const Reg reg = before.register_of(*value);
    if (reg != kNoRegister && (lasting & bit(reg)) != 0)
      allocation.in_register[reg] = value;
    else
      homeless.push_back(value);
  }
  ArenaVector<Node*> phis = loop.header->phis;
  std::ranges::stable_sort(phis, std::greater(), [&](const Node* phi) { return demand.weight(phi); });
  place_phis(registers, phis, 0, allocation);
  for (Node* value : homeless) {
    if (const Reg reg = registers.choose(*value, allocation.free_registers() & lasting); reg != kNoRegister)
      allocation.in_register[reg] = value;
  }

  // What may have to leave its register is stored once, before the loop.
  for (const Node* value : allocation.in_register) {
    if (value == nullptr || value->block == loop.header || before.in_cell.contains(*value)) continue;
    const int used = std::popcount(registers.registers_for(*value) & ~allocation.free_registers()) -
                     static_cast<int>(std::ranges::count(phis, value->needs_xmm(), &Node::needs_xmm));
    const bool is_safe = used + demand.pressure(*value) < std::popcount(registers.registers_for(*value));
    if (is_safe && loop.is_innermost && calls < tuning::kColdBlockShare) allocation.in_cell.remove(*value);
  }
  liveness.live_in(*loop.header).for_each([&](int id) {
    if (liveness.value(id).is(Opcode::KeptConstant)) allocation.in_cell.remove(liveness.value(id));
  });
  return allocation;
}

ParallelMove moves_to(Registers& registers, const Liveness& liveness, const Block& from, const Block& to,
                      const Allocation& wanted) {
  const auto is_phi = [&](const Node& value) { return value.block == &to && value.is(Opcode::Phi); };
  const auto source_of = [&](const Node& value) {
    return registers.location_of(is_phi(value) ? *value.inputs[to.index_of(from)] : value);
  };
  const auto is_live = [&](const Node& value) {
    return is_phi(value) || liveness.live_in(to).contains(value);
  };
  ParallelMove moves;
  const auto add = [&](Location target, const Node& value) {
    moves.add(target, source_of(value),
              value.is_vector() ? ParallelMove::Width::Vector : ParallelMove::Width::Slot);
  };
  for (Reg reg = 0; reg < kRegisterCount; reg++) {
    if (const Node* value = wanted.in_register[reg]; value != nullptr && is_live(*value))
      add(Location::reg(reg), *value);
  }
  wanted.in_cell.for_each([&](int id) {
    const Node& value = liveness.value(id);
    if (is_phi(value) || (is_live(value) && !registers.allocation().in_cell.contains(value)))
      add(Location::cell(registers.cell_of(value)), value);
  });
  return moves;
}

}  // namespace tamp::jit::optimizer
