// A forward data flow over the bytecode. Where paths join, a slot stays a reference only if it is one on
// both.
#include "runtime/classfile/reference_map.h"

#include <map>
#include <set>

#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/flow.h"

namespace tamp {
namespace {

// Says whether `kept` has lost a reference.
bool intersect(std::vector<bool>& kept, const std::vector<bool>& other) {
  bool has_changed = false;
  for (size_t slot = 0; slot < kept.size(); slot++) {
    if (!kept[slot] || other[slot]) continue;
    kept[slot] = false;
    has_changed = true;
  }
  return has_changed;
}

class ReferenceFlow {
 public:
  explicit ReferenceFlow(const MethodCode& method) : method_(method), starts_block_(method.code.size() + 1) {}

  std::optional<ReferenceMap> map_at(int bci) {
    if (!find_blocks()) return std::nullopt;
    starts_block_[bci] = true;
    ReferenceMap first = {reference_arguments(method_.descriptor, method_.is_static)};
    first.locals.resize(method_.max_locals);
    flow_into(0, first);
    while (!changed_blocks_.empty()) follow_block(changed_blocks_.extract(changed_blocks_.begin()).value());
    return maps_.at(bci);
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
    ReferenceMap map = maps_.at(bci);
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

  void apply(const Bytecode& bytecode, ReferenceMap& map) const {
    if (is_shuffle(bytecode.op)) return shuffle(bytecode.op, map.operands);
    const StackEffect effect = stack_effect(bytecode, method_.constants);
    const auto popped = map.operands.end() - effect.popped_slots;
    if (bytecode.stores_local()) std::copy(popped, map.operands.end(), map.locals.begin() + bytecode.operand);
    map.operands.erase(popped, map.operands.end());
    map.operands.insert(map.operands.end(), slot_count(effect.pushed), effect.pushed == Kind::Reference);
  }

  void flow_into_handlers(int bci, const ReferenceMap& map) {
    for (const ExceptionHandler& handler : method_.handlers) {
      if (handler.covers(bci)) flow_into(handler.target, {map.locals, {true}});
    }
  }

  void flow_into(int bci, const ReferenceMap& arriving) {
    const auto [entry, is_first] = maps_.try_emplace(bci, arriving);
    const bool locals_changed = intersect(entry->second.locals, arriving.locals);
    const bool operands_changed = intersect(entry->second.operands, arriving.operands);
    if (is_first || locals_changed || operands_changed) changed_blocks_.insert(bci);
  }

  const MethodCode& method_;
  std::vector<bool> starts_block_;    // by bci
  std::map<int, ReferenceMap> maps_;  // at the start of each block that has been reached
  std::set<int> changed_blocks_;
};

}  // namespace

std::optional<ReferenceMap> reference_map_at(const MethodCode& method, int bci) {
  return ReferenceFlow(method).map_at(bci);
}

std::vector<bool> reference_arguments(std::string_view descriptor, bool is_static) {
  std::vector<bool> slots(is_static ? 0 : 1, true);
  for (const std::string_view parameter : Parameters(descriptor)) {
    const Type type = type_of(parameter.front());
    slots.insert(slots.end(), slot_count(type), type == Type::Reference);
  }
  return slots;
}

}  // namespace tamp
