#include "runtime/inspect/sampling/wait_sampler.h"

#include "runtime/classlib/threads/thread_dump.h"
#include "runtime/inspect/sampling/walked_stack.h"
#include "runtime/meta/class.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/monitors.h"
#include "runtime/vm/threads/threads.h"

namespace tamp::inspect {
namespace {

using Kind = Place::Kind;

// A latch or a semaphore is built like a lock, but nobody holds it.
bool is_lock(const AwaitedLock& awaited) {
  if (awaited.object == nullptr) return false;
  const std::string_view type = awaited.object->type().name.text();
  return awaited.owner != nullptr || type.starts_with("java/util/concurrent/locks/Reentrant") ||
         type == "java/util/concurrent/locks/StampedLock";
}

// Native code may be reading a socket, or hard at work.
bool waits_in_native_code(const Thread& platform, int64_t nanos) {
  constexpr int kIdleShare = 10;
  const StackWalk walk(*platform.running);
  if (walk.done() || walk->tier != Tier::Native) return false;
  const int64_t now = cpu_nanos(platform.system_id, CpuClock::Total);
  return now - std::exchange(platform.sampled->cpu_nanos_at_last_round, now) < nanos / kIdleShare;
}

std::string lock_name(Object& lock) {
  return &lock.type() == library_layout.class_class ? stable_name(class_of_mirror(lock)) + ".class"
                                                    : stable_name(lock.type());
}

class Round {
 public:
  Round(int64_t nanos, Recording& recording) : nanos_(nanos), recording_(recording) {
    std::erase_if(threads_,
                  [](const Thread* thread) { return !thread->is_listed || thread->system_id == 0; });
    for (Thread* thread : threads_) refresh_sampled_thread(*thread);
  }

  void run() {
    for (Thread* thread : threads_) sample(*thread);
  }

 private:
  // Empty if it runs.
  std::string_view how_it_waits(const Thread& platform, const AwaitedLock& awaited) const {
    switch (platform.status) {
      case ThreadStatus::Blocked: return kBlocked;
      case ThreadStatus::Parked:
      case ThreadStatus::TimedParked: return is_lock(awaited) ? kBlocked : "parked";
      case ThreadStatus::Waiting:
      case ThreadStatus::TimedWaiting: return "waiting";
      case ThreadStatus::Sleeping: return "sleeping";
      case ThreadStatus::Runnable:
      case ThreadStatus::Terminated: break;
    }
    return recording_.wanted.waits && waits_in_native_code(platform, nanos_) ? "in a system call" : "";
  }

  void sample(Thread& platform) {
    const AwaitedLock awaited = awaited_lock({.thread = &platform,
                                              .status = platform.status,
                                              .awaited_monitor = platform.running.load()->awaited_monitor});
    const std::string_view how = how_it_waits(platform, awaited);
    if (!recording_.wanted.waits && how != kBlocked) return;
    Stack stack = walk_stack(platform, recording_);
    // A thread with no code of the program on its stack has no work, and waits for some.
    if (how != kBlocked && std::ranges::none_of(stack, &Place::is_in_program)) return;
    if (!how.empty()) stack.push_back(&recording_.places.labelled(Kind::Wait, how));
    if (awaited.object != nullptr)
      stack.push_back(&recording_.places.labelled(Kind::Lock, lock_name(*awaited.object)));
    if (how == kBlocked && awaited.object != nullptr) {
      const auto [holder, is_new] = holders_.try_emplace(awaited.object);
      if (is_new) holder->second = describe_holder(awaited);
      stack.insert(stack.end(), holder->second.begin(), holder->second.end());
    }
    recording_.waits.at(recording_.waits.node_for(stack, recording_.omitted)) += {nanos_, 1};
  }

  // Empty if the lock is just changing hands.
  Stack describe_holder(const AwaitedLock& awaited) {
    const auto holder = std::ranges::find_if(threads_, [&](const Thread* platform) {
      const Thread& running = *platform->running;
      return awaited.owner != nullptr ? running.java_thread == awaited.owner
                                      : holds_lock(running, *awaited.object);
    });
    if (holder == threads_.end()) return {};
    Stack places = {&recording_.places.labelled(Kind::Holder, *(*holder)->sampled->name)};
    for (StackWalk walk(*(*holder)->running); !walk.done() && places.size() == 1; walk.next()) {
      if (!recording_.places.record_of(*walk->method).is_library)
        places.push_back(&recording_.places.frame(Kind::Holding, *walk->method, walk->bci));
    }
    return places;
  }

  const int64_t nanos_;
  Recording& recording_;
  std::vector<Thread*> threads_ = stopped_threads();
  std::map<const Object*, Stack> holders_;
};

}  // namespace

void sample_waits(int64_t nanos, Recording& recording) { Round(nanos, recording).run(); }

}  // namespace tamp::inspect
