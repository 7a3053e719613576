// A forward data flow over the bytecode. Where paths join, a slot keeps its kind only if it has that on both.
#include "runtime/classfile/slot_kinds.h"

#include <set>

#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/flow.h"

namespace tamp {
namespace {

// Says whether `kept` has lost a value.
bool intersect(std::vector<Kind>& kept, const std::vector<Kind>& other) {
  bool has_changed = false;
  for (size_t slot = 0; slot < kept.size(); slot++) {
    if (kept[slot] == Kind::Void || kept[slot] == other[slot]) continue;
    kept[slot] = Kind::Void;
    has_changed = true;
  }
  return has_changed;
}

void push(std::vector<Kind>& slots, Kind kind) {
  if (kind != Kind::Void) slots.push_back(kind);
  if (slot_count(kind) == 2) slots.push_back(Kind::Void);
}

SlotKinds kinds_at_start(const MethodCode& method) {
  SlotKinds kinds;
  if (!method.is_static) push(kinds.locals, Kind::Reference);
  for (const std::string_view parameter : Parameters(method.descriptor))
    push(kinds.locals, kind_of(type_of(parameter.front())));
  kinds.locals.resize(method.max_locals, Kind::Void);
  return kinds;
}

class KindFlow {
 public:
  explicit KindFlow(const MethodCode& method) : method_(method), starts_block_(method.code.size() + 1) {}

  std::map<int, SlotKinds> kinds_at(std::span<const int> bcis) {
    if (!find_blocks()) return {};
    for (const int bci : bcis) starts_block_[bci] = true;
    flow_into(0, kinds_at_start(method_));
    while (!changed_blocks_.empty()) follow_block(changed_blocks_.extract(changed_blocks_.begin()).value());
    return std::move(maps_);
  }

 private:
  // False if there is a subroutine.
  bool find_blocks() {
    for (const ExceptionHandler& handler : method_.handlers)
      starts_block_[handler.start] = starts_block_[handler.target] = true;
    for (int bci = 0; bci < std::ssize(method_.code);) {
      const Bytecode bytecode = decode(method_.code, bci);
      if (bytecode.flow() == Flow::Subroutine) return false;
      if (!falls_through_only(bytecode))
        for_each_successor(method_.code, bytecode, [&](int next) { starts_block_[next] = true; });
      bci = bytecode.next_bci;
    }
    return true;
  }

  static bool falls_through_only(const Bytecode& bytecode) {
    return bytecode.flow() == Flow::Next || bytecode.flow() == Flow::MayThrow;
  }

  void follow_block(int bci) {
    SlotKinds map = maps_.at(bci);
    for (bool has_new_locals = true;;) {
      if (has_new_locals) flow_into_handlers(bci, map);
      const Bytecode bytecode = decode(method_.code, bci);
      apply(bytecode, map);
      if (!falls_through_only(bytecode) || starts_block_[bytecode.next_bci])
        return for_each_successor(method_.code, bytecode, [&](int next) { flow_into(next, map); });
      has_new_locals = bytecode.stores_local();
      bci = bytecode.next_bci;
    }
  }

  void apply(const Bytecode& bytecode, SlotKinds& map) const {
    if (is_shuffle(bytecode.op)) return shuffle(bytecode.op, map.operands);
    const StackEffect effect = stack_effect(bytecode, method_.constants);
    const auto popped = map.operands.end() - effect.popped_slots;
    if (bytecode.stores_local()) {
      const auto local = map.locals.begin() + bytecode.operand;
      if (bytecode.operand > 0 && slot_count(local[-1]) == 2) local[-1] = Kind::Void;
      std::copy(popped, map.operands.end(), local);
    }
    map.operands.erase(popped, map.operands.end());
    push(map.operands, effect.pushed);
  }

  void flow_into_handlers(int bci, const SlotKinds& map) {
    for (const ExceptionHandler& handler : method_.handlers) {
      if (handler.covers(bci)) flow_into(handler.target, {map.locals, {Kind::Reference}});
    }
  }

  void flow_into(int bci, const SlotKinds& arriving) {
    const auto [entry, is_first] = maps_.try_emplace(bci, arriving);
    const bool locals_changed = intersect(entry->second.locals, arriving.locals);
    const bool operands_changed = intersect(entry->second.operands, arriving.operands);
    if (is_first || locals_changed || operands_changed) changed_blocks_.insert(bci);
  }

  const MethodCode& method_;
  std::vector<bool> starts_block_;  // by bci
  std::map<int, SlotKinds> maps_;   // at the start of each block that has been reached
  std::set<int> changed_blocks_;
};

}  // namespace

std::map<int, SlotKinds> slot_kinds_at(const MethodCode& method, std::span<const int> bcis) {
  return KindFlow(method).kinds_at(bcis);
}

std::optional<SlotKinds> slot_kinds_at(const MethodCode& method, int bci) {
  std::map<int, SlotKinds> all = slot_kinds_at(method, std::span(&bci, 1));
  return all.empty() ? std::nullopt : std::optional(std::move(all.at(bci)));
}

}  // namespace tamp
