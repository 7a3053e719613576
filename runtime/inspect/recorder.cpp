#include "runtime/inspect/recorder.h"

#include <fmt/core.h>

#include "runtime/base/observer.h"
#include "runtime/base/options.h"
#include "runtime/inspect/recording.h"
#include "runtime/inspect/sampler.h"
#include "runtime/object/heap.h"

namespace tamp::inspect {
namespace {

double megabytes(size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

class Recorder final : public Observer {
 public:
  Recorder(RecordingRequest request, CodeTest is_compiled)
      : sampler(is_compiled), request_(std::move(request)) {}

  void thread_started() override { sampler.add_current_thread(); }
  void thread_ending() override { sampler.remove_current_thread(); }
  void collection_starting() override { sampler.begin_interlude(CLOCK_PROCESS_CPUTIME_ID); }

  void collection_ended() override {
    const heap::Statistics heap = heap::statistics();
    log("collection", heap::name_of(heap.cause), heap.end_nanos - heap.start_nanos,
        fmt::format("{:.1f} MB to {:.1f} MB", megabytes(heap.before.used), megabytes(heap.after.used)));
    sampler.end_interlude(Step::Kind::Collecting);
  }

  void compiled(CompilationReport report) {
    log("compilation", stable_name(*report.method), report.nanos,
        fmt::format("{}; {} bytes of code", report.why, report.code_bytes));
    const SpinLock::Guard guard(lock_);
    recording_.compilations[report.code] = std::move(report);
  }

  void discarded(const uint8_t* code, std::string why) {
    if (const Method* method = method_compiled_at(code))
      log("discard", stable_name(*method), 0, std::move(why));
  }

  // The event ends now.
  void log(const char* kind, std::string subject, int64_t nanos, std::string detail) {
    Event event = {kind, to_millis(age_nanos() - nanos), to_millis(nanos), std::move(subject),
                   std::move(detail)};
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
    const Recording recording = take_recording();
    Heat heat;
    RunProfile profile = analyse(recording, heat);
    if (request_.prints_flat_profile) print_flat_profile(profile);
    if (request_.json_file.empty()) return;
    if (records_details) add_details(profile, recording, heat);
    write_json(profile, request_.json_file);
  }

  Sampler sampler;

 private:
  int64_t age_nanos() const { return monotonic_nanos() - start_nanos_; }

  const Method* method_compiled_at(const uint8_t* code) {
    const SpinLock::Guard guard(lock_);
    const auto found = recording_.compilations.find(code);
    return found != recording_.compilations.end() ? found->second.method : nullptr;
  }

  Recording take_recording() {
    sampler.stop();
    const SpinLock::Guard guard(lock_);
    recording_.calls = sampler.tree().nodes();
    recording_.overhead_nanos = sampler.overhead_nanos();
    recording_.wall_nanos = age_nanos();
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
  records_details = !request.json_file.empty();
  options.unload_classes = false;  // samples and reports point to methods and code until the end
}

void note_end_of_startup() {
  if (is_recording()) recorder->end_startup();
}

void finish_recording() {
  if (is_recording()) recorder->finish();
}

CompileTimer::CompileTimer() {
  if (is_recording()) recorder->sampler.begin_interlude(CLOCK_THREAD_CPUTIME_ID);
}

CompileTimer::~CompileTimer() {
  if (is_recording()) recorder->sampler.end_interlude(Step::Kind::Compiling);
}

void record_compilation(CompilationReport report) { recorder->compiled(std::move(report)); }
void record_discard(const uint8_t* code, std::string why) { recorder->discarded(code, std::move(why)); }
void record_declined(const Method& method, const char* why) {
  recorder->log("refusal", stable_name(method), 0, why);
}

}  // namespace tamp::inspect
