// Calls a method from C++, whatever kind it is and whichever tier runs it.
#pragma once

#include "runtime/base/java_types.h"
#include "runtime/base/result.h"
#include "runtime/object/slot.h"

namespace tamp {

struct Method;
struct Object;
struct Thread;

// Calls exactly `method`, with no dispatch and no class initialisation. `arguments` are laid out as locals,
// and are copied before anything else can overwrite them. A void method returns zero.
Result<Slot> invoke(Thread& thread, Method& method, const Slot* arguments);
// The same with `CallerHolds::Nothing`, for a caller that only passes a call on. Its frames then keep nothing
// alive, not even the arguments, however long the call takes.
Result<Slot> forward_call(Thread& thread, Method& method, const Slot* arguments);

// The same for typed arguments, receiver first.
template <typename... Arguments>
Result<Slot> call(Thread& thread, Method& method, Arguments... arguments) {
  Slot slots[2 * sizeof...(Arguments) + 1] = {};
  [[maybe_unused]] int next = 0;
  ((slots[next] = Slot::of(arguments),
    next += std::is_arithmetic_v<Arguments> && sizeof(Arguments) == 8 ? 2 : 1),
   ...);
  return invoke(thread, method, slots);
}

// For the interpreter: calls a native or abstract method whose arguments are the top of the slot stack, with
// room for a Frame behind them.
Result<Slot> invoke_without_code(Thread& thread, Method& method, Slot* arguments);

// The object that a synchronized method locks.
Object& lock_of(const Method& method, const Slot* arguments);

Method& target_of_member(Object& member_name);
Method& target_of_handle(Object& method_handle);  // the method that InvokeBasic calls

// The method that a method handle primitive picks for these arguments. It takes the same arguments, without
// the trailing MemberName of the linkTo forms. For LinkToStatic its class is initialised.
Result<Method*> method_handle_target(Thread& thread, const Method& primitive, const Slot* arguments);

}  // namespace tamp
