// What handlers are made of. A handler does its instruction's work and then tail-calls the next one's, so the
// interpreter's state never leaves the argument registers and each handler has a jump of its own to predict.
//
// Invariant: the machine stack does not grow. GCC turns a call into a jump only if no local's address has
// escaped, so handlers pass Machine by value to functions that are always inlined, and leave all other work
// to functions in other files.
#pragma once

#include <bit>
#include <type_traits>
#include <utility>

#include "interp/frames.h"
#include "interp/handlers/handlers.h"
#include "interp/instruction.h"
#include "runtime/base/arithmetic.h"
#include "runtime/base/check.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/execution/exceptions.h"

#define INLINE [[gnu::always_inline]] inline

namespace tamp::interp {

// How a Java type lies in an object.
template <Type kType>
constexpr auto stored_zero() {
  if constexpr (kType == Type::Boolean) return jboolean{};
  if constexpr (kType == Type::Byte) return jbyte{};
  if constexpr (kType == Type::Char) return jchar{};
  if constexpr (kType == Type::Short) return jshort{};
  if constexpr (kType == Type::Int) return jint{};
  if constexpr (kType == Type::Long) return jlong{};
  if constexpr (kType == Type::Float) return jfloat{};
  if constexpr (kType == Type::Double) return jdouble{};
  if constexpr (kType == Type::Reference) return static_cast<Object*>(nullptr);
}
template <Type kType>
using Stored = decltype(stored_zero<kType>());
// How it lies in a slot.
template <Type kType>
using Stacked = std::conditional_t<kind_of(kType) == Kind::Int, jint, Stored<kType>>;

template <Type kType>
INLINE Stored<kType> narrowed(Stacked<kType> value) {
  if constexpr (kind_of(kType) == Kind::Int) return static_cast<Stored<kType>>(java::narrow(value, kType));
  return value;
}

template <Type kType>
INLINE Stacked<kType> load_from(Object& holder, size_t offset) {
  if constexpr (kType == Type::Reference)
    return HeapRef(holder, offset).load();
  else
    return holder.at<Stored<kType>>(offset);
}

// For a reference, the caller has found that the write barrier has nothing to do.
template <Type kType, bool kIsVolatile = false>
INLINE void store_in(Object& holder, size_t offset, Stacked<kType> value) {
  constexpr auto kOrder = kIsVolatile ? std::memory_order_seq_cst : std::memory_order_release;
  if constexpr (kType == Type::Reference)
    HeapRef(holder, offset).store_without_barrier(value, kOrder);
  else if constexpr (kIsVolatile)
    std::atomic_ref(holder.at<Stored<kType>>(offset)).store(narrowed<kType>(value));
  else
    holder.at<Stored<kType>>(offset) = narrowed<kType>(value);
}

// If so, a handler diverts the store to a slower body, and itself saves no registers.
template <Type kType>
INLINE bool needs_write_barrier(const Object& holder) {
  return kType == Type::Reference && holder.has_flag(lock_word::kWatched);
}

template <typename T>
inline constexpr bool kIsWide = std::is_same_v<T, jlong> || std::is_same_v<T, jdouble>;

template <auto kBody>
Outcome handler(Instruction* ip, Frame* frame, uint64_t word, Thread* thread, double real);
template <auto kThrow, typename... Details>
Outcome failed_check(Instruction* ip, Frame* frame, Thread* thread, Details... details);
Outcome poll_and_jump(Instruction* ip, Frame* frame, Instruction* target, Thread* thread);
Outcome unwind_and_continue(Thread* thread);

struct Machine {
  Instruction* ip;
  Frame* frame;
  // The accumulators: the latest double that was produced is in `real`, the latest other value in `word`.
  // Reading them spares an instruction the wait for its input to pass through memory. Only calls, jumps and
  // instructions that say so lose the one that they do not produce.
  uint64_t word;
  Thread* thread;
  double real;

  INLINE Slot& slot(SlotOffset offset) const { return *slot_at(*frame, offset); }

  template <typename T, Source kSource = Source::Slot>
  INLINE T read(Input input) const {
    if constexpr (kSource == Source::Length) {
      return read<Array*>(input)->length;
    } else if constexpr (kSource == Source::Slot) {
      return *reinterpret_cast<T*>(&slot(input));
    } else if constexpr (kSource == Source::Accumulator) {
      if constexpr (std::is_same_v<T, jdouble>) return real;
      return Slot{word}.as<T>();
    } else if constexpr (std::is_pointer_v<T>) {
      return nullptr;
    } else if constexpr (kIsWide<T>) {
      return *reinterpret_cast<T*>(uintptr_t{static_cast<uint32_t>(input)});
    } else {
      return std::bit_cast<T>(input);
    }
  }

  template <typename T>
  INLINE void write_result(SlotOffset result, T value) {
    slot(result) = Slot::of(value);
    if constexpr (std::is_same_v<T, jdouble>)
      real = value;
    else
      word = Slot::of(value).bits;
  }

