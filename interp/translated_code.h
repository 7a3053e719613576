// A method's instructions, and the places where control can enter them.
//
// The first call translates what ordinary flow reaches from the method's start. Exception handlers, the
// places that `ret` returns to and those where compiled code gives up are translated when control gets there.
// Invariant: at an entry every operand is in its own slot, and the accumulators hold nothing.
#pragma once

#include <atomic>
#include <span>

#include "interp/instruction.h"
#include "runtime/meta/method.h"

namespace tamp {

namespace interp {
struct KnownReferences;
}

struct TranslatedCode {
  struct Entry {
    uint32_t bci;
    interp::Low<interp::Instruction> instruction;
  };
  // Those that one translation added.
  struct Entries {
    std::span<Entry> entries;
    const Entries* older;
  };

  Method* method;
  int32_t bytes_above;  // from the Frame to the end of its operand stack
  std::atomic<const Entries*> newest_entries;
  const interp::KnownReferences* known_references;  // see frame_roots.cpp

  // The method's first instruction follows this structure.
  interp::Instruction* start() { return reinterpret_cast<interp::Instruction*>(this + 1); }

  // Both translate on first use. They run no Java code and allocate no object.
  static TranslatedCode& of(Method& method) {
    TranslatedCode* code = method.translated.load(std::memory_order_acquire);
    return code ? *code : create(method);
  }
  // `depth` is that of the operand stack there.
  interp::Instruction* entry_at(int bci, int depth);

 private:
  static TranslatedCode& create(Method& method);
  void add(std::span<Entry> entries);
};

}  // namespace tamp
