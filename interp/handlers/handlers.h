// Chooses the handler for an instruction. Each comment names the format that the handler expects.
// An input that is not listed with a Source is read from its slot.
#pragma once

#include "interp/instruction.h"
#include "runtime/classfile/opcodes.h"

namespace tamp {
struct Field;
}

namespace tamp::interp {

// --- values.cpp ---

Handler set_slot_handler(bool zeroes_next);  // SetSlot
Handler copies_handler(int count);           // Copies
Handler shuffle_handler(Op op);              // Consumer: the deepest operand of a dup_x or swap
Handler load_constant_handler(Kind kind);    // LoadConstant
Handler unlinked_constant_handler();
Handler unary_handler(Op op, Source input);             // Unary; no constant
Handler binary_handler(Op op, Source lhs, Source rhs);  // Binary; only `rhs` may be constant

// --- control.cpp ---

struct Comparison {
  Kind kind;  // not Float
  Condition condition;
  bool holds_if_unordered = false;
};

Handler goto_handler();                                                 // Goto
Handler branch_handler(Comparison comparison, Source lhs, Source rhs);  // Branch
Handler profiled_branch_handler(Comparison comparison, Source rhs);     // ProfiledBranch
Handler increment_and_branch_handler(Condition condition, Source rhs);  // IncrementAndBranch
Handler switch_handler(bool is_dense, Source key, bool is_profiled);    // Switch
Handler return_from_subroutine_handler();                               // ReturnFromSubroutine
Handler count_iteration_handler();                                      // CountIteration
Handler trace_entry_handler();                                          // Hook
Handler trace_bytecode_handler();                                       // Hook
Handler debug_entry_handler();                                          // Hook
Handler debug_bytecode_handler();                                       // Hook
Handler throw_handler();                                                // Consumer

// --- fields.cpp ---

Handler unlinked_field_handler(Op op);
Handler get_field_handler(Type type, Source object);                         // GetField
Handler put_field_handler(const Field& field, Source object, Source value);  // PutField
Handler get_static_handler(Type type);                                       // GetStatic
Handler put_static_handler(const Field& field, Source value);                // PutStatic

// --- arrays.cpp ---

Handler array_length_handler(Source array);                          // Unary
Handler array_load_handler(Type type, Source array, Source index);   // Binary
Handler array_store_handler(Type type, Source index, Source value);  // ArrayStore
Handler new_array_handler();                                         // WithClass
Handler unlinked_new_array_handler();
Handler multi_array_handler();  // WithClass: the slot of the first length

// --- objects.cpp ---

// How a class is told from those that are not its subtypes: see Class::is_subtype_of.
enum class TypeTest : uint8_t { Display, Interface, General };

Handler new_handler(bool allocates_plainly);  // WithClass
Handler unlinked_new_handler();
Handler type_test_handler(Op op, TypeTest test, Source object);  // WithClass
Handler unlinked_type_test_handler();
Handler record_class_handler();  // RecordClass
Handler monitor_handler(Op op);  // Consumer
Handler lock_method_handler();   // Instruction
Handler unlock_method_handler();

// --- calls.cpp ---

// What a linked call does first.
enum class Prelude : uint8_t {
  None,
  Append,      // passes the call site's appendix
  CheckNull,   // the callee is the same for all receivers
  CheckClass,  // the cached callee is for one class of receiver
  RecordAndCheckNull,
  RecordAndCheckClass,
};

// How it then runs the cached callee.
enum class Action : uint8_t {
  General,
  Enter,
  CountAndEnter,
  Shortcut,
  Nothing,
  // The bodies of accessors, which need a receiver.
  GetBoolean,
  GetInt,
  GetReference,
  GetWide,
  SetBoolean,
  SetInt,
  SetReference,
  SetWide,
};

Handler unlinked_call_handler();  // Call
Handler call_handler(Prelude prelude, Action action, int copy_count);
Handler return_handler(Type type, Source value);  // Consumer

}  // namespace tamp::interp
