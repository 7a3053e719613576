#include "runtime/vm/threads/threads.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include <new>
#include <vector>

#include "runtime/base/observer.h"
#include "runtime/base/options.h"
#include "runtime/base/system/futex.h"
#include "runtime/base/system/machine.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/participants.h"
#include "runtime/vm/threads/continuations.h"
#include "runtime/vm/threads/monitors.h"
#include "runtime/vm/threads/thread_roots.h"

namespace tamp {
namespace {

// Guarded by the HeapLock.
struct ThreadList final : heap::Participant {
  std::vector<Thread*> threads;
  std::vector<std::unique_ptr<Thread>> ended;  // another thread may still be looking at them
  ThreadCounts counts = {};

  void add_roots(RootSet& roots, heap::Reach reach) override {
    for (Thread* thread : threads) add_thread_roots(*thread, roots, reach);
    if (!ended.empty()) free_unnamed_ended_threads(roots);
  }

  void free_unnamed_ended_threads(RootSet& roots) {
    std::vector<uintptr_t> words;
    for (const auto [word, kind] : roots.all())
      if (kind == RootSet::Root::Kind::Ambiguous) words.push_back(word);
    std::ranges::sort(words);
    std::erase_if(ended, [&](const std::unique_ptr<Thread>& thread) {
      const auto word = std::ranges::lower_bound(words, reinterpret_cast<uintptr_t>(thread.get()));
      const bool is_named = word != words.end() && *word < reinterpret_cast<uintptr_t>(thread.get() + 1);
      if (is_named) roots.add_object(thread->object);
      return !is_named;
    });
  }
};

ThreadList* list = nullptr;
std::atomic<uint32_t> non_daemon_count = 0;
Frame frame_of_ended_threads = {};

// What -Xss or the Thread constructor asked for. No system grants the upper bound, which only prevents
// overflow.
size_t sensible_stack_bytes(size_t asked) { return std::clamp(asked, size_t{64} << 10, size_t{1} << 56); }

size_t machine_stack_bytes(const Thread& thread, size_t factor = tuning::kMachineStackFactor) {
  const size_t asked = (thread.bounds.slot_bytes - tuning::kSlotStackReserveBytes) / tuning::kSlotStackFactor;
  return asked * factor + tuning::kMachineStackReserveBytes;
}

// Threads must not take the last of a limited address space: even their OutOfMemoryError needs some.
bool leaves_room(size_t stack_bytes) {
  constexpr size_t kRoomBytes = size_t{32} << 20;
  static const bool is_limited = address_space_limit() != SIZE_MAX;
  if (!is_limited) return true;
  void* probe = map_lazily(stack_bytes + kRoomBytes);
  if (probe != nullptr) unmap(probe, stack_bytes + kRoomBytes);
  return probe != nullptr;
}

// The system thread may have been made by others, with more stack than -Xss allows or with very little.
uintptr_t machine_stack_limit(const Thread& thread) {
  const auto lowest = reinterpret_cast<uintptr_t>(own_machine_stack().data());
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  const size_t usable = std::min(here - lowest, machine_stack_bytes(thread));
  return here - usable + std::min(tuning::kMachineStackReserveBytes, usable / 2);
}

// `stack_limit` starts out as a request to poll, and the first poll gives both limits their true values.
void become_current(Thread& thread) {
  Thread::current_or_null = &thread;
  heap::Mutator::current = &thread.mutator;
  thread.system_id = gettid();
  thread.bounds.machine_limit = machine_stack_limit(thread);
  thread.enter_java();
  thread.runtime_entry = thread.machine_stack_end = std::to_address(own_machine_stack().end());
  if (observer != nullptr) observer->thread_started(thread);
}

// Others, such as the parent process, may have blocked them in this thread. The threads that it starts
// inherit its mask.
void unblock_vm_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGSEGV, SIGBUS}) sigaddset(&signals, number);
  for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGQUIT})
    if (options.handle_signals) sigaddset(&signals, number);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

// Nothing may touch the thread afterwards, since a collection may free it.
void discard(Thread& thread) {
  const HeapLock lock;
  std::erase(list->threads, &thread);
  thread.top_frame = &frame_of_ended_threads;
  list->ended.emplace_back(&thread);
  heap::remove_mutator(thread.mutator);
  unmap(thread.bounds.slots, thread.bounds.slot_bytes);
  thread.bounds.slots = nullptr;
  thread.locks.free();
  thread.local_references = std::vector<Object*>();
  thread.roots = RootSet();
  thread.leave_java();
}

struct Launch {
  Thread& thread;
  void (*body)(Thread&);
};

