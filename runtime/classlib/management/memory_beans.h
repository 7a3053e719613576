// The memory, pool and collector beans. The heap is one pool with two collectors; class metadata and compiled
// code are the other two pools. memory_notifications.cpp serves their listeners.
#pragma once

#include "runtime/classlib/known.h"
#include "runtime/heap/heap.h"

namespace tamp {

inline constexpr KnownClass kCollector = {"com/sun/management/internal/GarbageCollectorExtImpl"};

constexpr std::string_view collector_name(heap::Extent extent) {
  return extent == heap::Extent::Young ? "Minor GC" : "Boehm GC";
}
Object* collector_bean(heap::Extent extent);  // null until the program has asked for a bean

Result<Object*> heap_usage(Thread& thread, heap::Usage usage);  // a MemoryUsage
// A GcInfo, or null before the first collection.
Result<Object*> new_collection_info(Thread& thread, Object* builder, const heap::Collection& collection);

}  // namespace tamp
