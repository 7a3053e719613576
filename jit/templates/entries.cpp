
#include "jit/templates/entries.h"

#include <algorithm>

#include "jit/plan/liveness.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/meta/class_owner.h"

namespace tamp::jit::templates {
namespace {

constexpr int kFrameSlots = sizeof(Frame) / sizeof(Slot),
              kLockedSlot = offsetof(Frame, locked) / sizeof(Slot);

// The slow path calls `hand_over` with the better code's address in kScratch, and then jumps there without
// its frame.
template <typename HandOver>
void count_down(Context& c, Countdown& countdown, HandOver hand_over) {
  const Label ran_out = c.as.new_label();
  const Label done = c.as.new_label();
  c.as.sub(metadata_field(countdown.left), 1);
  c.as.js(ran_out);
  c.as.bind(done);

  const SlowPath slow(c, ran_out);
  c.call_runtime<runtime::countdown_ended>(metadata(&countdown));
  if (!countdown.can_hand_over) return c.as.jmp(done);
  c.as.test(kScratch, kScratch);
  c.as.jz(done);
  hand_over();
  c.as.leave();
  c.as.jmp(kScratch);
}

// Builds what `receive_frame` expects, in Thread::arguments.
void pass_frame(Context& c) {
  const Scope& scope = c.scope();
  ParallelMove moves;
  c.frame.for_each_slot(0, scope.first_operand(), [&](int slot) {
    moves.add(Location::argument(scope.is_local(slot) ? slot : slot + kLockedSlot),
              c.frame.at(slot)->location());
  });
  c.as.push(kScratch);
  moves.emit(c.as);
  c.as.pop(kScratch);
  c.as.lea(gp64(kArgumentRegisters[0]), argument_address(scope.method.max_locals));
}

}  // namespace

void receive_arguments(Context& c) {
  int slot = 0;
  const auto receive = [&](Kind kind, const Facts* facts) {
    Place place;
    if (slot >= kRegisterArguments) {
      place.cell = static_cast<int16_t>(slot);
      c.as.mov(kScratch, argument_address(slot));
      c.as.mov(cell_address(slot), kScratch);
    } else if (registers_for(kind) == kXmmRegisters) {
      place.reg = static_cast<Reg>(kXmm0 + slot);
      c.as.move(place.reg, kArgumentRegisters[slot]);
    } else {
      place.reg = kArgumentRegisters[slot];
    }
    c.frame.set(slot, c.frame.define(kind, place, facts));
    slot += slot_count(kind);
  };
  const Method& method = c.method();
  if (!method.flags.is_static()) {
    Class* type = method.holder->is_interface() ? nullptr : method.holder;
    receive(Kind::Reference, arena().create(Facts{.type = type, .non_null = true}));
  }
  for (const std::string_view parameter : Parameters(method.descriptor.text())) {
    const Type type = type_of(parameter.front());
    receive(kind_of(type), type == Type::Reference ? facts_of(parameter) : &kNoFacts);
  }
}

void receive_frame(Context& c) {
  const Scope& scope = c.scope();
  const Gp source = gp64(kArgumentRegisters[0]);
  const auto receive = [&](int slot, Kind kind, const Mem& from) {
    c.as.mov(kScratch, from);
    c.as.mov(cell_address(slot), kScratch);
    c.frame.set(slot, c.frame.define(kind, {.cell = static_cast<int16_t>(slot)}));
  };
  const int locals = scope.method.max_locals;
  for (int local = 0; local < locals; local++) {
    if (!scope.block->live_in.contains(local)) continue;
    receive(local, kind_at_entry(scope.graph, local),
            x86::ptr(source, (local - locals) * static_cast<int>(sizeof(Slot))));
  }
  if (scope.is_synchronized()) receive(scope.lock_slot(), Kind::Reference, MEMBER(source, Frame, locked));
}

void create_countdowns(CompiledCode& code, const FlowGraph& graph) {
  ArenaVector<Countdown> countdowns;
  if (code.entry_bci == kMethodEntry) countdowns.push_back({.can_hand_over = true});
  for (const Block& block : graph.blocks) {
    if (block.starts_iteration) countdowns.push_back({.bci = block.start});
  }
  code.countdowns = code.owner->metadata.create_array<Countdown>(countdowns.size());
  std::ranges::copy(countdowns, code.countdowns.begin());
}

// The arguments are still where the caller has put them.
void count_call(Context& c) {
  if (!c.code.countdowns.empty()) count_down(c, c.code.countdowns.front(), [] {});
}

void count_iteration(Context& c) {
  const Scope& scope = c.scope();
  if (c.code.countdowns.empty() || scope.caller != nullptr) return;
  Countdown& countdown = *std::ranges::find(c.code.countdowns, scope.block->start, &Countdown::bci);
  countdown.can_hand_over = allows(Optimization::Osr) && c.frame.size() == scope.first_operand() &&
                            scope.method.max_locals + kFrameSlots <= kMaxArgumentSlots;
  count_down(c, countdown, [&] { pass_frame(c); });
}

}  // namespace tamp::jit::templates
