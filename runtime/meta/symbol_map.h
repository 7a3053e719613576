// A hash table from names to pointers, in a metadata arena. Any thread may read it at any time; writers take
// turns under a lock of their own. Invariant: entries are never removed, and a value is stored before its
// key.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "runtime/classfile/symbol.h"
#include "runtime/meta/metadata.h"

namespace tamp {

template <typename T>
class SymbolMap {
 public:
  T* find(Symbol key) const {
    const Table* table = table_.load(std::memory_order_acquire);
    if (!table) return nullptr;
    const Entry& entry = table->probe(key);
    return entry.key.load(std::memory_order_acquire) == key ? entry.value : nullptr;
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    const Table* table = table_.load(std::memory_order_acquire);
    for (const Entry& entry : table ? table->entries : std::span<Entry>())
      if (entry.key.load(std::memory_order_acquire)) visit(*entry.value);
  }

  // The key is new.
  void insert(MetadataArena& arena, Symbol key, T* value) {
    const Table* table = table_.load(std::memory_order_relaxed);
    if (!table || ++size_ * 4 >= table->entries.size() * 3) table = grow(arena, table);
    table->put(key, value);
  }

 private:
  struct Entry {
    std::atomic<Symbol> key;
    T* value;
  };

  struct Table {
    std::span<Entry> entries;  // a power of two, never all in use

    // The key's entry, or the free one where it belongs.
    Entry& probe(Symbol key) const {
      for (size_t i = key.hash();; i++) {
        Entry& entry = entries[i & (entries.size() - 1)];
        const Symbol found = entry.key.load(std::memory_order_acquire);
        if (!found || found == key) return entry;
      }
    }
    void put(Symbol key, T* value) const {
      Entry& entry = probe(key);
      entry.value = value;
      entry.key.store(key, std::memory_order_release);
    }
  };

  // The old table stays behind for those who are still reading it.
  const Table* grow(MetadataArena& arena, const Table* old) {
    constexpr size_t kFirstSize = 8;
    auto* table = arena.create<Table>(arena.create_array<Entry>(old ? old->entries.size() * 2 : kFirstSize));
    if (old) {
      for (const Entry& entry : old->entries)
        if (const Symbol key = entry.key.load(std::memory_order_relaxed)) table->put(key, entry.value);
    }
    table_.store(table, std::memory_order_release);
    return table;
  }

  std::atomic<const Table*> table_ = nullptr;
  size_t size_ = 0;
};

}  // namespace tamp
