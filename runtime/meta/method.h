// A method of a loaded class, and its state in each tier.
#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <string>

#include "runtime/base/result.h"
#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/attribute_table.h"
#include "runtime/classfile/bytecode.h"
#include "runtime/classfile/symbol.h"
#include "runtime/meta/assumption.h"
#include "runtime/meta/intrinsic.h"
#include "runtime/object/slot.h"

namespace tamp {

class ConstantPool;
class MetadataArena;
struct Class;
struct Method;
struct MethodCode;
struct MethodProfile;
struct Thread;
struct TranslatedCode;  // interp/
struct JitRecord;       // jit/
struct JniBinding;      // runtime/jni

// The body of a native method. It runs on top of a boundary frame, and holds the lock if it is synchronized.
using NativeFunction = Result<Slot> (*)(Thread& thread, Method& method, Slot* arguments);

// A fast C++ stand-in for a library method, which both tiers try first. It gets no frame, so it cannot throw,
// allocate, block or call Java. It may decline, before it has changed anything: the real method then runs.
// A receiver is not null.
struct ShortcutResult {  // not a std::optional, which GCC returns through memory with a stall
  Slot value;
  bool is_done;
};
using Shortcut = ShortcutResult (*)(const Slot* arguments);

// Where a method that a redefinition has made comes from. See runtime/vm/linking/redefinition/redefinition.h.
struct Revision {
  Class& version;
  Method& original;
  int edition;  // it changes only when the bytecode does
};

struct Method {
  // Where compiled code calls this method: its own compiled code, or a stub that leads to `forward_call`.
  std::atomic<const void*> entry = uncompiled_entry;
  std::atomic<TranslatedCode*> translated = nullptr;
  // Interpreted calls left before the interpreter takes its slow call path. Whoever needs that path taken,
  // such as the JIT after installing code, stores 0. Updates may be lost.
  int32_t countdown = 0;

  uint16_t max_locals = 0;
  uint16_t max_stack = 0;
  uint16_t argument_slots = 0;  // with the receiver
  AccessFlags flags;
  Type return_type = Type::Void;
  Intrinsic intrinsic = Intrinsic::None;
  Assumption no_override;  // that no class selects another method in this one's place

  // From the JDK's own annotations, which count only in trusted classes.
  bool is_hidden : 1 = false;  // left out of stack traces
  bool is_caller_sensitive : 1 = false;
  bool is_lambda_form : 1 = false;
  bool force_inline : 1 = false;
  bool dont_inline : 1 = false;
  bool may_use_reserved_stack : 1 = false;
  bool ends_reserved_stack : 1 = false;     // what it calls may not, whoever has called it
  bool changes_current_thread : 1 = false;  // and so is not inlined either
  // A synthetic native method that fills a table slot where selection fails, and throws the error.
  bool is_selection_failure : 1 = false;
  bool is_signature_polymorphic : 1 = false;  // JVMS 2.9.3
  bool has_body_of_vm : 1 = false;            // it has bytecode in its class file, but is native here
  bool is_finalizing : 1 = false;  // a constructor of objects that have a finalizer; see vm/finalization.h

  // In the vtable or, for a method of an interface, in that interface's block; -1 if never dispatched.
  int32_t table_index = -1;

  Class* holder = nullptr;
  Symbol name;
  Symbol descriptor;
  Bytes code;
  std::span<const ExceptionHandler> handlers;

  std::atomic<NativeFunction> native = nullptr;  // null until the first call links it
  std::atomic<JniBinding*> jni = nullptr;
  Shortcut shortcut = nullptr;
  std::atomic<MethodProfile*> profile = nullptr;
  std::atomic<JitRecord*> jit = nullptr;
  AttributeTable attributes;  // see attributes.h

  // Tables, constant pools and handles only ever name the method that its class was loaded with: the
  // original.
  Method* replacement = nullptr;       // of an original: its form in the newest version of its class
  const Revision* revision = nullptr;  // of any other

  // The JIT sets this once, before the first class is loaded.
  static inline const void* uncompiled_entry = nullptr;

  Method& original() { return revision != nullptr ? revision->original : *this; }
  const Method& original() const { return revision != nullptr ? revision->original : *this; }
  const Method& newest() const { return replacement != nullptr ? *replacement : *this; }
  // What a call to this method runs. A native method that stays native keeps its binding.
  Method& body() {
    return replacement != nullptr && (has_code() || replacement->has_code()) ? *replacement : *this;
  }
  bool is_superseded() const { return &original().newest() != this; }
  int edition() const { return revision != nullptr ? revision->edition : 0; }

  // The version of its class in whose class file this body lies, and what goes with that.
  Class& version() const { return revision != nullptr ? revision->version : *holder; }
  const ConstantPool& constants() const;
  MetadataArena& metadata() const;
  MethodCode code_and_context() const;

  void give_up_bytecode();  // for a body in C++

  bool is_compiled() const { return entry.load(std::memory_order_acquire) != uncompiled_entry; }
  bool has_code() const { return !code.empty(); }
  bool is_constructor() const { return name == "<init>"; }
  bool is_class_initializer() const { return name == "<clinit>"; }
  bool is_virtual() const { return !flags.is_static() && !flags.is_private() && !is_constructor(); }
  bool is_overridable_from(const Class& subclass) const;  // directly (JVMS 5.4.5), were it not final
  int line_at(int bci) const;                             // -1 if unknown
  std::string qualified_name() const;                     // "java.lang.String.charAt(I)C"
  std::string java_signature() const;                     // "char java.lang.String.charAt(int)"
};

}  // namespace tamp
