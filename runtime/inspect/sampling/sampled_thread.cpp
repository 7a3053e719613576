#include "runtime/inspect/sampling/sampled_thread.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "runtime/classlib/threads/java_threads.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::inspect {
namespace {

// When there are too many, names that differ only in their numbers become one, and at last all do.
const std::string& lasting_name(std::string name) {
  static std::mutex lock;
  static auto& names = *new std::set<std::string>();
  const std::lock_guard guard(lock);
  if (names.size() >= tuning::kMostThreadNames && !names.contains(name)) {
    std::ranges::replace_if(
        name, [](char letter) { return letter >= '0' && letter <= '9'; }, '*');
    name.erase(std::unique(name.begin(), name.end(), [](char a, char b) { return a == '*' && b == '*'; }),
               name.end());
  }
  if (names.size() >= 2 * tuning::kMostThreadNames && !names.contains(name)) name = "[others]";
  return *names.insert(std::move(name)).first;
}

}  // namespace

SampledThread& refresh_sampled_thread(Thread& platform) {
  SampledThread& sampled = platform.sampled != nullptr ? *platform.sampled : *new SampledThread();
  const std::string name = platform.is_listed ? thread_name(*platform.object) : "[VM]";
  if (sampled.name == nullptr || *sampled.name != name) sampled.name = &lasting_name(name);
  return *(platform.sampled = &sampled);
}

}  // namespace tamp::inspect
