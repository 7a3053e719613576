#include "runtime/tooling/jvmti/debugging.h"

#include <algorithm>
#include <cstring>

#include "runtime/base/arithmetic.h"
#include "runtime/base/options.h"
#include "runtime/classlib/threads/thread_snapshot.h"
#include "runtime/tooling/jvmti/breakpoints.h"
#include "runtime/tooling/jvmti/events.h"
#include "runtime/tooling/jvmti/frames.h"
#include "runtime/vm/execution/exceptions.h"
#include "runtime/vm/execution/slot_stack.h"
#include "runtime/vm/execution/tiers.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/linking/resolution/resolution.h"
#include "runtime/vm/threads/handshake.h"
#include "runtime/vm/threads/monitors.h"

namespace tamp::jvmti {
namespace {

using Request = FrameRequest::Kind;

// A local reference is its object's address, and the frame or the caller keeps that alive.
jvalue to_jvalue(Slot value) { return std::bit_cast<jvalue>(value); }

bool is_wanted(const Thread& thread, int event) {
  bool is_wanted = false;
  for_each_environment(
      [&](const Environment& env) { is_wanted |= callback_for(env, thread, event) != nullptr; });
  return is_wanted;
}

// For an event that an agent gets only if it has asked for this very one.
template <typename Callback, typename HasAsked, typename... Values>
void send_if(Thread& thread, int event, HasAsked has_asked, Values... values) {
  Object* subject = java_thread_of(thread);
  for_each_environment([&](Environment& env) {
    void* callback =
        subject != nullptr && !thread.is_hidden_from_tools ? callback_for(env, thread, event) : nullptr;
    if (callback != nullptr && has_asked(env))
      call_agent(env, thread, reinterpret_cast<Callback>(callback), subject, values...);
  });
}

// --- Requests ---

// Those for the top frame. Counting frames is slow, so that is left until a method matches.
class TopFrameRequests {
 public:
  explicit TopFrameRequests(Thread& thread) : thread_(thread), method_(thread.top_frame->method) {}

  bool is_for_top(const FrameRequest& request) {
    if (request.method != method_) return false;
    if (height_ == 0) height_ = static_cast<int>(frames_of(thread_).size());
    return request.height == height_;
  }

  template <typename Predicate>
  std::optional<FrameRequest> take(Predicate is_wanted) {
    if (thread_.tool_state == nullptr) return std::nullopt;
    RootVector<FrameRequest>& all = thread_.tool_state->requests;
    const auto found = std::ranges::find_if(
        all, [&](const FrameRequest& each) { return is_wanted(each) && is_for_top(each); });
    if (found == all.end()) return std::nullopt;
    const FrameRequest taken = *found;
    all.erase(found);
    has_taken_ = true;
    return taken;
  }

  void drop_all() {
    while (take([](const FrameRequest& /*any*/) { return true; })) {
    }
  }

  ~TopFrameRequests() {
    if (has_taken_) update_observation(thread_);
  }

