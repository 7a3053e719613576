// What is kept alive from outside the heap, by one thread or by all of the VM. No object that a root names
// moves.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tamp {

struct Object;

class RootSet {
 public:
  struct Root {
    enum class Kind : uint8_t {
      Object,
      Metadata,   // an address in a class's metadata or in compiled code, which must not be unloaded
      Ambiguous,  // a word of a C++ frame: it may point to or into either of those, or be anything else
    };
    uintptr_t word;
    Kind kind;
  };

  void add_object(const Object* object) { add(reinterpret_cast<uintptr_t>(object), Root::Kind::Object); }
  void add_metadata(const void* address) { add(reinterpret_cast<uintptr_t>(address), Root::Kind::Metadata); }
  // It reads whole frames, with the gaps that a sanitizer leaves between their variables.
  [[gnu::no_sanitize_address]] void add_ambiguous(const void* begin, const void* end) {
    for (const auto* word = static_cast<const uintptr_t*>(begin); word + 1 <= end; word++)
      add(*word, Root::Kind::Ambiguous);
  }

  void add_all(const RootSet& other) {
    roots_.insert(roots_.end(), other.roots_.begin(), other.roots_.end());
  }

  void clear() { roots_.clear(); }
  std::span<const Root> all() const { return roots_; }

 private:
  void add(uintptr_t word, Root::Kind kind) {
    if (word != 0) roots_.push_back({word, kind});
  }

  std::vector<Root> roots_;
};

}  // namespace tamp
