#include "runtime/heap/collection/marking.h"

#include <sched.h>

#include <algorithm>

#include "runtime/meta/class_owner.h"

namespace tamp::heap {

// Nearly every object is a cache miss, so each waits in a short queue while the memory fetches it.
class Marking::Marker {
 public:
  explicit Marker(Marking& marking) : marking_(marking), marks_(marking.marks_) {}

  void work() {
    for (int until_offer = tuning::kObjectsBetweenOffers;;) {
      for (; queued_ - done_ < tuning::kPrefetchedObjects && !jobs.empty(); jobs.pop_back()) {
        __builtin_prefetch(jobs.back().object);
        queue_[queued_++ % tuning::kPrefetchedObjects] = jobs.back();
      }
      if (done_ == queued_) return;
      run(queue_[done_++ % tuning::kPrefetchedObjects]);
      if (--until_offer > 0) continue;
      until_offer = tuning::kObjectsBetweenOffers;
      marking_.offer_jobs(jobs);
    }
  }

  // An owner's objects and owners are alive with it.
  void reach(ClassOwner& first) {
    if (first.is_marked.exchange(true)) return;
    for (std::vector<ClassOwner*> owners = {&first}; !owners.empty();) {
      const ClassOwner& owner = *owners.back();
      owners.pop_back();
      for (Object* object : owner.kept_objects) jobs.push_back({object});
      for (ClassOwner* other : owner.kept_owners)
        if (!other->is_marked.exchange(true)) owners.push_back(other);
    }
  }

  std::vector<Job> jobs;
  std::vector<Object*> discovered;

 private:
  [[gnu::always_inline]] void run(Job job) {
    Object& object = *job.object;
    const Class& type = object.type();
    if (job.first_element == 0 && !marks_.claim(&object, object_bytes(object))) return;
    if (!type.owner->is_marked.load(std::memory_order_relaxed)) [[unlikely]]
      reach(*type.owner);

    const auto visit = [&](HeapRef<> field) __attribute__((always_inline)) {
      Object* target = field;
      if (target != nullptr && !marks_.is_marked(target)) jobs.push_back({target});
    };
    if (type.shape == Shape::Instance) [[likely]]
      return for_each_reference_at(object, type.reference_offsets, visit);
    if (type.shape == Shape::PrimitiveArray) return;
    if (type.shape == Shape::ReferenceArray) {
      const size_t length = object.as_array().length;
      const size_t end = std::min(length, job.first_element + tuning::kElementsPerPiece);
      if (end < length) jobs.push_back({&object, end});
      return for_each_element(object.as_array(), job.first_element, end, visit);
    }
    if (type.shape == Shape::Reference)
      return trace_reference(object, marking_.referents_, discovered, visit);
    for_each_reference(object, visit);
    reach_metadata_of(object);
  }

  void reach_metadata_of(Object& mirror_or_loader) {
    if (ClassOwner* owner =
            ClassOwner::of(mirror_or_loader.at<void*>(mirror_or_loader.type().metadata_offset)))
      reach(*owner);
  }

  Marking& marking_;
  Marks& marks_;
  Job queue_[tuning::kPrefetchedObjects];
  size_t queued_ = 0, done_ = 0;
};

void Marking::add_root(ClassOwner& owner) {
  if (owner.is_marked) return;
  Marker marker(*this);
  marker.reach(owner);
  shared_.insert(shared_.end(), marker.jobs.begin(), marker.jobs.end());
}

void Marking::mark() {
  Marker marker(*this);
  while (take_jobs(marker.jobs)) {
    marker.work();
    busy_markers_--;
  }
  const std::lock_guard guard(lock_);
  discovered.insert(discovered.end(), marker.discovered.begin(), marker.discovered.end());
}

// False once no marker has any job left.
bool Marking::take_jobs(std::vector<Job>& jobs) {
  for (;;) {
    {
      const std::lock_guard guard(lock_);
      if (!shared_.empty()) {
        jobs.swap(shared_);
        has_shared_jobs_ = false;
        busy_markers_++;
        return true;
      }
      if (busy_markers_ == 0) return false;
    }
    idle_markers_++;
    while (!has_shared_jobs_ && busy_markers_ != 0) sched_yield();
    idle_markers_--;
  }
}

// The oldest jobs lead to the most work.
void Marking::offer_jobs(std::vector<Job>& jobs) {
  if (idle_markers_.load(std::memory_order_relaxed) == 0 || has_shared_jobs_ || jobs.size() < 2) return;
  const auto middle = jobs.begin() + std::ssize(jobs) / 2;
  const std::lock_guard guard(lock_);
  shared_.insert(shared_.end(), jobs.begin(), middle);
  jobs.erase(jobs.begin(), middle);
  has_shared_jobs_ = true;
}

}  // namespace tamp::heap
