// Hears what the VM does, and keeps the Recording of the profile that is running.
// Invariant: samples are put into words before a collection can free what they point to.
#pragma once

#include <mutex>

#include "runtime/base/observer.h"
#include "runtime/inspect/sampling/allocation_sampler.h"
#include "runtime/inspect/sampling/cpu_sampler.h"

namespace tamp::inspect {

class Recorder final : public Observer, public heap::Participant {
 public:
  static inline Recorder* instance = nullptr;  // there is one from the first profile on

  // Events are recorded from here.
  void begin_recording(Wanted wanted);
  // These three are called at a safepoint of all threads.
  void begin_sampling();
  std::unique_ptr<Recording> end_recording();
  void run_round(int64_t nanos);

  // These are called inside Java.
  void note_end_of_startup();
  void resolve_if_due(int64_t round_cost_nanos);
  // Calls `use` with the recording up to now, unless nothing is being sampled.
  void read(const std::function<void(const Recording&, const CompilationReports&)>& use);

  // --- For the JIT ---
  CpuSampler& cpu_sampler() { return cpu_sampler_; }
  void compiled(std::unique_ptr<const CompilationReport> report, int64_t nanos);
  void discarded(const Method& method, std::string why);
  void declined(const Method& method, std::string why);
  void freeing(const void* code);

 private:
  void thread_started(Thread& thread) override;
  void thread_ending(Thread& thread) override;
  void allocating(Thread& thread, const Class& type, void* cell, size_t bytes) override;
  void collection_starting(bool is_full) override;
  void unloading_classes() override;
  void collection_ended() override;
  void add_roots(RootSet& roots, heap::Reach reach) override;
  void update_weak_pointers(const heap::SurvivorOf& survivor_of, heap::Reach reach) override;

  void begin_sampling(Thread& platform);
  // The caller of these holds `lock_`, and there is a recording.
  void log(const char* kind, int64_t nanos, std::string subject, std::string detail);
  void resolve_samples();

  CpuSampler cpu_sampler_;
  std::atomic<bool> is_sampling_ = false;
  std::once_flag has_joined_collector_;

  // Over the rest. Its holder comes to no safepoint. Who needs the compiler's lock too takes that first.
  std::mutex lock_;
  CompilationReports reports_;
  std::unique_ptr<Recording> recording_;
  AllocationSampler allocation_sampler_;
};

}  // namespace tamp::inspect