 private:
  Thread& thread_;
  const Method* method_;
  int height_ = 0;  // until it is needed
  bool has_taken_ = false;
};

bool is_told_to_end(Thread& thread) {
  TopFrameRequests top(thread);
  return thread.tool_state != nullptr &&
         std::ranges::any_of(thread.tool_state->requests, [&](const FrameRequest& request) {
           return request.ends_frame() && top.is_for_top(request);
         });
}

// The thread was stopped just as the frame that is to end made this call.
bool is_unwanted_call(Thread& thread) {
  const Frame& top = *thread.top_frame;
  return !is_boundary(*top.caller) && tiers.interpreter->bci_of(top) == 0 &&
         std::ranges::any_of(thread.tool_state->requests, [&](const FrameRequest& request) {
           return request.ends_frame() && request.height == std::ssize(frames_of(thread)) - 1;
         });
}

void release_monitors_of_top_frame(Thread& thread) {
  for (const HeldMonitor& held : held_monitors(thread, is_hidden_from_agents))
    if (held.depth == 0) (void)monitor_exit(thread, *held.object);
}

void prepare_to_repeat_call(Thread& thread) {
  const Method& method = *thread.top_frame->method;
  const Slot* arguments = locals_of(*thread.top_frame);
  ToolState& state = *thread.tool_state;
  state.repeated_arguments.assign(arguments, arguments + method.argument_slots);
  state.repeated_call = {.bci = frames_of(thread, 2).back().bci,
                         .result_slots = slot_count(method.return_type)};
}

// --- Events ---

void announce_exit(Thread& thread, Result<Slot> result) {
  Method* method = thread.top_frame->method;
  const bool has_thrown = !result.ok();
  send_about_thread<jvmtiEventMethodExit>(thread, JVMTI_EVENT_METHOD_EXIT, method, has_thrown,
                                          to_jvalue(result.value()));
  const auto has_asked = [&](const Environment& env) {
    return TopFrameRequests(thread)
        .take([&](const FrameRequest& request) {
          return request.kind == Request::NotifyPop && request.env == &env;
        })
        .has_value();
  };
  if (!is_told_to_end(thread))
    send_if<jvmtiEventFramePop>(thread, JVMTI_EVENT_FRAME_POP, has_asked, method, has_thrown);
  if (!is_told_to_end(thread)) TopFrameRequests(thread).drop_all();
}

void announce_field_use(Thread& thread, Method* method, jlocation location, Object* object, Field* field,
                        std::optional<Slot> new_value) {
  const int event = new_value ? JVMTI_EVENT_FIELD_MODIFICATION : JVMTI_EVENT_FIELD_ACCESS;
  const auto is_watching = [&](const Environment& env) { return is_set(Watch{&env, field, event}); };
  if (new_value) {
    send_if<jvmtiEventFieldModification>(thread, event, is_watching, method, location, field->holder, object,
                                         field, static_cast<char>(field->type), to_jvalue(*new_value));
  } else {
    send_if<jvmtiEventFieldAccess>(thread, event, is_watching, method, location, field->holder, object,
                                   field);
  }
}

Result<void> announce_field_bytecode(Thread& thread, const Bytecode& access, const Slot* end_of_operands) {
  Method* method = thread.top_frame->method;
  Field* field = TRY(resolve_field(thread, *method, access));
  const bool is_static = field->flags.is_static();
  if (is_static) TRY(ensure_initialized(thread, *field->holder));
  const bool modifies = access.op == Op::putfield || access.op == Op::putstatic;
  const Slot* value = end_of_operands - (modifies ? slot_count(field->type) : 0);
  Object* object = is_static ? nullptr : value[-1].as<Object*>();
  if (object != nullptr || is_static)
    announce_field_use(thread, method, access.bci, object, field,
                       modifies ? std::optional(*value) : std::nullopt);
  return {};
}

class JvmtiDebugger final : public Debugger {
 public:
  bool must_interpret(const Method& method) const override { return may_stop_in(method); }

  bool keeps_frame(Thread& thread) const override {
    TopFrameRequests top(thread);
    return thread.must_interpret ||
           (thread.tool_state != nullptr &&
            std::ranges::any_of(thread.tool_state->requests,
                                [&](const FrameRequest& each) { return top.is_for_top(each); }));
  }

  // One that native code throws counts from when it reaches a Java method.
  void exception_thrown(Thread& thread) override {
    if (thread.is_exception_reported) return;
    const StackWalk thrower(thread);
    if (thrower.done() || thrower->tier == Tier::Native) return;
    if (thread.tool_state != nullptr) thread.tool_state->repeated_call.reset();
    if (is_wanted(thread, JVMTI_EVENT_EXCEPTION)) {
      StackWalk catcher(thread);
      int handler = kNoHandler;
      while (!catcher.done() &&
             (handler = find_handler(thread, *catcher->method, catcher->bci)) == kNoHandler)
        catcher.next();
      send_about_thread<jvmtiEventException>(thread, JVMTI_EVENT_EXCEPTION, thrower->method, thrower->bci,
                                             thread.pending_exception, catcher->method, std::max(handler, 0));
    }
    thread.is_exception_reported = true;
  }

  void native_code_uses(Thread& thread, Object* object, Field& field,
                        std::optional<Slot> new_value) override {
    if (Method* method = thread.top_frame->method; method != nullptr && has_watched_fields())
      announce_field_use(thread, method, /*location=*/0, object, &field, new_value);
  }

