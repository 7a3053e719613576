#include "jit/code/dependencies.h"

#include <algorithm>
#include <vector>

#include "jit/code/code_cache.h"
#include "jit/code/installation.h"
#include "jit/plan/jit_record.h"
#include "runtime/base/options.h"
#include "runtime/heap/unloading.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"
#include "runtime/meta/profile.h"
#include "runtime/vm/execution/compiler_totals.h"

namespace tamp::jit {
namespace {

void mark(std::span<Object* const> objects) {
  heap::mark_range(objects.data(), objects.data() + objects.size());
}

// Changed under both the compiler's lock and the HeapLock, but for `profiles`, which no collection reads.
struct Keeper final : unloading::CodeKeeper {
  std::vector<CompiledCode*> all_code;
  size_t code_to_keep = 0;  // from the start of `all_code`, once stale code has been discarded
  // Of the compilation that is under way.
  std::vector<Object*> objects;
  std::vector<const MethodProfile*> profiles;

  void mark_all_dependencies() override {
    mark(objects);
    for (const CompiledCode* code : all_code) mark(code->dependencies);
  }

  void mark_if_running(uintptr_t stack_word) override {
    CompiledCode* code = code_at(reinterpret_cast<const void*>(stack_word));
    if (code == nullptr) return;
    code->is_running = true;
    unloading::mark_owner_of(code);
    mark(code->dependencies);
  }

  void discard_stale_code() override {
    const auto survives = [](CompiledCode* code) {
      if (std::exchange(code->is_running, false)) return true;
      if (code->is_discarded || unloading::is_dead(code)) return false;
      if (std::all_of(code->dependencies.begin(), code->dependencies.end(), heap::is_marked)) return true;
      discard(*code);
      return false;
    };
    code_to_keep = std::partition(all_code.begin(), all_code.end(), survives) - all_code.begin();
  }

  void free_unused_code() override {
    for (const CompiledCode* code : std::span(all_code).subspan(code_to_keep)) {
      if (options.jit.perf_map) continue;  // its map can give an address only one name
      free_code(*code);
      compiler_totals.code_bytes -= code->size;
    }
    all_code.resize(code_to_keep);
  }

  void forget(Class& unloaded) override {
    for (const std::span<Method> methods : {unloaded.methods, unloaded.constructor_copies}) {
      for (const Method& method : methods)
        if (method.jit != nullptr) method.jit->~JitRecord();
    }
  }
};

Keeper* keeper = nullptr;

// The caches may have gained classes since the compiler read them, but have lost none.
void depend_on_cached_classes(const MethodProfile& profile) {
  for (const InlineCache& cache : profile.caches) {
    for (const InlineCache::Entry& entry : cache.entries) {
      const Class* type = entry.receiver.load(std::memory_order_acquire);
      if (type != nullptr && type->owner->can_unload()) depend_on(*type->mirror);
    }
  }
}

}  // namespace

void install_code_keeper() { unloading::code_keeper = keeper = new Keeper(); }

void depend_on(Object& object) {
  const HeapLock lock;
  keeper->objects.push_back(&object);
}

void depend_on(const MethodProfile& profile) { keeper->profiles.push_back(&profile); }

void settle_dependencies(CompiledCode* code) {
  const HeapLock lock;
  std::vector<Object*>& objects = keeper->objects;
  if (code != nullptr) {
    for (const MethodProfile* profile : keeper->profiles) depend_on_cached_classes(*profile);
    std::sort(objects.begin(), objects.end());
    objects.erase(std::unique(objects.begin(), objects.end()), objects.end());
    code->dependencies = code->method->holder->owner->metadata.create_array<Object*>(objects.size());
    std::copy(objects.begin(), objects.end(), code->dependencies.begin());
    keeper->all_code.push_back(code);
  }
  objects.clear();
  keeper->profiles.clear();
}

}  // namespace tamp::jit
