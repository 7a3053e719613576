#include "runtime/inspect/sampler.h"

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "runtime/inspect/stack_capture.h"

namespace tamp::inspect {
namespace {

struct SampledThread {
  std::atomic<bool> takes_samples = false;
  const void* stack_end = nullptr;  // null unless it has a Java stack
  timer_t timer = nullptr;
  bool has_timer = false;
  int64_t charged_nanos = 0;  // its CPU time up to here is accounted for

  CallTree::Node* compiling_node = nullptr;  // takes the present portion of its compiling time
  int64_t nanos_left_in_portion = 0;
  int64_t interlude_start = 0;
  int64_t process_nanos_before_collecting = 0;  // the marker threads' time counts too
};
constinit thread_local SampledThread current;

Sampler* sampler = nullptr;

int64_t thread_nanos() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

void resume_sampling() { current.takes_samples = current.stack_end != nullptr; }

void begin_interlude() {
  current.takes_samples = false;
  current.interlude_start = thread_nanos();
}

// Keeps the thread's time in the interlude out of its next sample, and returns it.
int64_t skip_interlude() {
  const int64_t nanos = thread_nanos() - current.interlude_start;
  current.charged_nanos += nanos;
  return nanos;
}

}  // namespace

Sampler::Sampler(CodeTest is_compiled) : is_compiled_(is_compiled) {
  sampler = this;
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);
}

void Sampler::add_current_thread() {
  current.stack_end = std::to_address(own_machine_stack().end());
  current.charged_nanos = thread_nanos() - unclaimed_nanos_.exchange(0);
  resume_sampling();

  sigevent event = {.sigev_signo = SIGPROF, .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();
  const itimerspec at_once_and_then_often = {.it_interval = {0, tuning::kSampleIntervalNanos},
                                             .it_value = {0, 1}};
  current.has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &current.timer) == 0;
  if (current.has_timer) timer_settime(current.timer, 0, &at_once_and_then_often, nullptr);
}

void Sampler::remove_current_thread() {
  current.takes_samples = false;
  current.stack_end = nullptr;
  if (current.has_timer) timer_delete(current.timer);
  unclaimed_nanos_ += thread_nanos() - current.charged_nanos;
}

void Sampler::start() {
  current.takes_samples = false;
  current.charged_nanos = thread_nanos();
  {
    const SpinLock::Guard guard(lock_);
    is_running_ = true;
  }
  resume_sampling();
}

void Sampler::stop() {
  current.takes_samples = false;
  const SpinLock::Guard guard(lock_);
  is_running_ = false;
}

void Sampler::begin_compiling() { begin_interlude(); }

void Sampler::end_compiling() {
  const int64_t nanos = skip_interlude();
  if (const SpinLock::Guard guard(lock_); is_running_) {
    if (nanos >= current.nanos_left_in_portion) {
      current.compiling_node = &node_for_interlude(Step::Kind::Compiling);
      current.nanos_left_in_portion = tuning::kCompilingNanosPerStack;
    }
    current.compiling_node->nanos += nanos;
    current.nanos_left_in_portion -= nanos;
  }
  resume_sampling();
}

void Sampler::begin_collecting() {
  begin_interlude();
  current.process_nanos_before_collecting = read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void Sampler::end_collecting() {
  const int64_t nanos = read_clock(CLOCK_PROCESS_CPUTIME_ID) - current.process_nanos_before_collecting;
  if (const SpinLock::Guard guard(lock_); is_running_)
    node_for_interlude(Step::Kind::Collecting).nanos += nanos;
  skip_interlude();
  resume_sampling();
}

CallTree::Node& Sampler::node_for_interlude(Step::Kind kind) {
  StackCapture stack(is_compiled_, current.stack_end);
  stack.add({kind});
  if (current.stack_end != nullptr) stack.add_java_stack(nullptr);
  return tree_.node_for(stack.steps());
}

void Sampler::on_signal(int /*number*/, siginfo_t* /*details*/, void* context) {
  const int interrupted_errno = errno;
  if (current.takes_samples) sampler->sample(static_cast<ucontext_t*>(context)->uc_mcontext);
  errno = interrupted_errno;
}

void Sampler::sample(const mcontext_t& interrupted) {
  const int64_t now = thread_nanos();
  StackCapture stack(is_compiled_, current.stack_end);
  stack.add_java_stack(&interrupted);
  if (stack.steps().empty()) return;  // the time goes to the next sample

  const int64_t nanos = now - std::exchange(current.charged_nanos, now);
  const SpinLock::Guard guard(lock_);
  if (!is_running_) return;
  CallTree::Node& node = tree_.node_for(stack.steps());
  node.samples++;
  node.nanos += nanos;
  current.charged_nanos = thread_nanos();
  overhead_nanos_ += current.charged_nanos - now;
}

}  // namespace tamp::inspect
