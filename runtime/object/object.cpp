// Identity hashes come from a counter, through a permutation of the 28-bit numbers. So none repeats before
// all have been used, and a program that hashes in one thread gets the same ones in every run.
#include "runtime/object/object.h"

namespace tamp {
namespace {

// Each thread counts through a batch of its own.
uint32_t next_number() {
  constexpr uint32_t kBatch = 1024;
  static std::atomic<uint32_t> next_batch = 0;
  thread_local uint32_t next = 0;
  if (next % kBatch == 0) next = next_batch.fetch_add(kBatch, std::memory_order_relaxed);
  return next++;
}

// Multiplying by an odd number, and folding the high half into the low, can both be undone.
uint32_t scramble(uint32_t number) {
  for (const uint32_t factor : {0x9e3779b1U, 0x85ebca6bU}) {
    number = number * factor & lock_word::kHash;
    number ^= number >> 14;
  }
  return number;
}

}  // namespace

uint32_t Object::assign_identity_hash() {
  uint32_t hash = 0;
  while (hash == 0) hash = scramble(next_number());
  for (uint32_t word = lock; (word & lock_word::kHash) == 0;) {
    if (lock.compare_exchange_weak(word, word | hash)) break;
  }
  return lock & lock_word::kHash;
}

}  // namespace tamp
