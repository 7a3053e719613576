// Which parts of long old arrays have been stored to since the last collection.
//
// An element's card is the sum of its address and its array's, over the size of a card. That takes compiled
// code three instructions and one register, and no two such arrays ever share a card, however they are
// aligned.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/heap/heap_tuning.h"
#include "runtime/heap/range.h"
#include "runtime/object/heap_ref.h"

namespace tamp::heap {

struct Card {
  Array* array;
  uintptr_t number;

  static Card of(Array& array, const void* element) {
    return {&array, (reinterpret_cast<uintptr_t>(&array) + reinterpret_cast<uintptr_t>(element)) >>
                        tuning::kCardShift};
  }

  // Compiled code adds a card's number to this.
  static inline uint8_t* table = nullptr;
  static void create_table(Range addresses);

  bool is_dirty() const { return table[number] != 0; }
  void set_dirty(bool is_dirty) const { table[number] = is_dirty ? 1 : 0; }

  // The first card of an array may start before it.
  const char* start() const { return reinterpret_cast<const char*>(start_of(number)); }
  size_t first_index() const { return index_at(number); }
  size_t end_index() const { return index_at(number + 1); }

 private:
  uintptr_t start_of(uintptr_t card_number) const {
    return (card_number << tuning::kCardShift) - reinterpret_cast<uintptr_t>(array);
  }
  size_t index_at(uintptr_t card_number) const {
    const auto offset = static_cast<intptr_t>(start_of(card_number) - reinterpret_cast<uintptr_t>(array));
    return std::clamp<intptr_t>((offset - layout::kArrayElements) >> size_shift(Type::Reference), 0,
                                array->length);
  }
};

}  // namespace tamp::heap
