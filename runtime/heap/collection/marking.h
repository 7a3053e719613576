// The marking of a full collection, on as many threads as Boehm lends. It moves nothing.
//
// Each marker has a stack that grows as far as it must, and gives half of it away when another has run out.
// So the time is linear in what lives, whatever its shape.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "runtime/heap/space/marks.h"
#include "runtime/heap/weak_references.h"

namespace tamp {
struct ClassOwner;
}

namespace tamp::heap {

class Marking {
 public:
  Marking(Marks& marks, ReferentPolicy referents) : marks_(marks), referents_(referents) {}

  // Before marking, or once all markers have returned.
  void add_root(Object& object) { shared_.push_back({&object}); }
  void add_root(ClassOwner& owner);

  // Any number of threads may call this, at once or in turn. It returns when there is nothing left to mark.
  void mark();

  std::vector<Object*> discovered;  // see `trace_reference`

 private:
  class Marker;

  // An object that may not be marked yet, or else the rest of a marked array.
  struct Job {
    Object* object;
    size_t first_element = 0;
  };

  bool take_jobs(std::vector<Job>& jobs);
  void offer_jobs(std::vector<Job>& jobs);

  Marks& marks_;
  const ReferentPolicy referents_;
  std::mutex lock_;  // for `shared_`, `discovered` and a rise of `busy_markers_`
  std::vector<Job> shared_;
  std::atomic<int> busy_markers_ = 0;
  std::atomic<bool> has_shared_jobs_ = false;
  std::atomic<int> idle_markers_ = 0;
};

}  // namespace tamp::heap
