#include "runtime/inspect/profiler.h"

#include <fmt/core.h>

#include <cstdio>

#include "runtime/base/options.h"
#include "runtime/base/system/futex.h"
#include "runtime/inspect/recorder.h"
#include "runtime/inspect/reports/reports.h"
#include "runtime/vm/execution/outdated_code.h"
#include "runtime/vm/threads/safepoints.h"
#include "runtime/vm/threads/threads.h"

namespace tamp::inspect {
namespace {

// It changes only at safepoints, or before the VM starts, so it can be read inside Java.
struct State {
  std::optional<ProfileRequest> request;
  Wanted wanted;
  Deadline end_of_delay;                      // never, unless the profile waits for that
  std::unique_ptr<Recording> last_recording;  // which is not worth freeing as the process ends
  bool has_timer_thread = false;
  std::atomic<uint32_t> changes = 0;  // wakes that thread
};
State& state = *new State();

void create_recorder() {
  observer = Recorder::instance = new Recorder();
  recording = true;
}

void begin_sampling_now() {
  state.end_of_delay = {};
  Recorder::instance->begin_recording(state.wanted);
  Recorder::instance->begin_sampling();
}

// Returns what the round has cost.
int64_t run_round(Thread& thread, int64_t nanos) {
  const int64_t start_nanos = read_clock(CLOCK_THREAD_CPUTIME_ID);
  if (const Safepoint safepoint(thread, CallerHolds::Nothing); state.end_of_delay.has_passed())
    begin_sampling_now();
  else if (state.request)
    Recorder::instance->run_round(nanos);
  const int64_t cost_nanos = read_clock(CLOCK_THREAD_CPUTIME_ID) - start_nanos;
  Recorder::instance->resolve_if_due(cost_nanos);
  return cost_nanos;
}

// Ends a delay, samples waits, and keeps fresh samples from piling up.
void run_timer_thread(Thread& thread) {
  for (int64_t cost_nanos = 0, last_round = monotonic_nanos();;) {
    const uint32_t seen = state.changes;
    const bool is_sampling = state.request && state.end_of_delay.nanos == Deadline::kNever;
    const int64_t pause = std::max(tuning::kLeastNanosPerRound, cost_nanos * tuning::kTimePerSamplingCost);
    const Deadline next = is_sampling ? Deadline::after_nanos(pause) : state.end_of_delay;
    {
      const OutsideJava outside(thread, CallerHolds::Nothing);
      futex_wait(state.changes, seen, next);
    }
    const int64_t now = monotonic_nanos(), nanos = now - std::exchange(last_round, now);
    if (next.has_passed()) cost_nanos = run_round(thread, nanos);
  }
}

// At a safepoint.
void plan_delay(const ProfileRequest& request) {
  state.end_of_delay = request.delay_nanos != 0 ? Deadline::after_nanos(request.delay_nanos) : Deadline();
}

void wake_timer_thread() {
  if (!std::exchange(state.has_timer_thread, true) &&
      !start_vm_thread(options.thread_stack_bytes, run_timer_thread))
    std::fputs("tamp: warning: the profiler cannot start its thread, so it sees no waits\n", stderr);
  state.changes++;
  futex_wake_one(state.changes);
}

std::unique_ptr<Recording> end_profile(Thread& thread) {
  const Safepoint safepoint(thread);
  state.request.reset();
  state.end_of_delay = {};
  return Recorder::instance->end_recording();
}

std::optional<Reports> make_reports(const ProfileRequest& request) {
  std::optional<Reports> reports;
  Recorder::instance->read([&](const Recording& recording, const CompilationReports& compilations) {
    reports = make_reports(request, recording, compilations);
  });
  return reports;
}

}  // namespace

void prepare_profile(const ProfileRequest& request) {
  create_recorder();
  state.request = request;
  state.wanted = {request.has_files(), request.shows_allocations, request.shows_waits};
  if (request.delay_nanos == 0) Recorder::instance->begin_recording(state.wanted);
  std::fputs(check_files(request).c_str(), stderr);
}

void note_end_of_startup(Thread& thread) {
  if (!state.request) return;
  if (const Safepoint safepoint(thread); state.request->delay_nanos != 0) {
    plan_delay(*state.request);
  } else {
    Recorder::instance->note_end_of_startup();
    Recorder::instance->begin_sampling();
  }
  wake_timer_thread();
}

void finish_profile(Thread& thread) {
  if (!is_recording()) return;
  const InsideJava inside(thread);
  const std::optional<ProfileRequest> request = running_profile();
  if (!request) return;
  const std::optional<Reports> reports = make_reports(*request);
  state.last_recording = end_profile(thread);
  const OutsideJava outside(thread);
  if (!reports) {
    std::fputs("tamp: warning: the program ended within the profile's delay, so there is no profile\n",
               stderr);
    return;
  }
  if (request->prints_text || !request->has_files()) std::fputs(reports->text.c_str(), stderr);
  std::fputs(write_files(*request, *reports).failures.c_str(), stderr);
}

std::optional<ProfileRequest> running_profile() { return state.request; }

// The JIT has kept no notes so far, so the first profile has all code compiled again.
void start_profile(Thread& thread, const ProfileRequest& request) {
  {
    const Safepoint safepoint(thread);
    if (!is_recording()) {
      create_recorder();
      drop_all_code();
    }
    state.request = request;
    state.wanted = {.events = true, .allocations = request.shows_allocations, .waits = request.shows_waits};
    plan_delay(request);
    if (request.delay_nanos == 0) begin_sampling_now();
  }
  wake_timer_thread();
}

std::string report_profile(Thread& thread, const ProfileRequest& request) {
  const std::optional<Reports> reports = make_reports(request);
  if (!reports) return "The profile's delay has not ended yet, so it has no samples.\n";
  const OutsideJava outside(thread);
  const WrittenFiles files = write_files(request, *reports);
  return reports->text + '\n' + files.successes + files.failures;
}

void stop_profile(Thread& thread) { end_profile(thread); }

}  // namespace tamp::inspect
