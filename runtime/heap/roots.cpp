#include "runtime/heap/roots.h"

#include <array>
#include <cstdlib>

#include "runtime/base/system/machine.h"
#include "runtime/heap/heap_lock.h"
#include "runtime/heap/participants.h"

namespace tamp {
namespace {

// Slots that never move.
class RootTable {
 public:
  using Chunk = std::array<Object*, 512>;

  Object** add(Object* object) {
    if (unused_.empty()) grow();
    Object** root = unused_.back();
    unused_.pop_back();
    *root = object;
    return root;
  }

  void remove(Object** root) {
    *root = unused_mark();
    unused_.push_back(root);
  }

  template <typename Visit>
  void for_each_in_use(Visit visit) {
    for (Chunk* chunk : chunks_) {
      for (Object*& root : *chunk)
        if (root != nullptr && root != unused_mark()) visit(root);
    }
  }

 private:
  static Object* unused_mark() { return reinterpret_cast<Object*>(1); }

  void grow() {
    for (Object*& root : *chunks_.emplace_back(new Chunk())) remove(&root);
  }

  std::vector<Chunk*> chunks_;
  std::vector<Object**> unused_;
};

// Precedes each piece of root memory, and links it into a ring.
struct alignas(std::max_align_t) Block {
  Block* previous;
  Block* next;
  size_t bytes;

  char* memory() { return reinterpret_cast<char*>(this + 1); }
};

struct Roots {
  RootTable strong;
  RootTable weak;
  Block ring = {&ring, &ring, 0};
  std::vector<heap::Participant*> participants;
};

// The lock is the caller's proof that it may use them.
Roots& roots(const HeapLock& /*lock*/) {
  static auto& all = *new Roots();
  return all;
}

}  // namespace

Object** new_strong_root(Object* object) { return roots(HeapLock()).strong.add(object); }
void delete_strong_root(Object** root) { roots(HeapLock()).strong.remove(root); }

Object** new_weak_root(Object* object) { return roots(HeapLock()).weak.add(object); }
void delete_weak_root(Object** root) { roots(HeapLock()).weak.remove(root); }

void* allocate_root_memory(size_t bytes) {
  auto* block = static_cast<Block*>(std::calloc(1, sizeof(Block) + bytes));
  if (block == nullptr) exit_for_lack_of_memory("references from native code");
  const HeapLock lock;
  Block& ring = roots(lock).ring;
  *block = {.previous = &ring, .next = ring.next, .bytes = bytes};
  ring.next->previous = block;
  ring.next = block;
  return block->memory();
}

void free_root_memory(void* memory) {
  Block* block = static_cast<Block*>(memory) - 1;
  const HeapLock lock;
  block->previous->next = block->next;
  block->next->previous = block->previous;
  std::free(block);
}

void heap::add_participant(Participant& participant) {
  roots(HeapLock()).participants.push_back(&participant);
}

std::vector<Object*> heap::strongly_rooted_objects() {
  std::vector<Object*> objects;
  roots(HeapLock()).strong.for_each_in_use([&](Object* root) { objects.push_back(root); });
  return objects;
}

RootSet heap::gather_roots(Reach reach) {
  const HeapLock lock;
  Roots& all = roots(lock);
  RootSet found;
  all.strong.for_each_in_use([&](const Object* root) { found.add_object(root); });
  for (Block* block = all.ring.next; block != &all.ring; block = block->next)
    found.add_ambiguous(block->memory(), block->memory() + block->bytes);
  for (Participant* participant : all.participants) participant->add_roots(found, reach);
  return found;
}

void heap::update_weak_pointers(const SurvivorOf& survivor_of, Reach reach) {
  const HeapLock lock;
  roots(lock).weak.for_each_in_use([&](Object*& root) { root = survivor_of(root); });
  for (Participant* participant : roots(lock).participants)
    participant->update_weak_pointers(survivor_of, reach);
}

}  // namespace tamp
