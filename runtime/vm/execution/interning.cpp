// The table of interned strings, with open addressing. It is guarded by the HeapLock, and a full collection
// leaves a tombstone for each string that nothing else keeps alive.
#include <algorithm>
#include <bit>
#include <vector>

#include "runtime/heap/heap_lock.h"
#include "runtime/heap/participants.h"
#include "runtime/object/write_barrier.h"
#include "runtime/vm/execution/strings.h"

namespace tamp {
namespace {

std::string_view bytes_of(const StringChars& chars) {
  return {reinterpret_cast<const char*>(chars.bytes().data()), chars.bytes().size()};
}

class InternTable final : heap::Participant {
 public:
  InternTable() { heap::add_participant(*this); }

  Object* find_or_add(Object& string) {
    const StringChars chars(string);
    const size_t hash = std::hash<std::string_view>()(bytes_of(chars)) | kUsed;
    Entry& entry = probe(hash, [&](Object& other) {
      const StringChars other_chars(other);
      return other_chars.is_latin1() == chars.is_latin1() && bytes_of(other_chars) == bytes_of(chars);
    });
    if (entry.string != nullptr) return entry.string;
    entry = {hash, &string};
    pin_until_old(string);
    if (++used_ > entries_.size() / 4 * 3) rebuild();
    return &string;
  }

 private:
  static constexpr size_t kUsed = size_t{1} << 63, kMinEntries = 2048;

  struct Entry {
    size_t hash;     // 0 if the entry was never used
    Object* string;  // null in a tombstone
  };

  // The entry of the string that `matches`, or else the unused one where it belongs.
  template <typename Matches>
  Entry& probe(size_t hash, Matches matches) {
    for (size_t i = hash;; i++) {
      Entry& entry = entries_[i & (entries_.size() - 1)];
      if (entry.hash == 0 || (entry.hash == hash && entry.string != nullptr && matches(*entry.string)))
        return entry;
    }
  }

  void rebuild() {
    std::vector<Entry> live = std::move(entries_);
    std::erase_if(live, [](const Entry& entry) { return entry.string == nullptr; });
    used_ = live.size();
    entries_ = std::vector<Entry>(std::max(kMinEntries, std::bit_ceil(2 * used_)));
    for (const Entry& entry : live) probe(entry.hash, [](Object& /*other*/) { return false; }) = entry;
  }

  void update_weak_pointers(const heap::SurvivorOf& survivor_of, heap::Reach reach) override {
    if (reach == heap::Reach::Young) return;
    for (Entry& entry : entries_) {
      if (entry.string != nullptr) entry.string = survivor_of(entry.string);
    }
  }

  std::vector<Entry> entries_ = std::vector<Entry>(kMinEntries);
  size_t used_ = 0;  // with the tombstones
};

}  // namespace

Object* intern(Object& string) {
  const HeapLock lock;
  static auto& table = *new InternTable();
  return table.find_or_add(string);
}

Result<Object*> intern(Thread& thread, std::string_view text) {
  return intern(*TRY(new_string(thread, text)));
}

}  // namespace tamp
