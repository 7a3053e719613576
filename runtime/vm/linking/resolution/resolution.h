// Resolves symbolic references on first use (JVMS 5.4.3) and selects methods (JVMS 5.4.6).
//
// `resolve_*` may load classes and run Java code, throws the linkage errors of the instruction, and is quick
// once it has succeeded. It initialises no class. `resolved_*`, for the JIT, has no effect and gives what
// `resolve_*` would, or nothing if that would have work to do or would throw.
#pragma once

#include <optional>

#include "runtime/base/result.h"
#include "runtime/classfile/bytecode.h"
#include "runtime/classfile/symbol.h"
#include "runtime/object/slot.h"

namespace tamp {

struct Class;
struct Field;
struct Method;
struct Thread;

// Where an index is given, `from` is the version of a class whose constant pool is meant.
Result<Class*> resolve_class(Thread& thread, Class& from, int index);
Class* resolved_class(const Class& from, int index);

// For getfield, putfield, getstatic and putstatic.
Result<Field*> resolve_field(Thread& thread, Method& from, const Bytecode& access);
Field* resolved_field(const Method& from, const Bytecode& access);

// For ldc and bootstrap arguments. The class keeps a resolved object alive.
Result<Slot> resolve_constant(Thread& thread, Class& from, int index);
std::optional<Slot> resolved_constant(const Class& from, int index);

enum class Dispatch : uint8_t {
  Direct,     // `method` itself
  Virtual,    // vtable[method->table_index]
  Interface,  // vtable[find_interface(*method->holder)->first_method + method->table_index]
};

// What a call instruction is linked to. Unless it is invokestatic or invokedynamic, a null receiver throws.
struct CallTarget {
  Method* method = nullptr;
  Dispatch dispatch = Dispatch::Direct;
  // The receiver must implement the interface that invokeinterface names, or the one in which invokespecial
  // stands: the verifier takes any object for an interface.
  Class* required_interface = nullptr;
  bool is_special = false;
  // For invokedynamic and signature-polymorphic calls `method` is a static adapter, and this is its extra
  // last argument, or null if it takes none. The calling class keeps it alive.
  Object* appendix = nullptr;
};

// For all five invoke instructions.
Result<CallTarget> resolve_call(Thread& thread, Method& from, const Bytecode& call);
std::optional<CallTarget> resolved_call(const Method& from, const Bytecode& call);

// The same resolution for a reference that is in no constant pool, as method handles need it.
struct MemberReference {
  Class* named_class;
  Symbol name;
  Symbol descriptor;
  Class* accessor = nullptr;  // null skips the access checks and the loader constraints
  bool checks_access = true;
  bool constrains_loaders = true;
};
// `op` is the instruction to behave like. A write to a final field is not refused.
Result<Field*> resolve_field(Thread& thread, const MemberReference& reference, Op op);
// For a signature-polymorphic method it finds the primitive, or else the declared native method.
Result<CallTarget> resolve_call(Thread& thread, const MemberReference& reference, Op op);
// How invokevirtual or invokeinterface reaches `method`, whose class is linked.
CallTarget virtual_call_to(Method& method);

// The method that runs for a receiver of this class. Where the class lacks the interface, the first throws
// IncompatibleClassChangeError, or IllegalAccessError for invokespecial, and the second gives null.
Result<Method*> select_method(Thread& thread, const CallTarget& target, const Class& receiver);
Method* selected_method(const CallTarget& target, const Class& receiver);

}  // namespace tamp
