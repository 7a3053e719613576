#include "runtime/heap/marking.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>

#include <span>

#include "runtime/base/check.h"
#include "runtime/base/machine.h"
#include "runtime/heap/free_lists.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/unloading.h"
#include "runtime/heap/weak_references.h"
#include "runtime/meta/class_owner.h"
#include "runtime/object/object.h"

namespace tamp::heap {
namespace {

int boehm_kinds[kContentsCount];
size_t limit = 0;

Participant* participants[8];
size_t participant_count = 0;

void mark_all_roots() {
  unloading::mark_roots();
  for (Participant* participant : std::span(participants, participant_count)) participant->mark_roots();
}

// Marks what a java.lang.ref.Reference holds besides its referent, or the link of a free cell.
GC_ms_entry* mark_reference(GC_word* cell, GC_ms_entry* top, GC_ms_entry* limit, GC_word is_soft) {
  const bool keeps_referent = is_soft != 0 && !clears_soft_references;
  auto** words = reinterpret_cast<void**>(cell);
  const size_t count = GC_size(cell) / sizeof(void*);
  for (size_t i = 0; i < count; i++) {
    void* word = words[i];
    if (keeps_referent || i * sizeof(void*) != reference_layout.referent)
      top = GC_MARK_AND_PUSH(word, top, limit, &words[i]);
  }
  return top;
}

void create_kind(Contents contents, GC_word descriptor) {
  const bool adds_size = contents == Contents::References;
  const bool clears = contents != Contents::Plain;
  boehm_kinds[static_cast<int>(contents)] =
      static_cast<int>(GC_new_kind(GC_new_free_list(), descriptor, adds_size, clears));
}

}  // namespace

void add_participant(Participant& participant) {
  const HeapLock lock;
  CHECK(participant_count < std::size(participants));
  participants[participant_count++] = &participant;
}

void mark_range(const void* begin, const void* end) {
  GC_push_all_eager(const_cast<void*>(begin), const_cast<void*>(end));
}

void mark_roots(const RootSet& roots) {
  for (const RootSet::Root& root : roots.all()) {
    if (root.kind != RootSet::Root::Kind::Metadata) mark_range(&root.word, &root.word + 1);
    if (root.kind != RootSet::Root::Kind::Object) unloading::mark_owner_at(root.word);
  }
}

bool is_marked(const void* cell) { return GC_is_marked(cell) != 0; }

// Boehm's marker cannot be restarted once it has finished, so this traces by itself.
void mark_late(void* start) {
  static auto** const stack = static_cast<void**>(map_lazily(limit));  // half a granule for each cell
  if (stack == nullptr) exit_for_lack_of_memory("the collector");
  size_t depth = 0;
  const auto reach = [&](void* cell) {
    if (cell == nullptr || GC_base(cell) != cell || GC_is_marked(cell) != 0) return;
    GC_set_mark_bit(cell);
    stack[depth++] = cell;
  };
  for (reach(start); depth > 0;) {
    auto** words = static_cast<void**>(stack[--depth]);
    size_t bytes = 0;
    const int kind = GC_get_kind_and_size(words, &bytes);
    if (const ClassOwner* owner = ClassOwner::at(reinterpret_cast<Object*>(words)->class_address))
      reach(owner->anchor);
    if (kind == boehm_kind(Contents::Plain)) continue;
    const bool skips_referent = kind == boehm_kind(Contents::WeakReferent) ||
                                (kind == boehm_kind(Contents::SoftReferent) && clears_soft_references);
    for (size_t i = 0; i < bytes / sizeof(void*); i++) {
      if (!skips_referent || i * sizeof(void*) != reference_layout.referent) reach(words[i]);
    }
  }
}

void for_each_marked_object(void (*visit)(Object& object)) {
  GC_enumerate_reachable_objects_inner(
      [](void* cell, size_t /*bytes*/, void* closure) {
        if (has_object_header(cell)) (*static_cast<decltype(visit)*>(closure))(*static_cast<Object*>(cell));
      },
      &visit);
}

// The marker follows the links of the scanned lists by itself.
void keep_free_cells(const FreeLists& lists) {
  for (size_t list = 0; FreeLists::contents(list) == Contents::Plain; list++) {
    for (void* cell = lists.heads[list]; cell != nullptr; cell = *static_cast<void**>(cell))
      GC_set_mark_bit(cell);
  }
}

void initialize_marking(uint64_t heap_limit) {
  limit = heap_limit;
  GC_set_push_other_roots(mark_all_roots);
  const GC_word procedure = GC_new_proc(mark_reference);
  create_kind(Contents::Plain, GC_DS_LENGTH);
  create_kind(Contents::References, GC_DS_LENGTH);
  create_kind(Contents::WeakReferent, GC_MAKE_PROC(procedure, 0));
  create_kind(Contents::SoftReferent, GC_MAKE_PROC(procedure, 1));
}

int boehm_kind(Contents contents) { return boehm_kinds[static_cast<int>(contents)]; }

// Boehm would clear weak links only after the threads have resumed, too late for a plain read of a referent.
void finish_marking() {
  unloading::mark_owners_of_instances();
  process_weak_references();
  unloading::cut_off_the_dead();
  for (Participant* participant : std::span(participants, participant_count)) participant->sweep();
}

// A free cell, like the VM's own structures, starts with zero or a pointer. A header is neither: its class is
// below 2 GB, and its lock word is either zero or too large for an address.
bool has_object_header(const void* cell) {
  const auto& object = *static_cast<const Object*>(cell);
  const uint32_t lock = object.lock.load(std::memory_order_relaxed);
  return static_cast<int32_t>(object.class_address) > 0 && (lock == 0 || lock > UINT16_MAX);
}

}  // namespace tamp::heap
