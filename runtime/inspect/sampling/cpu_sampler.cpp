#include "runtime/inspect/sampling/cpu_sampler.h"

#include <cerrno>

#include "runtime/inspect/sampling/sampled_thread.h"
#include "runtime/inspect/sampling/stack_capture.h"

namespace tamp::inspect {
namespace {

CpuSampler* sampler = nullptr;

constinit thread_local std::atomic<bool> ignores_signals = false;
constinit thread_local int64_t interlude_start = 0;  // on the thread's CPU clock; 0 if there is none
constinit thread_local int64_t process_nanos_before_collecting = 0;  // the marker threads' time counts too

class IgnoringSignals {
 public:
  ~IgnoringSignals() { ignores_signals = did_ignore_; }

 private:
  const bool did_ignore_ = ignores_signals.exchange(true);
};

int64_t thread_nanos() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

void begin_interlude() {
  ignores_signals = true;
  interlude_start = thread_nanos();
}

// Keeps the thread's time in the interlude out of its next sample, and returns it.
int64_t skip_interlude() {
  const int64_t nanos = thread_nanos() - std::exchange(interlude_start, 0);
  if (SampledThread* sampled = Thread::current().platform->sampled) sampled->charged_nanos += nanos;
  return nanos;
}

double WarmUpStep::*part_for(Step innermost) {
  if (innermost.kind == Step::Kind::Native) return &WarmUpStep::native;
  if (innermost.kind != Step::Kind::Compiled) return &WarmUpStep::interpreted;
  return jit_queries.is_optimized(innermost.place) ? &WarmUpStep::optimized : &WarmUpStep::templates;
}

}  // namespace

CpuSampler::CpuSampler() {
  sampler = this;
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);
}

void CpuSampler::add(Thread& platform) {
  SampledThread& sampled = *platform.sampled;
  if (sampled.timer) return;
  const clockid_t clock = cpu_clock(platform.system_id, CpuClock::Total);
  sampled.charged_nanos = read_clock(clock) - unclaimed_nanos_.exchange(0);

  sigevent event = {.sigev_signo = SIGPROF, .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = platform.system_id;
  const itimerspec at_once_and_then_often = {.it_interval = {0, tuning::kSampleIntervalNanos},
                                             .it_value = {0, 1}};
  if (timer_t timer = nullptr; timer_create(clock, &event, &timer) == 0)
    timer_settime(sampled.timer.emplace(timer), 0, &at_once_and_then_often, nullptr);
}

void CpuSampler::remove(Thread& platform) {
  const IgnoringSignals ignoring;
  const std::optional<timer_t> timer = std::exchange(platform.sampled->timer, std::nullopt);
  if (!timer) return;
  timer_delete(*timer);
  if (is_running_) unclaimed_nanos_ += thread_nanos() - platform.sampled->charged_nanos;
}

void CpuSampler::start(int64_t origin_nanos) {
  const IgnoringSignals ignoring;
  const SpinLock::Guard guard(lock_);
  tree_.clear();
  warm_up_ = WarmUp(origin_nanos);
  unclaimed_nanos_ = uncharged_compiling_nanos_ = overhead_nanos_ = 0;
  is_running_ = true;
}

void CpuSampler::begin_compiling() {
  if (is_running_) begin_interlude();
}

void CpuSampler::end_compiling() {
  if (interlude_start == 0) return;
  const int64_t nanos = skip_interlude();
  if (const SpinLock::Guard guard(lock_); is_running_) {
    warm_up_.add(&WarmUpStep::compiling, nanos);
    if ((uncharged_compiling_nanos_ += nanos) >= tuning::kCompilingNanosPerStack)
      charge_interlude(Step::Kind::Compiling, std::exchange(uncharged_compiling_nanos_, 0));
  }
  ignores_signals = false;
}

void CpuSampler::begin_collecting() {
  if (!is_running_) return;
  begin_interlude();
  process_nanos_before_collecting = read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void CpuSampler::end_collecting() {
  if (interlude_start == 0) return;
  const int64_t nanos = read_clock(CLOCK_PROCESS_CPUTIME_ID) - process_nanos_before_collecting;
  if (const SpinLock::Guard guard(lock_); is_running_) {
    warm_up_.add(&WarmUpStep::collecting, nanos);
    charge_interlude(Step::Kind::Collecting, nanos);
  }
  skip_interlude();
  ignores_signals = false;
}

void CpuSampler::charge_interlude(Step::Kind kind, int64_t nanos) {
  const SampledThread* sampled = Thread::current().platform->sampled;
  if (sampled == nullptr) return;
  StackCapture stack;
  stack.add({kind});
  stack.add_java_stack(nullptr);
  tree_.node_for({Step::Kind::Thread, sampled->name}, stack.steps()).nanos += nanos;
}

CpuSampler::Harvest CpuSampler::harvest() {
  static const auto& vm_name = *new std::string("[VM]");
  const IgnoringSignals ignoring;
  harvested_tree_.clear();
  const SpinLock::Guard guard(lock_);
  const Step compiling[] = {{Step::Kind::Compiling}};
  tree_.node_for({Step::Kind::Thread, &vm_name}, compiling).nanos +=
      std::exchange(uncharged_compiling_nanos_, 0);
  std::swap(tree_, harvested_tree_);
  return {harvested_tree_, std::exchange(overhead_nanos_, 0), warm_up_};
}

bool CpuSampler::has_many_samples() {
  const IgnoringSignals ignoring;
  const SpinLock::Guard guard(lock_);
  return tree_.nodes().size() >= tuning::kNodesBeforeResolving;
}

void CpuSampler::on_signal(int /*number*/, siginfo_t* /*details*/, void* context) {
  const int interrupted_errno = errno;
  const Thread* thread = Thread::current_or_null;
  if (!ignores_signals && sampler->is_running_ && thread != nullptr && thread->platform->sampled != nullptr)
    sampler->sample(*thread->platform, static_cast<ucontext_t*>(context)->uc_mcontext);
  errno = interrupted_errno;
}

void CpuSampler::sample(Thread& platform, const mcontext_t& interrupted) {
  SampledThread& sampled = *platform.sampled;
  const int64_t now = thread_nanos();
  StackCapture stack;
  stack.add_java_stack(&interrupted);
  if (stack.steps().empty()) return;  // the time goes to the next sample

  const int64_t nanos = now - sampled.charged_nanos;
  const SpinLock::Guard guard(lock_);
  CallTree::Node& node = tree_.node_for({Step::Kind::Thread, sampled.name}, stack.steps());
  node.samples++;
  node.nanos += nanos;
  warm_up_.add(part_for(stack.steps().front()), nanos);
  sampled.charged_nanos = thread_nanos();
  overhead_nanos_ += sampled.charged_nanos - now;
}

}  // namespace tamp::inspect
