// Finds room on a thread's slot stack, and pushes boundary frames there (see runtime/meta/frame.h).
#pragma once

#include <atomic>

#include "runtime/meta/method.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {

// A call site may append one argument to a full operand stack.
inline constexpr int kAppendixSlots = 1;

inline constexpr int kFrameSlots = sizeof(Frame) / sizeof(Slot);

// From a method's first local to the end of its operand stack.
inline int frame_slots(const Method& method) {
  return method.max_locals + kFrameSlots + method.max_stack + kAppendixSlots;
}

inline bool is_boundary(const Frame& frame) { return !frame.method || frame.method->flags.is_native(); }

// Of a frame that is not a boundary.
inline Slot* locals_of(Frame& frame) { return reinterpret_cast<Slot*>(&frame) - frame.method->max_locals; }

inline Slot* first_free_slot(const Thread& thread) {
  Frame& top = *thread.top_frame;
  return top.operands() + (top.method ? top.method->max_stack + kAppendixSlots : 0);
}

// False also when another thread wants this one's attention: see `Thread::poll`.
inline bool slots_reach(const Thread& thread, const void* end) {
  return reinterpret_cast<uintptr_t>(end) <= thread.slot_limit.load(std::memory_order_relaxed);
}

// The profiler may interrupt the thread between any two stores, and must find the frame complete.
inline void publish(Thread& thread, Frame& frame) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  thread.top_frame = &frame;
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

// A boundary frame, for as long as this object lives. The caller has checked that there is room. The
// C++ frames that have led here are no longer the newest.
class Boundary {
 public:
  [[gnu::always_inline]] Boundary(Thread& thread, Slot* place, Method* native = nullptr)
      : thread_(thread),
        frame_(*reinterpret_cast<Frame*>(place)),
        outer_entry_(std::exchange(thread.runtime_entry, stack_pointer())) {
    frame_ = {.caller = thread.top_frame, .method = native, .compiled_caller = thread.compiled_exit};
    publish(thread, frame_);
    thread.compiled_exit = nullptr;
  }
  ~Boundary() {
    thread_.compiled_exit = frame_.compiled_caller;
    thread_.top_frame = frame_.caller;
    thread_.runtime_entry = outer_entry_;
  }
  Boundary(const Boundary&) = delete;
  Boundary& operator=(const Boundary&) = delete;

  Frame& frame() const { return frame_; }

 private:
  Thread& thread_;
  Frame& frame_;
  const void* const outer_entry_;
};

}  // namespace tamp
