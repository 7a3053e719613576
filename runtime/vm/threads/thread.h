// A thread that can run Java code, and the brackets with which it leaves Java and comes back.
// The structure outlives the thread for as long as a C++ frame or a RootVector points to it.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/base/result.h"
#include "runtime/heap/mutator.h"
#include "runtime/heap/root_set.h"
#include "runtime/heap/roots.h"
#include "runtime/meta/frame.h"
#include "runtime/object/slot.h"
#include "runtime/vm/execution/java_error.h"
#include "runtime/vm/threads/caller_holds.h"
#include "runtime/vm/threads/lock_stack.h"

namespace tamp {

class RuntimeFrames;
struct Continuation;
struct JniEnvironment;  // runtime/jni
struct ToolState;       // runtime/tooling
namespace inspect {
struct SampledThread;
}

// What a thread is doing, in the bits of JVMTI's GetThreadState.
enum class ThreadStatus : jint {
  Terminated = 0x2,
  Runnable = 0x5,
  Blocked = 0x401,
  Sleeping = 0xe1,
  Waiting = 0x191,
  TimedWaiting = 0x1a1,
  Parked = 0x291,
  TimedParked = 0x2a1,
};

// How often, and for how long, a thread has been in some status.
struct WaitRecord {
  int64_t count = 0;
  int64_t nanos = 0;
};

// The true values of a thread's two limits, and its slot stack.
struct StackBounds {
  uintptr_t machine_limit = 0;
  uintptr_t slot_limit = 0;
  Slot* slots = nullptr;
  size_t slot_bytes = 0;
};

// Whether a thread may be touching references and changing its Java frames.
enum class Activity : uint8_t {
  InJava,   // it may. The VM's own code counts as Java
  Outside,  // it is blocked, in native code or stopped, and checks for a safepoint before it comes back
  Dormant,  // the same, and it has not come back since a collection gathered its roots
};

// See shortcuts.h.
enum class LongShortcut : uint8_t { None, Wanted, Running, WantsSafepoints, HasSafepoints };

// While a safepoint is wanted, the platform thread that must stop, or `kAllThreads`. Otherwise null.
inline std::atomic<const void*> safepoint_target = nullptr;
inline constexpr const void* kAllThreads = &safepoint_target;

struct Thread {
  // Java code calls `poll` when the machine stack pointer is below `stack_limit`, or a frame would end above
  // `slot_limit`. Another thread that wants this one's attention moves both so that every such check fails.
  std::atomic<uintptr_t> stack_limit = 0;
  std::atomic<uintptr_t> slot_limit = 0;

  Frame* top_frame = nullptr;  // never null
  // While compiled code is calling the runtime: the frame of the stub through which it left. Otherwise null.
  MachineFrame* compiled_exit = nullptr;
  // Where the newest C++ frames begin on the machine stack, unless that is at `compiled_exit`.
  const void* runtime_entry = nullptr;
  const RuntimeFrames* runtime_frames = nullptr;  // the newest
  std::atomic<Activity> activity = Activity::Outside;

  Object* pending_exception = nullptr;
  Object* object = nullptr;  // the java.lang.Thread of a platform thread
  Object* java_thread =
      nullptr;  // what Thread.currentThread gives: that, or the virtual thread that it carries
  Object* scoped_value_cache = nullptr;
  LockStack locks;
  LongShortcut long_shortcut = LongShortcut::None;
  JniEnvironment* jni = nullptr;          // made on first use
  std::vector<Object*> local_references;  // of JNI. An odd number among them marks the start of a frame

  heap::AllocationBuffer buffer;
  heap::Mutator mutator = {&buffer};  // only a platform thread's is used
  // Where compiled code puts the arguments that it does not pass in registers, indexed by slot. No
  // safepoint comes before the callee has taken them, so they are no roots.
  Slot arguments[kMaxArgumentSlots] = {};

  // --- For the code behind threads.h, safepoints.h, handshake.h, parking.h and monitors.h ---

  Continuation* continuation = nullptr;  // null for a platform thread
  // The platform thread that carries this one, or else itself. Sleeping, waking and the status are its
  // business.
  Thread* platform = this;
  std::atomic<Thread*> running = this;  // of a platform thread: itself, or the continuation that it carries
  Continuation* spare_continuation = nullptr;  // of a platform thread: see `retire`

  StackBounds bounds;
  RootSet roots;  // as the latest collection found them
  std::atomic<bool> is_suspended = false;
  std::atomic<Object*> asynchronous_exception = nullptr;

  std::atomic<uint32_t> is_asleep = 0;  // the futex on which it sleeps, waits and parks
  std::atomic<bool> has_permit = false;
  bool waits_briefly = false;

  std::atomic<ThreadStatus> status = ThreadStatus::Runnable;
  int64_t status_since = 0;  // in nanoseconds; 0 unless it is blocked or waiting, and that is being measured
  Object* awaited_monitor = nullptr;  // while blocked or waiting
  WaitRecord blocked, waited;
  bool is_daemon = true;
  bool is_listed = false;          // for the management beans and thread dumps: see `count_as_started`
  std::atomic<int> system_id = 0;  // Linux's; 0 before it runs and after it has ended

