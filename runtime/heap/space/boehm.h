// The one door to Boehm's collector. It supplies the heap's pages, and runs the full collections: its marker
// threads call tamp's procedure for Java objects, and it takes back the runs of pages that hold no marked
// one. To Boehm, each such run is one large object without pointers.
//
// tamp relies on these behaviours of version 8.2. tests/heap/boehm_test.cpp has a test for each.
//  1. One GC_expand_hp gives one range, from one `mmap` that lets the kernel choose the address.
//  2. With a maximum size below its present one, Boehm fails rather than grow.
//  3. A large pointer-free object starts on a page, and Boehm writes nothing but zeros at its two ends.
//  4. Freed neighbours are merged, and stay mapped under GC_UNMAP_THRESHOLD=0.
//  5. A thread that is not registered is never signalled. It may allocate, and collect if that last
//  succeeded.
//  6. Each cell that the roots hook pushes gets a call of its mark procedure. A marker takes at most six.
//  7. A mark bit that is set or cleared at GC_EVENT_MARK_END decides whether the object is freed.
//
// The caller of each function holds the HeapLock.
#pragma once

#include <functional>

#include "runtime/heap/range.h"

namespace tamp::heap::boehm {

// Starts Boehm, with one range for all time. That has fewer bytes if the system refuses so many, and lies low
// enough for narrow references if that is wanted and possible.
Range start(size_t bytes, bool wants_low_addresses);

char* take_pages(size_t bytes);  // null if no run is that long
void give_back(char* pages);

int marker_count();

// `mark` is called several times, on up to `marker_count` threads at once. Then `finish` calls `set_live` for
// every run that has been taken.
void collect(const std::function<void()>& mark, const std::function<void()>& finish);
void set_live(char* pages, bool is_live);

}  // namespace tamp::heap::boehm
