#include "jit/code/code_keeper.h"

#include <algorithm>
#include <vector>

#include "jit/code/code_cache.h"
#include "jit/code/installation.h"
#include "jit/plan/jit_record.h"
#include "runtime/base/options.h"
#include "runtime/base/system/core_sync.h"
#include "runtime/heap/unloading.h"
#include "runtime/inspect/compilation_report.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"
#include "runtime/object/write_barrier.h"
#include "runtime/vm/execution/compiler_totals.h"

namespace tamp::jit {
namespace {

void add_dependencies(const CompiledCode& code, RootSet& roots) {
  for (const Object* object : code.dependencies) roots.add_object(object);
}

// Changed under the compiler's lock, or at a safepoint.
struct Keeper final : unloading::CodeKeeper {
  std::vector<CompiledCode*> all_code;

  void add_all_dependencies(RootSet& roots) override {
    for (const CompiledCode* code : all_code) add_dependencies(*code, roots);
  }

  void keep_if_running(uintptr_t address, RootSet& roots) override {
    CompiledCode* code = code_at(reinterpret_cast<const void*>(address));
    if (code == nullptr || std::exchange(code->is_running, true)) return;
    roots.add_metadata(code);
    add_dependencies(*code, roots);
  }

  void free_stale_code(const heap::SurvivorOf& survivor_of) override {
    const std::lock_guard guard(compiler_lock);
    const size_t freed = std::erase_if(all_code, [&](CompiledCode* code) {
      if (std::exchange(code->is_running, false)) return false;
      if (!code->is_discarded && !ClassOwner::is_dead(code)) {
        if (std::ranges::all_of(code->dependencies, survivor_of)) return false;
        discard(*code);
      }
      if (inspect::is_recording()) inspect::record_freeing(code->start);
      if (options.jit.perf_map) return true;  // its map can give an address only one name
      free_code(*code);
      if (ClassOwner* owner = code->method->version().owner; owner != code->owner)
        owner->let_go(*code->owner);
      compiler_totals.code_bytes -= code->size;
      return true;
    });
    if (freed != 0) sync_cores();
  }

  void forget(Class& unloaded) override {
    for (const std::span<Method> methods : {unloaded.methods, unloaded.constructor_copies}) {
      for (const Method& method : methods)
        if (JitRecord* record = method.jit) record->~JitRecord();
    }
  }
};

Keeper* keeper = nullptr;

template <typename T>
std::span<T*> copy_without_repeats(MetadataArena& arena, std::span<T* const> pointers) {
  std::vector<T*> sorted(pointers.begin(), pointers.end());
  std::sort(sorted.begin(), sorted.end());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  const std::span<T*> copy = arena.create_array<T*>(sorted.size());
  std::ranges::copy(sorted, copy.begin());
  return copy;
}

}  // namespace

void install_code_keeper() { unloading::code_keeper = keeper = new Keeper(); }

// A tool may outdate a method's code any number of times, so after the first the tables must not outlive it.
CompiledCode& create_code(Method& method, int entry_bci, Tier tier) {
  ClassOwner* owner = method.version().owner;
  if (JitRecord::of(method).has_been_outdated && options.unload_classes) {
    ClassOwner* lasting = std::exchange(owner, &ClassOwner::create<ClassOwner>(/*can_unload=*/true));
    lasting->keep_alive(*owner);
    owner->keep_alive(*lasting);
  }
  return *owner->metadata.create<CompiledCode>(&method, entry_bci, tier, owner);
}

void hand_to_keeper(CompiledCode& code, const Dependencies& dependencies) {
  MetadataArena& arena = code.owner->metadata;
  code.inlined = copy_without_repeats(arena, dependencies.inlined());
  code.dependencies = copy_without_repeats(arena, dependencies.objects());
  for (Object* object : code.dependencies) pin_until_old(*object);
  keeper->all_code.push_back(&code);
}

std::span<CompiledCode* const> all_code() { return keeper->all_code; }

}  // namespace tamp::jit