  // --- For tools. Another thread changes these only while this one is stopped ---
  ToolState* tool_state = nullptr;
  const MachineFrame* outdated_exit = nullptr;  // see `leave_outdated_frames`
  bool is_observed = false;                     // the debugger sees each bytecode that it interprets
  bool must_interpret = false;
  bool is_exception_reported = false;  // the pending one, to the debugger
  bool is_hidden_from_tools = false;   // as it is between a virtual thread and its carrier

  // --- For the profiler, whose signal handler reads them. The first two are a platform thread's ---
  inspect::SampledThread* sampled = nullptr;
  const void* machine_stack_end = nullptr;
  const Method* volatile running_shortcut = nullptr;  // that the interpreter has called

  const void* handed_back = nullptr;  // see `Interpreter::take_back`

  static Thread& current() { return *current_or_null; }
  [[gnu::tls_model("initial-exec")]] static inline thread_local Thread* current_or_null = nullptr;

  // Creates the throwable, with its stack trace, and makes it pending. `poll` raises StackOverflowError with
  // at least 64 KB of machine stack left. `throw_out_of_memory` raises its error with the heap's reserve
  // open; should even that run out, it raises again from inside, and this must then use an error made in
  // advance.
  Thrown raise(JavaError error);
  Thrown raise(JavaError error, std::string_view message);
  Thrown raise(Object* throwable) {
    pending_exception = throwable;
    is_exception_reported = false;
    return {};
  }
  Object* take_exception() { return std::exchange(pending_exception, nullptr); }

  // Serves what other threads have asked of this one, and then throws StackOverflowError if the machine stack
  // is exhausted, or the slot stack does not reach to `slots_end`. The stack must be walkable.
  Result<void> poll(CallerHolds holds = CallerHolds::Objects, const void* slots_end = nullptr);

  // Whether machine code at this depth must call `poll`.
  [[gnu::always_inline]] bool should_poll() const {
    return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) <
           stack_limit.load(std::memory_order_relaxed);
  }

  bool is_in_java() const { return activity == Activity::InJava; }
  bool must_stop() const {
    const void* target = safepoint_target;
    return target != nullptr && (target == kAllThreads || target == platform);
  }

  void leave_java() { activity.store(Activity::Outside, std::memory_order_release); }
  void enter_java() {
    activity = Activity::InJava;
    if (must_stop() || is_suspended) [[unlikely]]
      wait_while_stopped();
  }

 private:
  void wait_while_stopped();
};

[[gnu::always_inline]] inline const void* stack_pointer() {
  const void* pointer = nullptr;
  asm volatile("mov %%rsp, %0" : "=r"(pointer));
  return pointer;
}

// While this lives, collections scan the C++ frames from `Thread::runtime_entry` down to the function that
// has declared it, and the registers that those frames have at that moment. No other C++ frame is ever
// scanned.
class RuntimeFrames {
 public:
  [[gnu::always_inline]] RuntimeFrames(Thread& thread, CallerHolds holds)
      : thread_(thread), older_(thread.runtime_frames) {
    if (holds == CallerHolds::Nothing) return;
    // The clobbers move every live value to the stack or to one of these registers.
    asm volatile(
        "mov %%rbx, (%%rax); mov %%rbp, 8(%%rax); mov %%r12, 16(%%rax); mov %%r13, 24(%%rax);"
        "mov %%r14, 32(%%rax); mov %%r15, 40(%%rax)"
        :
        : "a"(registers_)
        : "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4",
          "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
          "memory");
    lowest_ = stack_pointer();
    highest_ = thread.compiled_exit != nullptr ? thread.compiled_exit : thread.runtime_entry;
    thread.runtime_frames = this;
  }
  ~RuntimeFrames() { thread_.runtime_frames = older_; }
  RuntimeFrames(const RuntimeFrames&) = delete;
  RuntimeFrames& operator=(const RuntimeFrames&) = delete;

  const RuntimeFrames* older() const { return older_; }
  void add_to(RootSet& roots) const {
    roots.add_ambiguous(lowest_, highest_);
  }  // `registers_` lie in between

 private:
  Thread& thread_;
  const RuntimeFrames* const older_;
  const void* lowest_;
  const void* highest_;
  uintptr_t registers_[6];
};

// Brackets a blocking wait or a call to JNI code. Meanwhile the thread is at a safepoint: its Java frames
// stay as they are, and it neither reads nor writes a reference. Brackets do not nest.
class OutsideJava {
 public:
  [[gnu::always_inline]] explicit OutsideJava(Thread& thread, CallerHolds holds = CallerHolds::Objects)
      : thread_(thread), frames_(thread, holds) {
    thread.leave_java();
  }
  ~OutsideJava() { thread_.enter_java(); }

 private:
  Thread& thread_;
  RuntimeFrames frames_;
};

// The inverse, for a JNI function: native code calls back into the VM. Inside another, it does nothing.
class InsideJava {
 public:
  [[gnu::always_inline]] explicit InsideJava(Thread& thread) : thread_(thread) {
    if (thread.is_in_java()) return;
    thread.enter_java();
    outer_entry_ = std::exchange(thread.runtime_entry, __builtin_frame_address(0));
  }
  ~InsideJava() {
    if (outer_entry_ == nullptr) return;
    thread_.runtime_entry = outer_entry_;
    thread_.leave_java();
  }
  InsideJava(const InsideJava&) = delete;
  InsideJava& operator=(const InsideJava&) = delete;

 private:
  Thread& thread_;
  const void* outer_entry_ = nullptr;
};

}  // namespace tamp
