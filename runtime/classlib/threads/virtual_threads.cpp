// The natives of Continuation and VirtualThread, and how a virtual thread waits for a monitor.
#include "runtime/classlib/threads/virtual_threads.h"

#include "runtime/base/spin_lock.h"
#include "runtime/base/system/futex.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/threads/java_threads.h"
#include "runtime/heap/roots.h"
#include "runtime/jni/environment.h"
#include "runtime/vm/threads/continuations.h"
#include "runtime/vm/threads/monitor_scheduler.h"
#include "runtime/vm/threads/monitors.h"
#include "runtime/vm/tool_events.h"

namespace tamp {
namespace {

using known::kContinuation;

// --- Continuations ---

constexpr KnownField<Continuation*> kVmContinuation = {kContinuation, "vmContinuation"};
constexpr KnownMethod kEnter = {kContinuation, "enter", "(Ljdk/internal/vm/Continuation;Z)V"};
// The library takes a continuation with a chunk for started, and one whose chunk has a size for suspended.
constexpr KnownField<Object*> kTail = {kContinuation, "tail"};
constexpr KnownField<bool> kIsDone = {kContinuation, "done"};
constexpr KnownClass kChunk = {"jdk/internal/vm/StackChunk"};
constexpr KnownField<jint> kChunkSize = {kChunk, "sp"};

void enter(Continuation& continuation) {
  Thread& thread = continuation.thread;
  const Slot arguments[] = {Slot::of(continuation.argument), Slot::of(false)};
  if (const Result<Method*> method = kEnter.resolve(thread); method.ok())
    (void)forward_call(thread, *method.value(), arguments);
  release_all_locks(thread);
}

// A tool may have asked for it before it starts.
Continuation* prepare(Thread& thread, Object& object) {
  Continuation*& continuation = kVmContinuation(object);
  if (continuation == nullptr) continuation = create_continuation(thread, enter);
  return continuation;
}

Result<void> start(Thread& thread, Object& object, bool is_virtual_thread) {
  Object* chunk = TRY(kChunk.allocate(thread));
  Continuation* continuation = prepare(thread, object);
  if (continuation == nullptr)
    return thread.raise(JavaError::OutOfMemory, "no room for a virtual thread's stack");
  continuation->argument = &object;
  continuation->is_virtual_thread = is_virtual_thread;
  kTail(object) = chunk;
  return {};
}

Result<void> run(Thread& thread, Object& object, bool has_started, bool is_virtual_thread) {
  if (!has_started) TRY(start(thread, object, is_virtual_thread));
  Continuation& continuation = *kVmContinuation(object);
  kChunkSize(*kTail(object)) = 0;
  resume(thread, continuation);
  JniEnvironment::take_back(thread, continuation.thread);
  if (!continuation.has_ended) {
    kChunkSize(*kTail(object)) = 1;
    return {};
  }
  kVmContinuation(object) = nullptr;
  retire(thread, continuation);
  return thread.pending_exception != nullptr ? Thrown{} : Result<void>();
}

jint pinned_reason(Thread& thread, Object* /*scope*/) {
  return static_cast<jint>(thread.continuation != nullptr ? why_pinned(thread) : Pinned::No);
}

jint yield(Thread& thread) {
  const Pinned pinned = why_pinned(thread);
  if (pinned == Pinned::No) yield_to_resumer(thread, CallerHolds::Nothing);
  return static_cast<jint>(pinned);
}

void pin() {
  if (Continuation* continuation = Thread::current().continuation) continuation->critical_sections++;
}

std::optional<Done> try_to_unpin() {
  Continuation* continuation = Thread::current().continuation;
  if (continuation != nullptr && continuation->critical_sections == 0) return std::nullopt;
  if (continuation != nullptr) continuation->critical_sections--;
  return Done();
}

Result<void> unpin(Thread& thread) {
  if (!try_to_unpin()) return thread.raise(JavaError::IllegalState, "Not pinned");
  return {};
}

bool is_supported() { return true; }

// --- Monitors ---

constexpr KnownClass kVirtualThread = {"java/lang/VirtualThread"};
constexpr KnownField<std::atomic<jint>> kState = {kVirtualThread, "state"};
constexpr KnownField<Object*> kOwnContinuation = {kVirtualThread, "cont"};
constexpr KnownField<jlong> kTimeout = {kVirtualThread, "timeout"};
constexpr KnownField<std::atomic<bool>> kIsNotified = {kVirtualThread, "notified"};
constexpr KnownField<std::atomic<bool>> kIsQueued = {kVirtualThread, "onWaitingList"};
constexpr KnownField<Object*> kNextQueued = {kVirtualThread, "next"};

// The values of `state`.
enum : jint {
  kNew,
  kRunning = 2,
  kParked = 4,
  kPinned,
  kTimedParked = 7,
  kTimedPinned,
  kBlocking = 12,
  kBlocked,
  kUnblocked,
  kWaiting,
  kWait,
  kTimedWaiting,
  kTimedWait,
  kTerminated = 99,
  kIsSuspended = 0x100,
};

// The library's own thread takes the queue, and hands each of its members to the scheduler.
class Scheduler final : public MonitorScheduler {
 public:
  bool is_running(Object& thread) override {
    return kVirtualThread.is(thread.type()) && kState(thread) == kRunning;
  }

