#include "interp/debugging.h"

#include <algorithm>

#include "runtime/vm/debugger.h"

namespace tamp::interp {
namespace {

// The frame stands behind the call, with a result that means nothing.
Continuation repeat(Frame& frame, const Hook& hook, const RepeatedCall& call) {
  Slot* const end = std::ranges::copy(call.arguments, frame.operands() + hook.depth - call.result_slots).out;
  return {TranslatedCode::of(*frame.method).entry_at(call.bci, static_cast<int>(end - frame.operands()))};
}

// While the thread was stopped, it may have been told to throw or to return.
Continuation obey(Thread& thread, Hook& hook) {
  if (!slots_reach(thread, thread.top_frame) && !thread.poll(CallerHolds::Nothing).ok())
    return unwind(thread);
  const std::optional<Slot> result = debugger->carry_out_requests(thread);
  return result ? return_early(thread, *result) : Continuation{&hook + 1};
}

}  // namespace

Continuation show_entry(Thread& thread, Hook& hook) {
  if (const std::optional<Slot> result = debugger->carry_out_requests(thread))
    return return_early(thread, *result);
  debugger->method_entered(thread);
  return obey(thread, hook);
}

Continuation show_bytecode(Thread& thread, Hook& hook) {
  if (const std::optional<RepeatedCall> call = debugger->take_repeated_call(thread))
    return repeat(*thread.top_frame, hook, *call);
  if (const std::optional<Slot> result = debugger->carry_out_requests(thread))
    return return_early(thread, *result);
  return debugger->before_bytecode(thread, hook.depth).ok() ? obey(thread, hook) : unwind(thread);
}

}  // namespace tamp::interp
