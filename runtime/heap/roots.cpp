#include "runtime/heap/roots.h"

#include <array>
#include <cstdlib>

#include "runtime/base/machine.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/unloading.h"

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

  void mark() const {
    for (const Chunk* chunk : chunks_) heap::mark_range(chunk->begin(), chunk->end());
  }

  void clear_unmarked() {
    for (Chunk* chunk : chunks_) {
      for (Object*& root : *chunk) {
        if (root != nullptr && root != unused_mark() && !heap::is_marked(root)) root = nullptr;
      }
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

struct Roots final : heap::Participant {
  RootTable strong;
  RootTable weak;
  Block ring = {&ring, &ring, 0};

  Roots() { heap::add_participant(*this); }

  void mark_roots() override {
    strong.mark();
    for (Block* block = ring.next; block != &ring; block = block->next) {
      heap::mark_range(block->memory(), block->memory() + block->bytes);
      unloading::mark_owners_named_in(block->memory(), block->memory() + block->bytes);
    }
  }

  void sweep() override { weak.clear_unmarked(); }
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

}  // namespace tamp
