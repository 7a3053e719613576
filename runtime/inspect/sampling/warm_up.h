// What the CPU time has gone to, in equal steps of wall time. The steps grow as the run goes on, so this
// never allocates, and a signal handler may add to it.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/base/system/machine.h"
#include "runtime/inspect/inspect_tuning.h"
#include "runtime/inspect/run_profile.h"

namespace tamp::inspect {

class WarmUp {
 public:
  explicit WarmUp(int64_t origin_nanos = 0) : origin_nanos_(origin_nanos) {}

  // The time ends now.
  void add(double WarmUpStep::*part, int64_t nanos) {
    const int64_t age = monotonic_nanos() - origin_nanos_;
    while (age / step_nanos_ >= std::ssize(steps_)) widen_steps();
    steps_[age / step_nanos_].*part += static_cast<double>(nanos) / kNanosPerMilli;
  }

  std::vector<WarmUpStep> steps_until_now() const {
    const int64_t count = std::min((monotonic_nanos() - origin_nanos_) / step_nanos_ + 1, std::ssize(steps_));
    std::vector<WarmUpStep> steps(steps_.begin(), steps_.begin() + count);
    for (int64_t i = 0; i < count; i++)
      steps[i].end_ms = static_cast<double>((i + 1) * step_nanos_) / kNanosPerMilli;
    return steps;
  }

 private:
  void widen_steps() {
    for (size_t i = 0; i < steps_.size(); i++) {
      const WarmUpStep narrow = std::exchange(steps_[i], {});
      for (double WarmUpStep::*part : kWarmUpParts) steps_[i / 2].*part += narrow.*part;
    }
    step_nanos_ *= 2;
  }

  int64_t origin_nanos_;
  int64_t step_nanos_ = tuning::kShortestWarmUpStepNanos;
  std::array<WarmUpStep, tuning::kWarmUpSteps> steps_ = {};
};

}  // namespace tamp::inspect
