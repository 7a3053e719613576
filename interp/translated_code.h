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
struct Landing;
}  // namespace interp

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
  // From the Frame to the end of its operand stack. Once the method has a replacement, this is more than any
  // stack has, which sends each call that has cached this code down its slow path.
  ptrdiff_t bytes_above;
  std::atomic<interp::Call*> folded_calls;       // see `Call::older_folded`
  std::atomic<const interp::Landing*> landings;  // see rebuilding.cpp
  std::atomic<const Entries*> newest_entries;
  const interp::KnownReferences* known_references;  // see frame_roots.cpp

  // The method's first instruction follows this structure.
  interp::Instruction* start() { return reinterpret_cast<interp::Instruction*>(this + 1); }

  void turn_calls_away() { bytes_above = PTRDIFF_MAX / 2; }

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
