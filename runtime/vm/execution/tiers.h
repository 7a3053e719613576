// How the runtime reaches the interpreter and the JIT, and how they reach each other.
#pragma once

#include <span>

#include <optional>
#include "runtime/base/result.h"
#include "runtime/meta/frame.h"
#include "runtime/vm/threads/caller_holds.h"

namespace tamp {

class RootSet;
struct Thread;

// A place in a method. Where the JIT has inlined the method, `caller` is the place of the call.
struct CodePosition {
  Method* method;
  int bci;
  const CodePosition* caller;
};

inline int inlining_depth(const CodePosition& position) {
  return position.caller != nullptr ? inlining_depth(*position.caller) + 1 : 0;
}

inline bool is_same_place(const CodePosition* a, const CodePosition* b) {
  if (a == b) return true;
  return a != nullptr && b != nullptr && a->method == b->method && a->bci == b->bci &&
         is_same_place(a->caller, b->caller);
}

// One activation as compiled code hands it back to the interpreter. Dead slots hold zero.
struct FrameImage {
  Method* method;
  int bci;
  std::span<const Slot> locals;
  std::span<const Slot> operands;
  Object* locked;  // if the method is synchronized
};

// Where the innermost of some FrameImages stands.
enum class Resumption : uint8_t {
  BeforeBytecode,  // which may be any
  AfterCall,       // the call at its bci has popped its arguments, and has returned
  AtEntry,         // it has not taken its lock yet
  AfterLock,       // it has just taken its lock, or that of the monitorenter at its bci
};

class Interpreter {
 public:
  // Runs a method that has code. It counts the call, and hands over to the JIT when the method is hot.
  // For `invoke`, which has pushed a boundary frame and checked that there is room above it.
  virtual Result<Slot> run(Thread& thread, Method& method, const Slot* arguments) = 0;

  // Finishes activations that compiled code has given up, outermost first, and returns the result of the
  // outermost. Each but the last is inside the call at its bci, with the arguments already popped, and its
  // next image is the callee. That need not be the method the call names: a method handle primitive may have
  // picked it. If an exception is pending, the bytecode of the last one has thrown it.
  virtual Result<Slot> resume(Thread& thread, std::span<const FrameImage> frames,
                              Resumption resumption = Resumption::BeforeBytecode, Slot returned = {}) = 0;
  // The same for code that `Compiler::run_loop` has entered, which must return at once. The images replace
  // the frame that it took over, so a loop can change tiers any number of times without using more stack.
  virtual void take_back(Thread& thread, std::span<const FrameImage> frames, Resumption resumption,
                         Slot returned) = 0;

  // At a safepoint, once methods have got new replacements.
  virtual void unlink_calls_to_replaced_methods() = 0;

  // The bytecode that an interpreted frame is executing.
  virtual int bci_of(const Frame& frame) const = 0;
  // Adds the references in its locals, and in its operands below `slots_above`, where the next frame's slots
  // begin. That is null if the frame is calling compiled code, which has taken the arguments over.
  virtual void add_roots(Frame& frame, const Slot* slots_above, RootSet& roots) const = 0;

 protected:
  ~Interpreter() = default;
};

class Compiler {
 public:
  // Compiles on the calling thread, runs no Java code and allocates no object. Returns whether `method` is
  // compiled now. If the JIT has declined it, asking again is cheap.
  virtual bool compile(Method& method) = 0;
  // The code that takes over an activation at the loop header `bci`, compiled on demand; null if declined.
  // The operand stack there is empty.
  virtual const void* loop_entry(Method& method, int bci) = 0;

  // For when a watched Assumption has failed. Afterwards no running code relies on it for a new object.
  virtual void wake_guards() = 0;

  // Forgets the methods that wait for the optimiser, and waits for the one that it is working on. Until then
  // they keep their classes alive. It may come to a safepoint.
  virtual void drop_queued_work(Thread& thread, CallerHolds holds) = 0;
  // For when the VM is destroyed: the optimiser takes no more work, and its thread ends.
  virtual void shut_down() = 0;

  // Calls `method.entry`. `Thread::compiled_exit` must be null: the top frame is interpreted, or a boundary.
  virtual Result<Slot> run(Thread& thread, Method& method, const Slot* arguments) = 0;
  // Runs the top frame's activation to its end, its handlers and its unlocking included. The caller has set
  // the frame's `position` to null, and afterwards only pops it, unless the interpreter has taken it back.
  virtual Result<Slot> run_loop(Thread& thread, const void* entry, Frame& frame) = 0;

  // The innermost position that a return address stands for; null if it is not in a compiled method, which
  // ends a chain of MachineFrames.
  virtual const CodePosition* position_at(const void* return_address) const = 0;
  // The methods that are inlined anywhere in the code at that address.
  virtual std::span<Method* const> inlined_at(const void* return_address) const = 0;
  // Makes the compiled caller of this frame go on in the interpreter. Its thread is stopped, or is the
  // present one. That works at a call, a poll and a lock, but not in the runtime's other slow paths.
  [[nodiscard]] virtual bool deoptimize_caller(const MachineFrame& callee) = 0;
  virtual bool is_caller_opaque(const MachineFrame& callee) const = 0;  // it is in one of those slow paths
  // A local of one of that frame's methods, where it could be deoptimised and the local is live.
  virtual std::optional<Slot> local_in_caller(const MachineFrame& callee, const CodePosition& position,
                                              int local) const = 0;

  // --- See outdated_code.h ---
  virtual void outdate_all_code() = 0;    // with what is being compiled
  virtual bool drop_outdated_code() = 0;  // says whether it has found any
  virtual bool is_outdated(const void* return_address) const = 0;
  // Adds the code and the live references of all compiled frames in the chain that starts at `exit`.
  virtual void add_roots(const MachineFrame& exit, RootSet& roots) const = 0;

 protected:
  ~Compiler() = default;
};

// The launcher sets these before the VM starts. There is no compiler under -Xint.
struct Tiers {
  Interpreter* interpreter = nullptr;
  Compiler* compiler = nullptr;
};
inline Tiers tiers;

}  // namespace tamp