  template <int kCount>
  INLINE void copy(const Copy* copies) const {
    if constexpr (kCount > 0) {
      const Slot value = slot(copies->from);
      copy<kCount - 1>(copies + 1);
      slot(copies->to) = value;
    }
  }

  // Before anything that may walk the stack.
  INLINE Thread& leave() const {
    frame->position = ip;
    return *thread;
  }

  // --- A handler ends by returning one of these ---

  INLINE Outcome run(Handler chosen) const { return chosen(ip, frame, word, thread, real); }

  INLINE Outcome go_to(Instruction* next) {
    ip = next;
    return run(next->handler);
  }

  template <typename Format>
  INLINE Outcome next(Format& current) {
    return go_to(&current + 1);
  }

  template <typename Format, typename T>
  INLINE Outcome produce(Format& current, T value) {
    write_result(current.result, value);
    return next(current);
  }

  // Every loop has a jump, so this is where a thread that makes no calls is stopped.
  INLINE Outcome jump(Low<Instruction> target) {
    if (!slots_reach(*thread, frame)) [[unlikely]]
      return poll_and_jump(ip, frame, target.get(), thread);
    return go_to(target.get());
  }

  INLINE Outcome continue_with(Continuation continuation) {
    frame = thread->top_frame;
    word = continuation.value.bits;
    real = continuation.value.as<jdouble>();
    return go_to(continuation.ip);
  }

  // Hands the instruction to a slower body, so that the fast one saves no registers.
  template <auto kBody>
  INLINE Outcome divert() const {
    return run(handler<kBody>);
  }

  // `kThrow` takes the thread and the details, and raises the exception.
  template <auto kThrow, typename... Details>
  INLINE Outcome fail(Details... details) const {
    return failed_check<kThrow>(ip, frame, thread, details...);
  }

  // An exception is pending.
  INLINE Outcome unwind() const { return unwind_and_continue(thread); }
};

// Becomes the format that a body asks for.
struct AnyFormat {
  Instruction* instruction;

  template <typename Format>
  INLINE operator Format&() const {
    return static_cast<Format&>(*instruction);
  }
};

// Makes a handler from a body: Outcome body(Machine, Format&).
template <auto kBody>
[[gnu::noinline]] Outcome handler(Instruction* ip, Frame* frame, uint64_t word, Thread* thread, double real) {
  return kBody(Machine{ip, frame, word, thread, real}, AnyFormat{ip});
}

template <auto kThrow, typename... Details>
[[gnu::noinline]] Outcome failed_check(Instruction* ip, Frame* frame, Thread* thread, Details... details) {
  Machine m = {ip, frame, 0, thread, 0};
  (void)kThrow(m.leave(), details...);
  return m.continue_with(unwind_from_check(*thread));
}

// The body of an instruction that is not linked yet. `kLink` is one of linking.h.
template <typename Format, Result<Handler> (*kLink)(Thread&, Format&)>
INLINE Outcome unlinked(Machine m, Format& instruction) {
  const Result<Handler> linked = kLink(m.leave(), instruction);
  return linked.ok() ? m.run(linked.value()) : m.unwind();
}

// --- Choosing among the instances of a template ---

// A value that is known to be one of these constants.
template <auto kFirst, auto... kOthers>
struct OneOf {
  decltype(kFirst) value;
};

template <auto kFirst, size_t... kStep>
OneOf<static_cast<decltype(kFirst)>(static_cast<size_t>(kFirst) + kStep)...> consecutive(
    std::index_sequence<kStep...>);
template <auto kFirst, auto kLast>
using Between = decltype(consecutive<kFirst>(
    std::make_index_sequence<static_cast<size_t>(kLast) - static_cast<size_t>(kFirst) + 1>()));

using Flag = OneOf<false, true>;
using Variable = OneOf<Source::Slot, Source::Accumulator>;
using AnySource = OneOf<Source::Slot, Source::Accumulator, Source::Constant>;

// Moving a float is moving an int.
constexpr Type as_moved(Type type) { return type == Type::Float ? Type::Int : type; }
using MovedType = OneOf<Type::Reference, Type::Int, Type::Boolean, Type::Byte, Type::Long, Type::Char,
                        Type::Double, Type::Short>;

// Calls `make`, a template lambda, with the constants that equal the given values.
template <auto... kChosen, typename Make>
INLINE Handler specialize(Make make) {
  return make.template operator()<kChosen...>();
}

template <auto... kChosen, typename Make, auto... kChoices, typename... Rest>
INLINE Handler specialize(Make make, OneOf<kChoices...> first, Rest... rest) {
  Handler found = nullptr;
  (void)((first.value == kChoices && (found = specialize<kChosen..., kChoices>(make, rest...), true)) || ...);
  return found;
}

}  // namespace tamp::interp
