// What the interpreter learns about a method, for the JIT. Counts are updated without locks and may lose
// updates, but one that has been raised does not read as zero.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "runtime/base/tuning.h"

namespace tamp {

struct Class;
struct Method;

// Stops short of wrapping round to zero.
inline void count_event(uint32_t& counter) { counter += counter < INT32_MAX; }

// One for each conditional branch.
struct BranchProfile {
  uint32_t taken;
  uint32_t not_taken;
  uint64_t history;  // the latest outcomes, a bit each
  uint32_t changes;  // outcomes that differed from the one before
  uint32_t bci;

  void record(bool is_taken) {
    count_event(is_taken ? taken : not_taken);
    changes += (history & 1) ^ is_taken;
    history = 2 * history + is_taken;
  }
  // How often a processor would mispredict it, as a share of its runs.
  float miss_rate() const;
};

// One for each invokevirtual and invokeinterface, shared by both tiers, and one for each checkcast,
// instanceof and aastore, which leave `target` null. Invariant: an entry is filled `target` before
// `receiver`, and emptied only when that class is unloaded, so a reader needs no lock.
struct InlineCache {
  enum class State : uint8_t { Empty, Monomorphic, Polymorphic, Megamorphic };
  struct Entry {
    std::atomic<Class*> receiver;
    Method* target;
    uint32_t hits;
  };
  static constexpr int kEntries = 2;

  Entry entries[kEntries];
  uint32_t misses;  // receivers that found the cache full, and went through the vtable or itable
  uint16_t bci;
  uint8_t evictions;   // of unloaded classes
  bool has_seen_null;  // in a type test

  State state() const;
  // Takes a free entry for `receiver`, or else counts a hit or a miss.
  void record(Class& receiver, Method* target);
  // The same, but it leaves a free entry alone, and then answers false.
  bool try_record(const Class& receiver) {
    for (Entry& entry : entries) {
      const Class* cached = entry.receiver.load(std::memory_order_relaxed);
      if (cached == &receiver) {
        count_event(entry.hits);
        return true;
      }
      if (!cached && evictions < tuning::kMaxCacheEvictions) return false;
    }
    count_event(misses);
    return true;
  }
};

// Rare events at one bytecode.
enum class Note : uint8_t {
  Reached = 1,      // a switch or an exception led here
  Threw = 2,        // the instruction's own check failed: null, bounds, zero divisor, cast, store or size
  GuardFailed = 4,  // compiled code guessed wrong here
  Replaced = 8,     // -Xjit:stress=osr has handed over the loop that starts here
};

struct MethodProfile {
  std::span<BranchProfile> branches;  // by bci
  std::span<InlineCache> caches;      // by bci
  std::span<uint8_t> notes;           // indexed by bci
  // Loop iterations left before the interpreter asks for on-stack replacement. The JIT refills it when it
  // discards code.
  int32_t loop_countdown;
  bool was_interpreted;  // if not, a count of zero means nothing

  // Creates the profile on first use. The method has code.
  static MethodProfile& of(Method& method);
  // A full `loop_countdown`.
  static int32_t loop_period();

  BranchProfile& branch_at(int bci);
  InlineCache& cache_at(int bci);
  void note(int bci, Note event) { notes[bci] |= static_cast<uint8_t>(event); }
  bool has(int bci, Note event) const { return (notes[bci] & static_cast<uint8_t>(event)) != 0; }
};

}  // namespace tamp
