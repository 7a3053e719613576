#include "runtime/inspect/recorder.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/observer.h"
#include "runtime/heap/heap.h"
#include "runtime/inspect/recording.h"
#include "runtime/inspect/sampler.h"

namespace tamp::inspect {
namespace {

double megabytes(size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

class Recorder final : public Observer {
 public:
  Recorder(RecordingRequest request, CodeTest is_compiled)
      : sampler(is_compiled), request_(std::move(request)) {}

  void thread_started() override { sampler.add_current_thread(); }
  void thread_ending() override { sampler.remove_current_thread(); }
  void collection_starting() override { sampler.begin_collecting(); }

  void collection_ended() override {
    const heap::Collection heap = heap::statistics().latest();
    log({.kind = "collection",
         .nanos = heap.end_nanos - heap.start_nanos,
         .cause = heap::name_of(heap.cause),
         .detail =
             fmt::format("{}, {:.1f} MB to {:.1f} MB", heap.extent == heap::Extent::Young ? "minor" : "full",
                         megabytes(heap.before.used), megabytes(heap.after.used))});
    sampler.end_collecting();
  }

  void compiled(std::unique_ptr<const CompilationReport> report, int64_t nanos) {
    log({.kind = "compilation", .nanos = nanos, .method = &report->method, .compilation = report.get()});
    const SpinLock::Guard guard(lock_);
    recording_.compilations.push_back(std::move(report));
  }

  // The event ends now.
  void log(LoggedEvent event) {
    event.end_nanos = age_nanos();
    const SpinLock::Guard guard(lock_);
    recording_.events.push_back(std::move(event));
  }

  void end_startup() {
    recording_.startup_wall_nanos = age_nanos();
    recording_.startup_cpu_nanos = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    sampler.start();
  }

  void finish() {
    if (has_finished_.exchange(true)) return;
    // The process is about to end, so nothing here is worth freeing.
    const Recording& recording = *new Recording(take_recording());
    Heat& heat = *new Heat();
    RunProfile& profile = *new RunProfile(analyse(recording, heat));
    if (request_.prints_flat_profile) print_flat_profile(profile);
    if (request_.json_file.empty()) return;
    add_events(profile, recording);
    add_details(profile, recording, heat);
    write_json(profile, request_.json_file);
  }

  Sampler sampler;

 private:
  int64_t age_nanos() const { return monotonic_nanos() - start_nanos_; }

  Recording take_recording() {
    sampler.stop();
    const SpinLock::Guard guard(lock_);
    recording_.calls = sampler.tree().nodes();
    recording_.overhead_nanos = sampler.overhead_nanos();
    recording_.wall_nanos = age_nanos();
    std::sort(recording_.compilations.begin(), recording_.compilations.end(),
              [](const auto& a, const auto& b) { return a->code.data() < b->code.data(); });
    return std::exchange(recording_, {});
  }

  const RecordingRequest request_;
  const int64_t start_nanos_ = monotonic_nanos();
  std::atomic<bool> has_finished_ = false;
  SpinLock lock_;
  Recording recording_;
};

Recorder* recorder = nullptr;

}  // namespace

void start_recording(const RecordingRequest& request, CodeTest is_compiled) {
  if (request.is_empty()) return;
  observer = recorder = new Recorder(request, is_compiled);
  recording = true;
}

void note_end_of_startup() {
  if (is_recording()) recorder->end_startup();
}

void finish_recording() {
  if (is_recording()) recorder->finish();
}

CompileTimer::CompileTimer() {
  if (is_recording()) recorder->sampler.begin_compiling();
}

CompileTimer::~CompileTimer() {
  if (is_recording()) recorder->sampler.end_compiling();
}

void record_compilation(std::unique_ptr<const CompilationReport> report, int64_t nanos) {
  recorder->compiled(std::move(report), nanos);
}

void record_discard(const Method& method, std::string why) {
  recorder->log({.kind = "discard", .method = &method, .detail = std::move(why)});
}

void record_declined(const Method& method, std::string why) {
  recorder->log({.kind = "refusal", .method = &method, .detail = std::move(why)});
}

}  // namespace tamp::inspect
