// The collector's part in java.lang.ref: it clears referents, and chains their Reference objects into a
// pending list for the library's handler thread. Invariant: referents are cleared at a safepoint, so
// `Reference.get` is a plain read.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "runtime/heap/participants.h"
#include "runtime/meta/object_shape.h"

namespace tamp {

struct Field;

// Offsets in a java.lang.ref.Reference, set before the first one exists.
struct ReferenceLayout {
  const Class* holder = nullptr;
  uint32_t referent = 0;
  uint32_t next = 0;        // not null once the reference is no longer active
  uint32_t discovered = 0;  // links the pending list
  // Once SoftReference is loaded. Its `get` copies the static clock, which the collector sets, to the
  // timestamp.
  const Field* soft_clock = nullptr;
  uint32_t soft_timestamp = 0;
};
inline ReferenceLayout reference_layout;

bool has_pending_references();
void wait_for_pending_references();
Object* take_pending_references();

namespace heap {

// Which referents a collection treats like any other field.
struct ReferentPolicy {
  bool keeps_all = false;
  int64_t oldest_kept_timestamp = INT64_MAX;  // of a soft reference

  // Soft references that have been used so shortly before the last collection are kept.
  static ReferentPolicy keeping_soft_for(int64_t millis);
  bool keeps_referent(Object& reference) const;
};

// Visits a Reference's fields for a tracer. If its referent does not count, it adds it to `discovered`
// instead.
template <typename Visit>
void trace_reference(Object& reference, const ReferentPolicy& policy, std::vector<Object*>& discovered,
                     Visit visit) {
  for_each_reference_at(reference, reference.type().reference_offsets, [&](HeapRef<> field) {
    if (field.offset() != reference_layout.referent || policy.keeps_referent(reference))
      visit(field);
    else if (field != nullptr)
      discovered.push_back(&reference);
  });
}

// Once tracing is over. `trace` keeps an object after all, with all that it leads to, and may discover more.
void process_references(std::vector<Object*>& discovered, const SurvivorOf& survivor_of,
                        const std::function<void(Object&)>& trace);

// At the end of each collection.
void set_soft_reference_clock(int64_t millis);
void announce_pending_references();

}  // namespace heap
}  // namespace tamp
