// Keeps a request to end the process waiting, for as long as that would leave something half done.
#pragma once

#include <csignal>

namespace tamp {

inline constexpr int kEndingSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

// It holds them for the calling thread only.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int number : kEndingSignals) sigaddset(&held, number);
    pthread_sigmask(SIG_BLOCK, &held, &earlier_mask_);
  }
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr); }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

  const sigset_t& earlier_mask() const { return earlier_mask_; }

 private:
  sigset_t earlier_mask_;
};

}  // namespace tamp
