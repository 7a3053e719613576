#include "runtime/vm/linking/method_tables.h"

#include <algorithm>

#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/lookup.h"
#include "runtime/meta/method.h"
#include "runtime/vm/linking/resolution/selection_failures.h"

namespace tamp {
namespace {

bool is_open(const Method& method) { return method.flags.is_public() || method.flags.is_protected(); }

class TableBuilder {
 public:
  explicit TableBuilder(Class& type) : type_(type), super_(type.super) {
    if (super_) slots_.assign(super_->vtable, super_->vtable + super_->vtable_length);
  }

  TableEffects build() && {
    if (super_) fail(super_->no_subclass);
    for (Method& method : type_.methods)
      if (method.is_virtual()) place(method);
    if (!type_.flags.is_abstract()) replace_abstract_methods();
    for (const Class* interface : type_.all_interfaces) fill_block(*interface);
    if (!type_.vtable) install();
    return std::move(effects_);
  }

 private:
  // The methods that `method` overrides (JVMS 5.4.5): directly, or by way of one that it overrides.
  void collect_overridden(const Method& method) {
    overridden_.clear();
    for (const Class* super = super_; super; super = super->super) {
      Method* candidate = super->find_method(method.name, method.descriptor);
      if (!candidate || candidate->table_index < 0) continue;
      const auto overrides = [&](const Method* lower) {
        return candidate->is_overridable_from(*lower->holder);
      };
      if (overrides(&method) || std::any_of(overridden_.begin(), overridden_.end(), overrides))
        overridden_.push_back(candidate);
    }
  }

  void place(Method& method) {
    collect_overridden(method);
    for (Method* overridden : overridden_) {
      slots_[overridden->table_index] = &method;
      note_override(method, *overridden);
    }
    // A package-private method cannot share the slot of an open one, which more classes may override.
    const bool can_share =
        is_open(method) || std::none_of(overridden_.begin(), overridden_.end(),
                                        [](const Method* other) { return is_open(*other); });
    if (!overridden_.empty() && can_share) {
      method.table_index = overridden_.front()->table_index;
    } else if (method.flags.is_abstract() || (!method.flags.is_final() && !type_.flags.is_final())) {
      method.table_index = static_cast<int32_t>(slots_.size());
      slots_.push_back(&method);
    }
    // invokeinterface reaches Object's public methods through these slots, and refuses a less open override.
    Method* first = overridden_.empty() ? nullptr : overridden_.back();
    if (first && !first->holder->super && first->flags.is_public() && !method.flags.is_public())
      slots_[first->table_index] = &new_selection_failure(type_, *first, &method);
  }

  // The slots of interfaces' blocks get theirs in `fill_block`.
  void replace_abstract_methods() {
    for (Class* holder = &type_; holder; holder = holder->super) {
      if (holder != &type_ && !holder->flags.is_abstract()) break;  // it has replaced the rest
      for (Method& method : holder->methods) {
        if (method.table_index >= 0 && slots_[method.table_index]->flags.is_abstract())
          replace_abstract(method.table_index);
      }
    }
  }

  void replace_abstract(int index) {
    Method* selected = slots_[index];
    Method* resolved = selected;  // the message names the method that introduced the slot
    for (const Class* super = selected->holder->super; super; super = super->super) {
      Method* earlier = super->find_method(selected->name, selected->descriptor);
      if (earlier && earlier->table_index == index) resolved = earlier;
    }
    slots_[index] = &new_selection_failure(type_, *resolved, selected);
  }

  void fill_block(const Class& interface) {
    const InterfaceEntry* inherited = super_->find_interface(interface);
    const size_t first = inherited ? inherited->first_method : slots_.size();
    if (!inherited) slots_.resize(first + interface.vtable_length);
    if (type_.interface_table != super_->interface_table)
      type_.interface_table[interface.interface_id & type_.interface_mask].first_method = first;

    for (Method& method : interface.methods) {
      if (method.table_index < 0) continue;
      Method*& slot = slots_[first + method.table_index];
      if (!inherited || may_change(*slot)) slot = &interface_slot(method);
    }
  }

  // Whether selection for this class may differ from that for its superclass, which found `inherited`.
  bool may_change(const Method& inherited) const {
    if (inherited.flags.is_abstract() || type_.find_method(inherited.name, inherited.descriptor)) return true;
    const bool adds_interfaces = type_.all_interfaces.size() != super_->all_interfaces.size();
    return adds_interfaces && inherited.holder->is_interface();
  }

  Method& interface_slot(Method& resolved) {
    Method* selected = select_interface_method(type_, resolved);
    if (selected && selected != &resolved) note_override(*selected, resolved);
    if (selected && selected->flags.is_public() && !selected->flags.is_abstract()) return *selected;
    fail(resolved.no_override);
    // An abstract class has no instances, and its subclasses select afresh where they find an abstract
    // method.
    if (type_.flags.is_abstract() && resolved.flags.is_abstract()) return resolved;
    return new_selection_failure(type_, resolved, selected);
  }

  void fail(Assumption& assumption) { effects_.must_wake_guards |= assumption.fail(); }

  void note_override(const Method& selected, Method& overridden) {
    fail(overridden.no_override);
    if (selected.holder->loader != overridden.holder->loader)
      effects_.foreign_overrides.push_back({&selected, &overridden});
  }

  void install() {
    type_.vtable_length = slots_.size();
    if (super_ &&
        std::equal(slots_.begin(), slots_.end(), super_->vtable, super_->vtable + super_->vtable_length)) {
      type_.vtable = super_->vtable;
      return;
    }
    type_.vtable = static_cast<Method**>(type_.owner->metadata.allocate(slots_.size() * sizeof(Method*)));
    std::copy(slots_.begin(), slots_.end(), type_.vtable);
  }

  Class& type_;
  Class* super_;
  std::vector<Method*> slots_;
  std::vector<Method*> overridden_;  // nearest first
  TableEffects effects_;
};

}  // namespace

TableEffects build_method_table(Class& type) { return TableBuilder(type).build(); }

Method* select_interface_method(const Class& type, const Method& resolved) {
  for (const Class* holder = &type; holder; holder = holder->super) {
    Method* method = holder->find_method(resolved.name, resolved.descriptor);
    if (method && method->is_virtual()) return method;
  }
  return select_default_method(type, resolved);
}

Method* select_default_method(const Class& type, const Method& resolved) {
  std::vector<Method*> defaults = most_specific_methods(type, resolved.name, resolved.descriptor);
  std::erase_if(defaults, [](const Method* method) { return method->flags.is_abstract(); });
  return defaults.size() == 1 ? defaults.front() : nullptr;
}

}  // namespace tamp
