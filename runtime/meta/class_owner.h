// What lives and dies as one: a class loader with its classes, or a hidden class that is not tied to its
// loader. runtime/heap/unloading.h decides when.
// Invariant: a pointer from one owner's metadata into another's is either backed by `keep_alive` of an object
// that keeps the other, such as a mirror, or announced with `link_weakly`.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/base/spin_lock.h"
#include "runtime/classfile/symbol.h"
#include "runtime/meta/metadata.h"

namespace tamp {

struct Class;
struct Object;

struct ClassOwner {
  MetadataArena metadata;
  std::atomic<Class*> last_defined = nullptr;  // see Class::next_in_owner
  ClassOwner* next = nullptr;                  // see `newest_owner`
  uint64_t birth = 0;                          // numbers the owners that can be unloaded, from 1
  std::atomic<bool> is_marked = true;  // false only during and after the collection that finds it dead
  bool is_loader = false;
  std::vector<Object*> kept_objects;  // they never move
  std::vector<ClassOwner*> kept_owners;
  SpinLock lock;  // for those who add classes or packages

  // `T` is this or derives from it. An owner that can be unloaded lies in its own metadata.
  template <typename T>
  static T& create(bool can_unload) {
    static_assert(sizeof(T) <= MetadataArena::kHomeBytes);
    T& owner = can_unload ? *new (MetadataArena::new_home()) T() : *new T();
    if (can_unload) owner.metadata.settle_in(static_cast<ClassOwner*>(&owner), sizeof(T));
    owner.enlist(can_unload);
    return owner;
  }

  // The owner of the metadata at an address. Null if there is none, or it is never unloaded.
  static ClassOwner* at(uintptr_t address) {
    return static_cast<ClassOwner*>(MetadataArena::home_of(address));
  }
  static ClassOwner* of(const void* metadata) { return at(reinterpret_cast<uintptr_t>(metadata)); }

  static bool is_dead(const void* metadata) { return of(metadata) != nullptr && !of(metadata)->is_marked; }

  bool can_unload() const { return birth != 0; }
  // Keeps `referenced` alive and in place as long as this owner, so that its metadata may point to it.
  void keep_alive(Object* referenced);
  // The same for a class, or for all of another owner.
  void keep_alive(ClassOwner& other);
  void let_go(ClassOwner& other);
  // A symbol that lasts at least as long as this owner.
  Symbol intern(std::string_view text) { return can_unload() ? symbols_.hold(text) : Symbol::intern(text); }

  // For unloading.h. Nothing of the owner is left afterwards.
  void destroy();

 private:
  void enlist(bool can_unload);

  HeldSymbols symbols_;
  SpinLock keeping_lock_;
};

// The head of the list of all owners. Only a collection shortens it.
inline std::atomic<ClassOwner*> newest_owner = nullptr;

// Announces that `site`, which stays in place, points to `target` without keeping it. Should that be
// unloaded first, `cut` is called while all threads are stopped. A thread that has already read the pointer
// keeps the target, like any other that it has on its stack.
void link_weakly(void* site, const void* target, void (*cut)(void* site));
// For a collection that has marked the owners that live.
void cut_links_to_dead_owners();

}  // namespace tamp
