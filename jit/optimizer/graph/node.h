// One operation in the optimiser's graph, which is in static single assignment form: a node is also the value
// that it computes.
//
// Invariant: a node's `facts` hold wherever its inputs do, so moving a node never makes them false.
#pragma once

#include <span>

#include "jit/code/compiled_code.h"
#include "jit/optimizer/graph/facts.h"
#include "jit/optimizer/graph/opcodes.h"
#include "jit/optimizer/graph/vector_type.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {
struct Assumption;
struct InlineCache;
}  // namespace tamp

namespace tamp::jit {
struct Stub;
}

namespace tamp::jit::optimizer {

struct Block;
struct Node;

enum class Relation : uint8_t {
  Equal,
  Less,
  LessOrEqual,  // only for floating point, where it is not the negation of a Less. NaN fails all three
  Below,        // as unsigned numbers
  NoCommonBits,
  // These are about the left operand and the node's `klass()`.
  HasClass,  // exactly; the object is not null
  IsNullOrHasClass,
  IsInstance,
  IsNullOrInstance,
  HasNoSubclass,    // it is an instance of that class, which has none yet
  CanStore,         // the array on the left accepts the element on the right
  IsNotOverridden,  // for the receiver on the left, the node's `method()` is the one that runs
};

struct Test {
  Relation relation = Relation::Equal;
  bool is_negated = false;

  Test operator!() const { return {relation, !is_negated}; }
  bool operator==(const Test&) const = default;
};

inline constexpr Test kEqual{Relation::Equal}, kNotEqual{Relation::Equal, true};
inline constexpr Test kLess{Relation::Less}, kNotLess{Relation::Less, true}, kBelow{Relation::Below};

// The parts of an object whose size is known: an instance, a short array, or a box.
struct Layout {
  struct Member {
    Type type;
    uint32_t offset;
    const Field* field;  // null for an element
  };

  Class* type;
  std::span<const Member> members;
  // A box whose value is among these is not allocated, so it may be the same object as any other box.
  Array* cached_boxes = nullptr;
  int lowest_cached = 0;
  // The one member of an object of the Vector API is such a vector. It stands for the content of an array of
  // this class, to which the member's field will refer.
  VectorType vector;
  Class* payload_class = nullptr;

  bool is_box() const { return cached_boxes != nullptr; }
  bool holds_vector() const { return payload_class != nullptr; }
  int index_of(const Field& field) const;  // -1 if it has no such member
};

// What the interpreter needs to take over: the live slots of a method and of all those inlined around it.
struct FrameState {
  // One that escape analysis has left unallocated. An Unallocated node names it.
  struct Object {
    const Layout* layout;
    int first_value;
    int locks;
  };

  const Position* position;
  int slot_count;
  std::span<const uint16_t> slots;  // the live ones
  std::span<Node*> values;          // one for each of those, and then the members of each object
  std::span<const Object> objects;
  std::span<jint> addends;  // after lowering there may be one for each value, for the exit to add
};

struct Callee {
  enum class Through : uint8_t { Entry, Shortcut, Table, Cache, Handle, Member, Selection, Downcall };

  Through through;
  // For Handle, Member and Selection it is a method handle primitive. For Selection the receiver's class
  // selects the method.
  CallTarget target;
  const InlineCache* cache = nullptr;
  // Of a Downcall: the register for each input, and the stub that calls.
  std::span<const Reg> registers;
  const Stub* stub = nullptr;
};

// What CallRuntime calls. Those that are named after an exception always throw it.
enum class Service : uint8_t {
  NewObject,      // class
  NewMultiArray,  // class, lengths
  Copy,           // object
  NullPointer,
  DivisionByZero,
  IndexOutOfBounds,   // array, index
  ClassCast,          // object, class
  ArrayStore,         // element
  NegativeArraySize,  // class, length
};

struct Case {
  jint key;
  int successor;
};

struct Node {
  Opcode op;
  Kind kind = Kind::Void;
  Type type = Type::Void;
  VectorType vector;
  Test test;
  ExitReason reason = ExitReason::Unreached;
  bool is_overdue = false;  // a New that escape analysis has put off, and that therefore cannot fail
  bool state_is_past_failure = false;  // of a guard that was a branch: it may not leave unless it has failed
  bool state_is_in_call =
      false;  // of a Call: the interpreter can go on from there when the callee has returned
  bool throws_to_caller = false;  // although it has a state
  uint8_t misses_in_100 = 0;      // of a Branch: how often the processor is likely to mispredict it
  // Lowering sets these four.
  bool is_fused = false;  // a load or a comparison of lanes that is in no block, but part of its user's code
  bool needs_barrier = true;  // of a store
  bool has_non_null_operand = false;
  bool stands_for_null_check = false;  // a fault at its first access leads to its state
  int id = 0;
  Block* block = nullptr;
  std::span<Node*> inputs;
  uint64_t bits = 0;
  // Where a guard or Deoptimize goes on. A node that can throw and has one throws in the interpreter.
  FrameState* state = nullptr;
  const Position* position = nullptr;
  Facts facts;
  // Passes keep no lists of uses. They set this, and each use finds it when it is next looked at.
  Node* replacement = nullptr;

