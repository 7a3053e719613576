#include "runtime/heap/collection/verification.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "runtime/base/check.h"

namespace tamp::heap {
namespace {

void check_roots(const Space& space, std::span<Object* const> roots) {
  RootSet as_words;
  as_words.add_ambiguous(roots.data(), roots.data() + roots.size());
  const std::vector<Object*> objects = space.objects_in(as_words);
  for (Object* root : roots) {
    if (!std::ranges::binary_search(objects, root))
      fatal(fmt::format("the root {} is no object", static_cast<void*>(root)));
  }
}

}  // namespace

void check_remembered_set(const Space& space, const RememberedSet& remembered,
                          std::span<Object* const> roots) {
  check_roots(space, roots);
  const std::unordered_set<Object*> pinned(remembered.pinned.begin(), remembered.pinned.end());
  std::unordered_set<Object*> objects(remembered.objects.begin(), remembered.objects.end());
  std::unordered_set<uintptr_t> cards;
  for (const Card card : remembered.cards) cards.insert(card.number);

  space.for_each_marked_object([&](Object& holder) {
    const bool is_watched = holder.has_flag(lock_word::kWatched);
    if (!is_watched && !objects.contains(&holder))
      fatal(fmt::format("an old {} is neither watched nor remembered", holder.type().java_name()));
    for_each_reference(holder, [&](HeapRef<> field) {
      Object* target = field;
      if (target == nullptr) return;
      const auto complain = [&](const char* fault) {
        fatal(fmt::format("offset {} of an old {} {}", field.offset(), holder.type().java_name(), fault));
      };
      if (!space.addresses.contains(target)) complain("leads out of the heap");
      if (!is_watched || space.marks.is_marked(target) || pinned.contains(target)) return;
      if (!holder.has_flag(lock_word::kHasCards) ||
          !cards.contains(Card::of(holder.as_array(), &holder.at<char>(field.offset())).number))
        complain("leads to a young object, but was stored without the write barrier");
    });
  });
}

}  // namespace tamp::heap
