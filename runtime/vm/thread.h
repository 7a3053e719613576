// A thread that can run Java code. The collector scans this structure, and the live part of its slot stack.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "runtime/base/result.h"
#include "runtime/object/frame.h"
#include "runtime/object/free_lists.h"
#include "runtime/object/slot.h"
#include "runtime/vm/java_error.h"

namespace tamp {

struct JniEnvironment;  // runtime/jni

struct Thread {
  // Java code calls `poll` when the machine stack pointer is below `stack_limit`, or a frame would end above
  // `slot_limit`. Another thread that wants this one's attention moves both so that every such check fails.
  std::atomic<uintptr_t> stack_limit = 0;
  std::atomic<uintptr_t> slot_limit = 0;

  // Never null. The collector may stop the thread at any instruction and scans up to the end of this frame's
  // operand stack, so a frame's `method` is written before the frame is published here.
  Frame* top_frame = nullptr;
  // While compiled code is calling the runtime: the frame of the stub through which it left. Otherwise null.
  MachineFrame* compiled_exit = nullptr;

  Object* pending_exception = nullptr;
  Object* object = nullptr;       // the java.lang.Thread
  uint32_t lock_id = 0;           // see layout::kUnlocked
  JniEnvironment* jni = nullptr;  // made on first use, in the collected heap

  FreeLists free_lists;
  // Where compiled code puts the arguments that it does not pass in registers, indexed by slot.
  Slot arguments[kMaxArgumentSlots] = {};

  static Thread& current();

  // Creates the throwable, with its stack trace, and makes it pending.
  Thrown raise(JavaError error);
  Thrown raise(JavaError error, std::string_view message);
  Thrown raise(Object* throwable) {
    pending_exception = throwable;
    return {};
  }
  Object* take_exception() { return std::exchange(pending_exception, nullptr); }

  // Serves what other threads have asked of this one, and then throws StackOverflowError if the machine stack
  // is exhausted, or the slot stack does not reach to `slots_end`. The stack must be walkable.
  Result<void> poll(const void* slots_end = nullptr);
};

// Brackets a blocking wait or a call to JNI code. Meanwhile the thread's Java frames stay as they are, so
// another thread may walk them without waiting for a poll.
class OutsideJava {
 public:
  explicit OutsideJava(Thread& thread);
  ~OutsideJava();
  OutsideJava(const OutsideJava&) = delete;
  OutsideJava& operator=(const OutsideJava&) = delete;

 private:
  Thread& thread_;
};

// The inverse, for a JNI function: native code calls back into the VM.
class InsideJava {
 public:
  explicit InsideJava(Thread& thread);
  ~InsideJava();
  InsideJava(const InsideJava&) = delete;
  InsideJava& operator=(const InsideJava&) = delete;

 private:
  Thread& thread_;
};

}  // namespace tamp
