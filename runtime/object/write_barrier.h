// How the collector hears of references that may lead to young objects, so that a minor collection need not
// look at the old ones. runtime/heap/write_barrier.cpp defines these. None is a safepoint.
#pragma once

#include "runtime/object/object.h"

namespace tamp {

// References in [first, end) of a watched object are being written.
void remember_stores(Object& holder, const void* first, const void* end);

inline void write_barrier(Object& holder, const void* first, const void* end) {
  if (holder.has_flag(lock_word::kWatched)) [[unlikely]]
    remember_stores(holder, first, end);
}

// For an object whose address goes into metadata, compiled code or a weak table, which minor collections do
// not look at. The next one keeps it where it is.
void pin_until_old(Object& object);

}  // namespace tamp
