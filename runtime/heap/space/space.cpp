#include "runtime/heap/space/space.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace tamp::heap {
namespace {

// Finds the small objects at rising addresses, and walks over no object twice.
class ObjectFinder {
 public:
  explicit ObjectFinder(const Blocks& blocks) : blocks_(blocks) {}

  Object* object_at(const char* address) {
    char* start = blocks_.start_of_objects_at(address);
    if (start == nullptr) return nullptr;
    if (start != std::exchange(start_, start)) next_ = start;
    for (;; next_ += object_bytes(next())) {
      if (next().class_address == 0) return nullptr;
      if (address < next_ + object_bytes(next())) return &next();
    }
  }

 private:
  Object& next() const { return *reinterpret_cast<Object*>(next_); }

  const Blocks& blocks_;
  char* start_ = nullptr;
  char* next_ = nullptr;
};

}  // namespace

std::vector<Object*> Space::objects_in(const RootSet& roots) const {
  std::vector<Object*> objects;
  std::vector<const char*> candidates;
  for (const auto [word, kind] : roots.all()) {
    const auto* address = reinterpret_cast<const char*>(word);
    if (kind == RootSet::Root::Kind::Object) objects.push_back(reinterpret_cast<Object*>(word));
    if (kind == RootSet::Root::Kind::Ambiguous && addresses.contains(address)) candidates.push_back(address);
  }
  std::ranges::sort(candidates);
  ObjectFinder finder(blocks);
  for (const char* address : candidates) {
    Object* object = large.object_at(address);
    if (object != nullptr || (object = finder.object_at(address)) != nullptr) objects.push_back(object);
  }
  return objects;
}

Object* Space::try_to_move_large(Range run) {
  char* copy = large.take(run.bytes()).pages.start;
  if (copy == nullptr) return nullptr;
  std::memcpy(copy, run.start, run.bytes());
  marks.mark(copy, run.bytes());
  marks.clear({run.start, run.start + layout::kArrayElements});
  return forward(*reinterpret_cast<Object*>(run.start), copy);
}

}  // namespace tamp::heap
