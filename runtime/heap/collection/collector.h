// Picks the collection that makes room, runs it, and counts what is young and what is old.
// The caller holds the HeapLock, and to collect is at a safepoint too.
#pragma once

#include "runtime/heap/collection/heap_policy.h"
#include "runtime/heap/collection/history.h"
#include "runtime/heap/space/space.h"
#include "runtime/heap/weak_references.h"

namespace tamp::heap {

class Collector {
 public:
  Collector(Space& space, HeapPolicy policy);

  void count_allocated(size_t bytes);
  bool may_allocate(size_t bytes) const;  // without collecting first

  // Collects with ever more effort, until `try_allocating` succeeds or the heap is full.
  void collect_for(size_t wanted_bytes, const std::function<bool()>& try_allocating);
  void collect_minor();
  void collect_full(Cause cause, size_t wanted_bytes = 0);

  void open_reserve();
  Usage usage() const;
  History& history() { return history_; }

 private:
  bool is_full_collection_due(size_t wanted_bytes) const;
  ReferentPolicy soft_reference_policy() const;
  size_t promote_survivors(ReferentPolicy referents);
  void compact_if_needed(Cause cause, size_t wanted_bytes);
  void plan_next_cycle();
  void end_collection();

  Space& space_;
  HeapPolicy policy_;
  History history_;
  const int processors_;
  size_t young_bytes_ = 0;  // handed out since the last collection
  size_t young_budget_ = 0;
  size_t old_bytes_ = 0;  // some of which have died since they were marked
  // After the last full collection.
  size_t live_bytes_ = 0;
  size_t live_page_bytes_ = 0;
};

}  // namespace tamp::heap