  Nature nature() const { return kNatures[static_cast<int>(op)]; }
  bool is(Opcode other) const { return op == other; }
  bool is_constant() const { return is(Opcode::Constant); }
  bool is_zero() const { return is_constant() && bits == 0; }
  bool is_floating() const { return kind == Kind::Float || kind == Kind::Double; }
  bool is_vector() const { return kind == Kind::Vector; }
  bool needs_xmm() const { return is_floating() || is_vector(); }
  bool is_integer() const { return kind == Kind::Int || kind == Kind::Long; }
  bool is_proof() const { return is(Opcode::Guard) || is(Opcode::Proof) || is(Opcode::Anchor); }
  bool has_test() const { return is(Opcode::Guard) || is(Opcode::Branch) || is(Opcode::Select); }
  // For a test that can fail only when a class is linked; otherwise null.
  Assumption* assumption() const;
  // Whether it is an object that did not exist before.
  bool is_fresh() const {
    return (is(Opcode::New) && !layout().is_box()) || is(Opcode::NewArray) || is(Opcode::CloneArray);
  }

  Node* left() const { return inputs[0]; }
  Node* right() const { return inputs[1]; }

  int64_t integer() const { return kind == Kind::Int ? static_cast<jint>(bits) : static_cast<jlong>(bits); }
  tamp::Object& object() const { return detail<tamp::Object>(); }
  const Field& field() const { return detail<Field>(); }
  Class& klass() const { return detail<Class>(); }
  Method& method() const { return detail<Method>(); }
  const Layout& layout() const { return detail<Layout>(); }
  const Callee& callee() const { return detail<Callee>(); }
  Opcode operation() const { return static_cast<Opcode>(bits); }
  std::span<const uint8_t> lane_constants() const {
    return {&detail<uint8_t>(), static_cast<size_t>(vector.bytes())};
  }
  Service service() const { return static_cast<Service>(bits); }
  std::span<const Case> cases() const { return detail<std::span<const Case>>(); }

  // With those of a fused node in its place.
  template <typename Visit>
  void for_each_input(Visit visit) {
    for (Node*& input : inputs) {
      for (Node*& part : input->is_fused ? input->inputs : std::span(&input, 1)) visit(part);
    }
  }

  // Its inputs, and then the values of its state.
  template <typename Visit>
  void for_each_use(Visit visit) {
    for_each_input(visit);
    if (state == nullptr) return;
    for (Node*& value : state->values) visit(value);
  }

 private:
  template <typename T>
  T& detail() const {
    return *reinterpret_cast<T*>(bits);
  }
};

inline uint64_t bits_of(const void* detail) { return reinterpret_cast<uintptr_t>(detail); }

inline Node* current(Node* node) {
  while (node->replacement != nullptr) node = node->replacement;
  return node;
}

inline void update_uses(Node& node) {
  node.for_each_use([](Node*& used) { used = current(used); });
}

// The value itself, whatever has been learnt about it on the way.
inline Node* unrefined(Node* node) {
  for (node = current(node); node->is(Opcode::Refine);) node = current(node->left());
  return node;
}

// A value as `base + offset`, in arithmetic that wraps round. The base of a constant is null.
struct Sum {
  Node* base;
  int64_t offset;

  static Sum of(Node* value) {
    if (value->is_constant()) return {nullptr, value->integer()};
    if (value->is(Opcode::Add) && value->right()->is_constant())
      return {current(value->left()), value->right()->integer()};
    return {value, 0};
  }
  bool operator==(const Sum&) const = default;
};

}  // namespace tamp::jit::optimizer
