#include "runtime/tooling/jvmti/tags.h"

#include <utility>

namespace tamp::jvmti {

jlong Tags::get(Object& object) {
  const std::lock_guard guard(lock_);
  const auto found = tags_.find(&object);
  return found != tags_.end() ? found->second : 0;
}

void Tags::set(Object& object, jlong tag) {
  std::call_once(has_joined_collector_, [&] { heap::add_participant(*this); });
  const std::lock_guard guard(lock_);
  if (tag == 0)
    tags_.erase(&object);
  else if (tags_.insert_or_assign(&object, tag).second)
    recent_.push_back(&object);
}

std::vector<std::pair<Object*, jlong>> Tags::all() {
  const std::lock_guard guard(lock_);
  return {tags_.begin(), tags_.end()};
}

void Tags::clear() {
  const std::lock_guard guard(lock_);
  tags_.clear();
}

std::vector<jlong> Tags::take_freed() {
  const std::lock_guard guard(lock_);
  return std::exchange(freed_, {});
}

// All are taken out first, since one object may have moved to where another was.
void Tags::update_weak_pointers(const heap::SurvivorOf& survivor_of, heap::Reach reach) {
  const std::lock_guard guard(lock_);
  std::vector<std::pair<Object*, jlong>> taken;
  if (reach == heap::Reach::All) {
    taken.assign(tags_.begin(), tags_.end());
    tags_.clear();
  }
  for (Object* object : std::exchange(recent_, {}))
    if (const auto entry = tags_.extract(object)) taken.emplace_back(object, entry.mapped());
  for (const auto& [object, tag] : taken) {
    if (Object* survivor = survivor_of(object))
      tags_[survivor] = tag;
    else
      freed_.push_back(tag);
  }
}

}  // namespace tamp::jvmti
