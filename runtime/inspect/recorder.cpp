#include "runtime/inspect/recorder.h"

#include <fmt/core.h>

#include "runtime/heap/heap.h"
#include "runtime/heap/unloading.h"
#include "runtime/inspect/sampling/sampled_thread.h"
#include "runtime/inspect/sampling/wait_sampler.h"
#include "runtime/vm/threads/threads.h"

namespace tamp::inspect {
namespace {

double megabytes(size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

}  // namespace

// --- A profile's life ---

void Recorder::begin_recording(Wanted wanted) {
  const std::lock_guard guard(lock_);
  recording_ = std::make_unique<Recording>();
  recording_->wanted = wanted;
  allocation_sampler_ = {};
}

void Recorder::note_end_of_startup() {
  const std::lock_guard guard(lock_);
  recording_->startup_wall_nanos = recording_->age_nanos();
  recording_->startup_cpu_nanos = read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void Recorder::begin_sampling() {
  std::call_once(has_joined_collector_, [&] { heap::add_participant(*this); });
  cpu_sampler_.start(recording_->start_nanos);
  for (Thread* thread : stopped_threads())
    if (thread->system_id != 0) begin_sampling(*thread);
  is_sampling_ = true;
}

void Recorder::begin_sampling(Thread& platform) {
  refresh_sampled_thread(platform);
  begin_counting_bytes(platform);
  cpu_sampler_.add(platform);
}

std::unique_ptr<Recording> Recorder::end_recording() {
  is_sampling_ = false;
  cpu_sampler_.stop();
  for (Thread* thread : stopped_threads())
    if (thread->sampled != nullptr) cpu_sampler_.remove(*thread);
  const std::lock_guard guard(lock_);
  return std::move(recording_);
}

void Recorder::run_round(int64_t nanos) {
  const std::lock_guard guard(lock_);
  if (is_sampling_) sample_waits(nanos, *recording_);
}

void Recorder::resolve_if_due(int64_t round_cost_nanos) {
  if (!is_sampling_) return;
  const bool is_due = cpu_sampler_.has_many_samples();
  const std::lock_guard guard(lock_);
  recording_->overhead_nanos += round_cost_nanos;
  if (is_due) resolve_samples();
}

void Recorder::resolve_samples() {
  const int64_t start_nanos = read_clock(CLOCK_THREAD_CPUTIME_ID);
  const CpuSampler::Harvest harvest = cpu_sampler_.harvest();
  recording_->resolve(harvest.samples, reports_);
  recording_->warm_up = harvest.warm_up.steps_until_now();
  recording_->overhead_nanos += harvest.overhead_nanos + read_clock(CLOCK_THREAD_CPUTIME_ID) - start_nanos;
}

void Recorder::read(const std::function<void(const Recording&, const CompilationReports&)>& use) {
  const std::lock_guard compiler_guard(compiler_lock);
  const std::lock_guard guard(lock_);
  if (!is_sampling_) return;
  resolve_samples();
  use(*recording_, reports_);
}

// The event ends now.
void Recorder::log(const char* kind, int64_t nanos, std::string subject, std::string detail) {
  recording_->events.add({kind, to_millis(recording_->age_nanos() - nanos), to_millis(nanos),
                          std::move(subject), std::move(detail)});
}

// --- Threads and the heap ---

void Recorder::thread_started(Thread& thread) {
  if (is_sampling_) begin_sampling(thread);
}

void Recorder::thread_ending(Thread& thread) {
  if (thread.sampled == nullptr) return;
  cpu_sampler_.remove(thread);
  const std::unique_ptr<SampledThread> ended(std::exchange(thread.sampled, nullptr));
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

void Recorder::allocating(Thread& thread, const Class& type, void* cell, size_t bytes) {
  const size_t sampled_bytes = is_sampling_ ? bytes_to_sample(*thread.platform, bytes) : 0;
  if (sampled_bytes == 0) return;
  const std::lock_guard guard(lock_);
  allocation_sampler_.add(*thread.platform, {static_cast<Object*>(cell), type, bytes, sampled_bytes},
                          *recording_, reports_);
}

void Recorder::collection_starting(bool is_full) {
  cpu_sampler_.begin_collecting();
  const std::lock_guard guard(lock_);
  if (is_full && is_sampling_) resolve_samples();
}

void Recorder::add_roots(RootSet& roots, heap::Reach reach) {
  const std::lock_guard guard(lock_);
  if (reach == heap::Reach::Young || !is_sampling_) return;
  for (const void* address : recording_->worth_keeping()) roots.add_metadata(address);
}

void Recorder::update_weak_pointers(const heap::SurvivorOf& survivor_of, heap::Reach /*reach*/) {
  const std::lock_guard guard(lock_);
  if (is_sampling_) allocation_sampler_.count_survivors(survivor_of, *recording_);
}

void Recorder::unloading_classes() {
  const std::lock_guard guard(lock_);
  if (recording_) recording_->places.forget_unloaded_methods();
}

void Recorder::collection_ended() {
  const heap::Collection heap = heap::statistics().latest();
  if (const std::lock_guard guard(lock_); recording_) {
    log("collection", heap.end_nanos - heap.start_nanos, heap::name_of(heap.cause),
        fmt::format("{}, {:.1f} MB to {:.1f} MB", heap.extent == heap::Extent::Young ? "minor" : "full",
                    megabytes(heap.before.used), megabytes(heap.after.used)));
  }
  cpu_sampler_.end_collecting();
}

// --- The JIT ---

void Recorder::compiled(std::unique_ptr<const CompilationReport> report, int64_t nanos) {
  const std::lock_guard guard(lock_);
  if (MethodRecord* record = recording_ ? recording_->places.find_record(report->method) : nullptr)
    record->recompiling_nanos += record->discards != 0 ? nanos : 0;
  if (recording_ && recording_->wanted.events) {
    log("compilation", nanos, stable_name(report->method),
        fmt::format("{}; {} bytes of code from the {}", report->why(), report->code.size(),
                    report->tier_name()));
  }
  reports_.add(std::move(report));
}

void Recorder::discarded(const Method& method, std::string why) {
  const std::lock_guard guard(lock_);
  if (!recording_) return;
  MethodRecord& record = recording_->places.record_of(method);
  record.discards++;
  record.last_discard = why;
  log("discard", 0, record.name, std::move(why));
}

void Recorder::declined(const Method& method, std::string why) {
  const std::lock_guard guard(lock_);
  if (recording_) log("refusal", 0, stable_name(method), std::move(why));
}

void Recorder::freeing(const void* code) {
  const std::lock_guard guard(lock_);
  const std::unique_ptr<const CompilationReport> report = reports_.take(code);
  if (recording_) recording_->locations.erase(report.get());
}

CompileTimer::CompileTimer() {
  if (is_recording()) Recorder::instance->cpu_sampler().begin_compiling();
}

CompileTimer::~CompileTimer() {
  if (is_recording()) Recorder::instance->cpu_sampler().end_compiling();
}

void record_compilation(std::unique_ptr<const CompilationReport> report, int64_t nanos) {
  Recorder::instance->compiled(std::move(report), nanos);
}

void record_discard(const Method& method, std::string why) {
  Recorder::instance->discarded(method, std::move(why));
}

void record_declined(const Method& method, std::string why) {
  Recorder::instance->declined(method, std::move(why));
}

void record_freeing(const void* code) { Recorder::instance->freeing(code); }

}  // namespace tamp::inspect
