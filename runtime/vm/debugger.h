// What the tiers ask of a debugger. runtime/tooling implements it for JVMTI.
//
// With a debugger, the interpreter has a hook before each bytecode, and compiled code keeps every local and
// every object. A thread or a method that the debugger wants to follow is then simply not run compiled.
#pragma once

#include <optional>
#include <vector>

#include "runtime/base/result.h"
#include "runtime/object/slot.h"

namespace tamp {

struct Field;
struct Method;
struct Thread;

// The call that has just returned was popped, and is to be made again.
struct RepeatedCall {
  int bci;
  int result_slots;
  std::vector<Slot> arguments;
};

// But for the first, each is about the top frame of the present thread.
class Debugger {
 public:
  // It has a breakpoint, or may use a watched field.
  virtual bool must_interpret(const Method& method) const = 0;
  // The frame must not be handed to compiled code.
  virtual bool keeps_frame(Thread& thread) const = 0;

  // --- These report, and may run Java code. A pending exception stays pending ---
  virtual void exception_thrown(Thread& thread) = 0;
  // Through JNI. `object` is null for a static field, and `new_value` is nothing for a read.
  virtual void native_code_uses(Thread& thread, Object* object, Field& field,
                                std::optional<Slot> new_value) = 0;
  // The rest come only if the thread is observed, or the method's class has breakpoints.
  virtual void method_entered(Thread& thread) = 0;
  // It may throw what the bytecode would in linking.
  virtual Result<void> before_bytecode(Thread& thread, int operand_slots) = 0;
  virtual void entering_handler(Thread& thread) = 0;
  // For a native method, and for any that ends with an exception. `before_bytecode` sees other returns.
  virtual void method_ending(Thread& thread, Result<Slot> result) = 0;

  // --- These say what the debugger has asked for, and come to no safepoint once they have an answer ---
  // Sets the locals that it has changed. If it gives a value, the frame holds no lock any more and must
  // return.
  virtual std::optional<Slot> carry_out_requests(Thread& thread) = 0;
  virtual std::optional<RepeatedCall> take_repeated_call(Thread& thread) = 0;

 protected:
  ~Debugger() = default;
};

// It is set before the first method runs, or never.
inline Debugger* debugger = nullptr;

}  // namespace tamp
