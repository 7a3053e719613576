// A name or descriptor in modified UTF-8, interned so that equal text is an equal pointer.
// Invariant: whoever stores a symbol has interned it, holds it, or keeps alive the class that it came from.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tamp {

class Symbol {
 public:
  constexpr Symbol() = default;
  static Symbol intern(std::string_view text);  // for good; safe on any thread
  static Symbol find(std::string_view text);    // absent if nobody has interned it

  std::string_view text() const { return {c_str(), entry_->length}; }
  const char* c_str() const { return reinterpret_cast<const char*>(entry_ + 1); }
  uint32_t hash() const { return entry_->hash; }

  explicit operator bool() const { return entry_ != nullptr; }
  bool operator==(const Symbol&) const = default;
  bool operator==(std::string_view other) const { return text() == other; }

  // The text and a closing NUL follow the entry.
  struct Entry {
    uint32_t hash;
    uint32_t length;
    std::atomic<uint32_t> holds;
  };

  // Entries lie below 2 GB, so a table can hold one in 32 bits.
  explicit Symbol(const Entry* entry) : entry_(entry) {}
  const Entry* entry() const { return entry_; }

 private:
  const Entry* entry_ = nullptr;
};

// Symbols that are needed only as long as this lives: for one look-up, or by classes that may be unloaded.
// A symbol is freed with its last holder, unless somebody has interned it.
class HeldSymbols {
 public:
  HeldSymbols() = default;
  ~HeldSymbols();
  HeldSymbols(const HeldSymbols&) = delete;
  HeldSymbols& operator=(const HeldSymbols&) = delete;

  Symbol hold(std::string_view text);  // safe on any thread

 private:
  std::vector<Symbol::Entry*> entries_;
};

}  // namespace tamp
