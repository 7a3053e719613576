// What one agent has asked of the VM: a jvmtiEnv.
// Invariant: once threads exist, what decides which events are sent changes only at a safepoint.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "runtime/tooling/jvmti/abi.h"
#include "runtime/tooling/jvmti/tags.h"
#include "runtime/vm/threads/safepoints.h"

namespace tamp::jvmti {

inline std::atomic<jvmtiPhase> phase = JVMTI_PHASE_ONLOAD;

// It is never freed, so the list is read without a lock.
struct Environment {
  const jvmtiInterface_1_* functions;
  std::atomic<Environment*> next = nullptr;
  std::atomic<bool> is_disposed = false;
  std::atomic<uint64_t> capabilities = 0;
  uint64_t events = 0;  // that are enabled for all threads
  std::atomic<void*> callbacks[kEventCount] = {};
  std::atomic<void*> storage = nullptr;
  std::vector<std::string> native_method_prefixes;
  Tags tags;

  static Environment& of(jvmtiEnv* env) { return *reinterpret_cast<Environment*>(env); }
  jvmtiEnv* env() { return reinterpret_cast<jvmtiEnv*>(this); }
  bool has(Capability capability) const {
    return capability == Capability::None || (capabilities & set_of(capability)) != 0;
  }
};

inline std::atomic<Environment*> first_environment = nullptr;

// In the order in which they were made.
template <typename Visit>
void for_each_environment(Visit visit) {
  for (Environment* each = first_environment; each != nullptr; each = each->next)
    if (!each->is_disposed) visit(*each);
}

// For JNI's GetEnv.
bool is_jvmti_version(jint version);
jint create_environment(jint version, void** env);

// A safepoint of all threads, if there are any yet.
template <typename Change>
auto with_threads_stopped(Change change) {
  if (Thread::current_or_null == nullptr) return change();
  const InsideJava inside(Thread::current());
  const Safepoint safepoint(Thread::current());
  return change();
}

}  // namespace tamp::jvmti
