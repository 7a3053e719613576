#include "runtime/tooling/jvmti/breakpoints.h"

#include <algorithm>

#include "runtime/base/options.h"
#include "runtime/heap/roots.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/loaded_classes.h"
#include "runtime/tooling/jvmti/tool_state.h"
#include "runtime/vm/execution/outdated_code.h"
#include "runtime/vm/threads/continuations.h"

namespace tamp::jvmti {
namespace {

auto& breakpoints = *new RootVector<Breakpoint>();
auto& watches = *new RootVector<Watch>();

// A method that the JIT was refused would not ask again for long.
void let_methods_be_compiled() {
  for_each_method([](Method& method) { method.countdown = std::min(method.countdown, options.jit.count); });
}

template <typename Predicate>
bool clear_breakpoints_if(Predicate is_cleared) {
  for (const Breakpoint& breakpoint : breakpoints) breakpoint.declaration->holder->has_breakpoints = false;
  const bool has_changed = std::erase_if(breakpoints, is_cleared) != 0;
  breakpoints.shrink_to_fit();
  for (const Breakpoint& breakpoint : breakpoints) breakpoint.declaration->holder->has_breakpoints = true;
  let_methods_be_compiled();
  return has_changed;
}

template <typename Predicate>
bool clear_watches_if(Predicate is_cleared) {
  const bool has_changed = std::erase_if(watches, is_cleared) != 0;
  for_each_stopped_stack(update_observation);
  let_methods_be_compiled();
  return has_changed;
}

}  // namespace

bool set_breakpoint(const Breakpoint& breakpoint, bool is_wanted) {
  if (!is_wanted) return clear_breakpoints_if([&](const Breakpoint& other) { return other == breakpoint; });
  if (is_set(breakpoint)) return false;
  breakpoints.push_back(breakpoint);
  breakpoint.declaration->holder->has_breakpoints = true;
  forget_meaning(*breakpoint.declaration);
  drop_outdated_code();
  return true;
}

bool set_watch(const Watch& watch, bool is_wanted) {
  if (!is_wanted) return clear_watches_if([&](const Watch& other) { return other == watch; });
  if (is_set(watch)) return false;
  watches.push_back(watch);
  for_each_stopped_stack(update_observation);
  drop_outdated_code();
  return true;
}

void clear_breakpoints_in(const Class& type) {
  clear_breakpoints_if([&](const Breakpoint& breakpoint) { return breakpoint.declaration->holder == &type; });
}

void clear_breakpoints_and_watches(const Environment& env) {
  clear_breakpoints_if([&](const Breakpoint& breakpoint) { return breakpoint.env == &env; });
  clear_watches_if([&](const Watch& watch) { return watch.env == &env; });
}

bool is_set(const Breakpoint& breakpoint) { return std::ranges::count(breakpoints, breakpoint) != 0; }
bool is_set(const Watch& watch) { return std::ranges::count(watches, watch) != 0; }
bool has_watched_fields() { return !watches.empty(); }

bool may_use_watched_field(const Method& method, const Bytecode& bytecode) {
  if (!is_between(bytecode.op, Op::getstatic, Op::putfield)) return false;
  const std::string_view name =
      method.constants().text(method.constants().member_name_index(bytecode.operand));
  return std::ranges::any_of(watches, [&](const Watch& watch) { return watch.field->name == name; });
}

bool may_stop_in(const Method& method) {
  if (method.holder->has_breakpoints &&
      std::ranges::count(breakpoints, &declaration_of(method), &Breakpoint::declaration) != 0)
    return true;
  for (int bci = 0; bci < std::ssize(method.code) && has_watched_fields();) {
    const Bytecode bytecode = decode(method.code, bci);
    if (may_use_watched_field(method, bytecode)) return true;
    bci = bytecode.next_bci;
  }
  return false;
}

}  // namespace tamp::jvmti
