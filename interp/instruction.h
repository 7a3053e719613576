// The interpreter's instructions: what a method's bytecode becomes on its first call.
//
// An instruction is the address of its handler, followed by operands that name frame slots or are constants.
// Invariant: between safepoints an instruction changes at most once, when it is linked. Its other fields are
// written first and its handler last, so a thread that runs it meanwhile sees one form or the other.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/meta/frame.h"

namespace tamp {
struct BranchProfile;
struct Class;
struct InlineCache;
struct MethodProfile;
struct Thread;
struct TranslatedCode;
}  // namespace tamp

namespace tamp::interp {

// A pointer to metadata, which lies below 2 GB.
template <typename T>
class Low {
 public:
  constexpr Low() = default;
  Low(T* pointer) : address_(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer))) {}

  T* get() const { return reinterpret_cast<T*>(uintptr_t{address_}); }
  T* operator->() const { return get(); }
  T& operator*() const { return *get(); }
  uint32_t address() const { return address_; }

 private:
  uint32_t address_ = 0;
};

// Where a slot lies, in bytes from the Frame: locals below it, operands above.
using SlotOffset = int32_t;
inline constexpr SlotOffset kSlotBytes = sizeof(Slot);
constexpr SlotOffset operand_offset(int depth) { return SlotOffset{sizeof(Frame)} + depth * kSlotBytes; }

inline Slot* slot_at(Frame& frame, SlotOffset offset) {
  return reinterpret_cast<Slot*>(reinterpret_cast<char*>(&frame) + offset);
}

// How a handler finds an input. Each handler is built for one choice, so none is made while it runs.
enum class Source : uint8_t {
  Slot,         // the input is a SlotOffset
  Accumulator,  // likewise, but that slot's value is still in a register
  Constant,     // an int's or float's bits, the address of a long or double, or nothing for null
  Length,       // the SlotOffset of an array whose length is wanted
};
using Input = int32_t;

struct Instruction;
// The arguments are the interpreter's registers: see Machine. It returns only when a boundary frame is
// reached.
using Outcome = uint64_t;
using Handler = Outcome (*)(Instruction* ip, Frame* frame, uint64_t word, Thread* thread, double real);

struct Instruction {
  // Wherever a safepoint can come, the operands from this position up are in their own slots.
  static constexpr int kTrackedOperands = 8;

  Handler handler = nullptr;
  uint16_t bci = 0;
  uint8_t unsettled_operands = 0;  // a bit for each one that is elsewhere, so that its own slot means nothing
  // For an instruction whose handler is chosen when it is linked.
  Source first_source : 4 = Source::Slot;
  Source second_source : 4 = Source::Slot;

  void quicken(Handler linked) { std::atomic_ref(handler).store(linked, std::memory_order_release); }
};

// --- Values ---

// It writes its result to a slot, and leaves it in an accumulator too.
struct Producer : Instruction {
  SlotOffset result = 0;
};

struct Consumer : Instruction {
  Input input;
};

struct Unary : Producer {
  Input input;
};

struct Binary : Producer {  // also array loads: array, index
  Input lhs, rhs;
};

struct SetSlot : Instruction {
  SlotOffset to;
  Slot value;
};

struct Copy {
  SlotOffset from, to;
};
inline constexpr int kMaxCopies = 3;

// All are read before any is written.
template <int kCount>
struct Copies : Instruction {
  Copy copies[kCount];
};

struct LoadConstant : Producer {
  Slot value;
};

// --- Objects ---

struct GetField : Producer {
  Input object;
  uint32_t offset;
};

struct PutField : Instruction {
  Input object, value;
  uint32_t offset;
};

struct GetStatic : Producer {
  Object* mirror;
  uint32_t offset;
};

struct PutStatic : Instruction {
  Input value;
  Object* mirror;
  uint32_t offset;
};

struct ArrayStore : Instruction {
  Input array, index, value;
};

// checkcast and instanceof take an object; newarray and anewarray take a length; `new` takes nothing.
struct WithClass : Unary {
  Low<Class> type;
};

// --- Control ---

// In the order of ifeq to ifle, where each is next to its opposite.
enum class Condition : uint8_t { Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual };
constexpr Condition opposite(Condition condition) {
  return static_cast<Condition>(static_cast<int>(condition) ^ 1);
}

template <typename T>
constexpr bool holds(Condition condition, T lhs, T rhs) {
  switch (condition) {
    case Condition::Equal: return lhs == rhs;
    case Condition::NotEqual: return lhs != rhs;
    case Condition::Less: return lhs < rhs;
    case Condition::GreaterOrEqual: return lhs >= rhs;
    case Condition::Greater: return lhs > rhs;
    case Condition::LessOrEqual: return lhs <= rhs;
  }
  return false;
}

struct Goto : Instruction {
  Low<Instruction> target;
};

struct Branch : Goto {
  Input lhs, rhs;
};

struct ProfiledBranch : Branch {
  Low<BranchProfile> profile;
};

struct IncrementAndBranch : Branch {  // `lhs` is the local
  jint increment;
};

struct Switch : Consumer {
  struct Case {
    jint key;
    Low<Instruction> target;
    int32_t bci;
  };
  uint32_t size;
  Case otherwise;

  Case* cases() { return reinterpret_cast<Case*>(this + 1); }  // by key
};

struct ReturnFromSubroutine : Consumer {
  int32_t depth;
};

// --- Calls ---

struct CallLink;

// Its arguments are the callee's first locals. A return finds `result`, and the instruction to go on with,
// through the caller's `Frame::position`.
struct Call : Producer {
  constexpr Call() : code() {}

  SlotOffset arguments = 0;
  SlotOffset receiver = 0;       // where it is before the copies
  Copy copies[kMaxCopies] = {};  // put the last operands in their places
  uint8_t copy_count = 0;
  uint8_t result_slots = 0;
  bool is_claimed = false;  // by the thread that fills in the rest

  // The inline cache: the callee for the first receiver, and how to call it.
  Low<Class> receiver_class;
  Low<Method> callee;
  union {
    Low<TranslatedCode> code;
    Low<Call> older_folded;  // chains the calls of a method that do their callee's work themselves
  };
  int32_t offset = 0;  // of the callee's Frame from the caller's, or of the field that an accessor uses
  Low<CallLink> link;
};

// --- Debugging ---

struct Hook : Instruction {
  int32_t depth;  // of the operand stack
};

// --- Profiling ---

struct RecordClass : Consumer {
  Low<InlineCache> cache;
};

struct CountIteration : Instruction {
  bool has_operands;
  Low<MethodProfile> profile;
};

static_assert(sizeof(Consumer) == 16 && sizeof(Binary) == 24 && sizeof(Branch) == 24 && sizeof(Call) == 72);

}  // namespace tamp::interp