void* run_thread(void* argument) {
  const Launch launch = *static_cast<Launch*>(argument);
  delete static_cast<Launch*>(argument);
  become_current(launch.thread);
  launch.body(launch.thread);
  detach_current_thread();
  return nullptr;
}

bool spawn(Launch* launch, size_t stack_bytes) {
  if (!leaves_room(stack_bytes)) return false;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t system_thread = {};
  const bool has_started = pthread_create(&system_thread, &attributes, run_thread, launch) == 0;
  pthread_attr_destroy(&attributes);
  return has_started;
}

}  // namespace

Thread* create_thread(size_t stack_bytes) {
  const size_t slot_bytes =
      sensible_stack_bytes(stack_bytes) * tuning::kSlotStackFactor + tuning::kSlotStackReserveBytes;
  auto* slots = static_cast<Slot*>(map_lazily(slot_bytes));
  if (slots == nullptr) return nullptr;

  auto* thread = new Thread();
  thread->bounds = {
      .slot_limit = reinterpret_cast<uintptr_t>(slots) + slot_bytes - tuning::kSlotStackReserveBytes,
      .slots = slots,
      .slot_bytes = slot_bytes};
  thread->stack_limit = UINTPTR_MAX;
  thread->top_frame = new (slots) Frame();
  const HeapLock lock;
  list->threads.push_back(thread);
  return thread;
}

Thread* attach_current_thread() {
  if (list == nullptr) {
    heap::initialize();
    list = new ThreadList();
    heap::add_participant(*list);
  }
  unblock_vm_signals();
  Thread* thread = create_thread(options.thread_stack_bytes);
  if (thread != nullptr) become_current(*thread);
  return thread;
}

void detach_current_thread() {
  Thread& thread = Thread::current();
  count_as_ended(thread);
  if (observer != nullptr) observer->thread_ending(thread);
  thread.system_id = 0;
  release_all_locks(thread);
  free_spare_continuation(thread);
  Thread::current_or_null = nullptr;
  discard(thread);
}

// A new thread inherits its mask.
bool start_vm_thread(size_t stack_bytes, void (*body)(Thread&)) {
  Thread* thread = create_thread(stack_bytes);
  if (thread == nullptr) return false;
  sigset_t blocked;
  sigset_t earlier;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_SETMASK, &blocked, &earlier);
  const bool has_started = start_thread(*thread, body);
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  return has_started;
}

bool start_thread(Thread& thread, void (*body)(Thread&)) {
  // The system refuses a stack larger than its memory, so a huge one may have to do with what was asked for.
  auto* launch = new Launch{thread, body};
  if (spawn(launch, machine_stack_bytes(thread)) || spawn(launch, machine_stack_bytes(thread, 1)))
    return true;
  delete launch;
  count_as_ended(thread);
  discard(thread);
  return false;
}

void count_as_started(Thread& thread, bool is_daemon) {
  const HeapLock lock;
  thread.is_listed = true;
  thread.is_daemon = is_daemon;
  ThreadCounts& counts = list->counts;
  counts.started++;
  counts.peak = std::max(counts.peak, ++counts.live);
  if (is_daemon) {
    counts.daemons++;
  } else {
    non_daemon_count++;
  }
}

void count_as_ended(Thread& thread) {
  const HeapLock lock;
  if (!std::exchange(thread.is_listed, false)) return;
  list->counts.live--;
  if (thread.is_daemon) {
    list->counts.daemons--;
  } else if (--non_daemon_count <= 1) {
    futex_wake_all(non_daemon_count);
  }
}

RootVector<Thread*> live_threads() {
  const HeapLock lock;
  RootVector<Thread*> live;
  std::copy_if(list->threads.begin(), list->threads.end(), std::back_inserter(live),
               [](const Thread* thread) { return thread->is_listed; });
  return live;
}

std::vector<Thread*> threads_in_java() {
  const HeapLock lock;
  std::vector<Thread*> running;
  std::copy_if(list->threads.begin(), list->threads.end(), std::back_inserter(running),
               [](const Thread* thread) { return thread->running.load()->is_in_java(); });
  return running;
}

std::vector<Thread*> stopped_threads() {
  const HeapLock lock;
  return list->threads;
}

void wait_for_non_daemon_threads(Thread& thread) {
  const uint32_t own_share = thread.is_listed && !thread.is_daemon ? 1 : 0;
  const OutsideJava outside(thread, CallerHolds::Nothing);
  for (uint32_t count = non_daemon_count; count > own_share; count = non_daemon_count)
    futex_wait(non_daemon_count, count);
}

ThreadCounts thread_counts() {
  const HeapLock lock;
  return list->counts;
}

void reset_peak_thread_count() {
  const HeapLock lock;
  list->counts.peak = list->counts.live;
}

}  // namespace tamp