  void prepare_to_block(Object& thread) override { kState(thread) = kBlocking; }

  void prepare_to_wait(Object& thread, jlong timeout_millis) override {
    kIsNotified(thread) = false;
    kTimeout(thread) = timeout_millis;
    kState(thread) = timeout_millis != 0 ? kTimedWaiting : kWaiting;
  }

  void unblock(Object& thread) override {
    if (kIsQueued(thread).exchange(true)) return;
    {
      const SpinLock::Guard guard(lock_);
      kNextQueued(thread) = std::exchange(*queue_, &thread);
    }
    if (has_news_.exchange(1) == 0) futex_wake_one(has_news_);
  }

  void notify(Object& thread) override {
    kIsNotified(thread) = true;
    for (jint waiting : {kWait, kTimedWait}) kState(thread).compare_exchange_strong(waiting, kBlocked);
    unblock(thread);
  }

  Object* take_queue(Thread& thread) {
    for (;;) {
      has_news_ = 0;
      if (const SpinLock::Guard guard(lock_); *queue_ != nullptr) return std::exchange(*queue_, nullptr);
      const OutsideJava outside(thread, CallerHolds::Nothing);
      futex_wait(has_news_, 0);
    }
  }

 private:
  SpinLock lock_;
  Object** const queue_ = new_strong_root(nullptr);
  std::atomic<uint32_t> has_news_ = 0;
};

void start_scheduling_monitors(Thread& /*thread*/) { monitor_scheduler = new Scheduler(); }

Object* take_unblocked(Thread& thread) {
  return static_cast<Scheduler*>(monitor_scheduler)->take_queue(thread);
}

// --- Notices for tools ---

// Each has a form that declines if there is an agent to tell.
std::optional<Done> start_quietly(Object& virtual_thread) {
  Thread::current().continuation->virtual_thread = &virtual_thread;
  return tool_events == nullptr ? std::optional(Done()) : std::nullopt;
}

std::optional<Done> end_quietly(Object& /*virtual_thread*/) {
  if (tool_events != nullptr) return std::nullopt;
  Thread::current().continuation->virtual_thread = nullptr;
  return Done();
}

void announce_start(Thread& thread, Object& virtual_thread) {
  if (!start_quietly(virtual_thread)) tool_events.load()->thread_started(thread);
}

void announce_end(Thread& thread, Object& virtual_thread) {
  if (!end_quietly(virtual_thread)) tool_events.load()->thread_ending(thread);
  thread.continuation->virtual_thread = nullptr;
}

void note_switch(Object& /*virtual_thread*/, bool is_under_way) {
  Thread::current().is_hidden_from_tools = is_under_way;
}

template <typename... Arguments>
void ignore(Arguments... /*arguments*/) {}

constexpr Binding kTable[] = {
    in_class("jdk/internal/vm/ContinuationSupport").since(21),
    bind_static<"isSupported0", "()Z", is_supported>(),

    in_class(kContinuation.name).since(21),
    bind_register_natives(),
    bind_static<"enterSpecial", "(Ljdk/internal/vm/Continuation;ZZ)V", run>(),
    bind_static<"doYield", "()I", yield>(),
    bind_static<"isPinned0", "(Ljdk/internal/vm/ContinuationScope;)I", pinned_reason>(),
    bind_static<"pin", "()V", pin>(),
    bind_static<"unpin", "()V", try_to_unpin>(),
    bind_static<"unpin", "()V", unpin>(),

    in_class(kVirtualThread.name).since(21),
    bind_register_natives().until(21),
    bind_static<"registerNatives", "()V", start_scheduling_monitors>().since(25),
    bind_static<"takeVirtualThreadListToUnblock", "()Ljava/lang/VirtualThread;", take_unblocked>().since(25),
    bind_instance<"notifyJvmtiStart", "()V", start_quietly>(),
    bind_instance<"notifyJvmtiStart", "()V", announce_start>(),
    bind_instance<"notifyJvmtiEnd", "()V", end_quietly>(),
    bind_instance<"notifyJvmtiEnd", "()V", announce_end>(),
    bind_instance<"notifyJvmtiMount", "(Z)V", note_switch>(),
    bind_instance<"notifyJvmtiUnmount", "(Z)V", note_switch>(),
    bind_instance<"notifyJvmtiHideFrames", "(Z)V", note_switch>().until(21),
    bind_static<"notifyJvmtiDisableSuspend", "(Z)V", ignore<bool>>().since(25),
    bind_static<"postPinnedEvent", "(Ljava/lang/String;)V", ignore<Object*>>().since(25),
};

}  // namespace

extern constexpr Bindings kVirtualThreadBindings = kTable;

Thread* thread_of_continuation(Object& continuation) {
  Continuation* found = kVmContinuation(continuation);
  return found != nullptr ? &found->thread : nullptr;
}

Object* carrier_of(Object& java_thread) {
  static constexpr KnownField<Object*> kCarrier = {kVirtualThread, "carrierThread"};
  return kVirtualThread.is(java_thread.type()) ? kCarrier(java_thread).load() : &java_thread;
}

Thread* thread_behind(Object& java_thread) {
  return kVirtualThread.is(java_thread.type()) ? thread_of_continuation(*kOwnContinuation(java_thread))
                                               : vm_thread_of(java_thread);
}

Thread* thread_to_steer(Thread& caller, Object& java_thread) {
  if (kVirtualThread.is(java_thread.type()) && kState(java_thread) != kNew) {
    if (Object& continuation = *kOwnContinuation(java_thread);
        kTail(continuation).load() == nullptr && !kIsDone(continuation))
      prepare(caller, continuation);
  }
  return thread_behind(java_thread);
}

std::optional<ThreadStatus> status_of(Object& java_thread) {
  if (!kVirtualThread.is(java_thread.type())) return platform_status(java_thread);
  switch (kState(java_thread) & ~kIsSuspended) {
    case kNew: return std::nullopt;
    case kRunning: {
      Object* carrier = carrier_of(java_thread);
      return carrier != nullptr ? platform_status(*carrier) : ThreadStatus::Runnable;
    }
    case kParked:
    case kPinned: return ThreadStatus::Parked;
    case kTimedParked:
    case kTimedPinned: return ThreadStatus::TimedParked;
    case kBlocked: return ThreadStatus::Blocked;
    case kWait: return ThreadStatus::Waiting;
    case kTimedWait: return ThreadStatus::TimedWaiting;
    case kTerminated: return ThreadStatus::Terminated;
    default: return ThreadStatus::Runnable;
  }
}

bool is_virtual_thread(const Object* object) {
  static constexpr KnownClass kAnyVirtualThread = {"java/lang/BaseVirtualThread"};
  return kAnyVirtualThread.has_instance(object);
}

}  // namespace tamp