  void method_entered(Thread& thread) override {
    if (Method* method = thread.top_frame->method; !is_hidden_from_agents(*method))
      send_about_thread<jvmtiEventMethodEntry>(thread, JVMTI_EVENT_METHOD_ENTRY, method);
  }

  // Once an agent has told the frame to end, the bytecode will not run, and nothing more is said of it.
  Result<void> before_bytecode(Thread& thread, int operand_slots) override {
    Frame& frame = *thread.top_frame;
    Method* method = frame.method;
    const Bytecode bytecode = decode(method->code, tiers.interpreter->bci_of(frame));
    const Slot* end_of_operands = frame.operands() + operand_slots;
    if (thread.tool_state != nullptr && std::exchange(thread.tool_state->has_caught_exception, false)) {
      send_about_thread<jvmtiEventExceptionCatch>(thread, JVMTI_EVENT_EXCEPTION_CATCH, method, bytecode.bci,
                                                  frame.operands()[0].as<Object*>());
    }
    if (thread.must_interpret && !is_told_to_end(thread))
      send_about_thread<jvmtiEventSingleStep>(thread, JVMTI_EVENT_SINGLE_STEP, method, bytecode.bci);
    if (method->holder->has_breakpoints && !is_obsolete(*method) && !is_told_to_end(thread)) {
      const auto has_asked = [&](const Environment& env) {
        return is_set(Breakpoint{&env, &declaration_of(*method), bytecode.bci});
      };
      send_if<jvmtiEventBreakpoint>(thread, JVMTI_EVENT_BREAKPOINT, has_asked, method, bytecode.bci);
    }
    if (may_use_watched_field(*method, bytecode) && !is_told_to_end(thread))
      TRY(announce_field_bytecode(thread, bytecode, end_of_operands));
    if (bytecode.flow() == Flow::Return && thread.is_observed && !is_told_to_end(thread))
      announce_exit(thread,
                    bytecode.op != Op::return_ ? end_of_operands[-slot_count(method->return_type)] : Slot{});
    return {};
  }

  void entering_handler(Thread& thread) override { ToolState::of(thread).has_caught_exception = true; }

  void method_ending(Thread& thread, Result<Slot> result) override {
    if (is_hidden_from_agents(*thread.top_frame->method)) return;
    announce_exit(thread, result);
    TopFrameRequests(thread).drop_all();
  }

  std::optional<Slot> carry_out_requests(Thread& thread) override {
    if (thread.tool_state == nullptr || thread.tool_state->requests.empty()) return std::nullopt;
    TopFrameRequests top(thread);
    while (const auto change =
               top.take([](const FrameRequest& request) { return request.kind == Request::SetLocal; }))
      locals_of(*thread.top_frame)[change->slot] = change->value;
    const std::optional<FrameRequest> ending = top.take(std::mem_fn(&FrameRequest::ends_frame));
    if (!ending && !is_unwanted_call(thread)) return std::nullopt;
    if (ending && ending->kind == Request::Pop) prepare_to_repeat_call(thread);
    if (ending && ending->kind == Request::Return) announce_exit(thread, ending->value);
    if (ending && ending->later_exception != nullptr) throw_asynchronously(thread, *ending->later_exception);
    top.drop_all();
    release_monitors_of_top_frame(thread);
    return ending ? ending->value : Slot{};
  }

  std::optional<RepeatedCall> take_repeated_call(Thread& thread) override {
    ToolState* state = thread.tool_state;
    if (state == nullptr || !state->repeated_call) return std::nullopt;
    std::optional<RepeatedCall> call = std::exchange(state->repeated_call, std::nullopt);
    call->arguments.assign(state->repeated_arguments.begin(), state->repeated_arguments.end());
    state->repeated_arguments = RootVector<Slot>();
    update_observation(thread);
    return call;
  }
};

}  // namespace

void prepare_for_debugging() {
  static constinit JvmtiDebugger instance;
  debugger = &instance;
  // A debugger must find each object and each lock where the program has put it.
  options.jit.disabled.add(Optimization::EscapeAnalysis);
  options.jit.disabled.add(Optimization::LockElision);
}

}  // namespace tamp::jvmti
