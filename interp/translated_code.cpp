// Publishes translations without a lock. Threads that race may each translate; both results are valid.
#include "interp/translated_code.h"

#include "interp/translation/translator.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/execution/slot_stack.h"

namespace tamp {

TranslatedCode& TranslatedCode::create(Method& method) {
  const interp::Translation translation = interp::translate_method(method, sizeof(TranslatedCode));
  auto* code = new (translation.memory) TranslatedCode{
      .method = &method,
      .bytes_above = interp::operand_offset(method.max_stack + kAppendixSlots),
  };
  if (method.replacement != nullptr) code->turn_calls_away();
  code->add(translation.entries);

  TranslatedCode* earlier = nullptr;
  return method.translated.compare_exchange_strong(earlier, code) ? *code : *earlier;
}

interp::Instruction* TranslatedCode::entry_at(int bci, int depth) {
  for (const Entries* some = newest_entries.load(std::memory_order_acquire); some; some = some->older) {
    for (const Entry& entry : some->entries)
      if (entry.bci == static_cast<uint32_t>(bci)) return entry.instruction.get();
  }
  const interp::Translation translation = interp::translate_from(*this, bci, depth);
  add(translation.entries);
  return static_cast<interp::Instruction*>(translation.memory);
}

void TranslatedCode::add(std::span<Entry> entries) {
  if (entries.empty()) return;
  auto* added = method->metadata().create<Entries>(Entries{entries, newest_entries.load()});
  while (!newest_entries.compare_exchange_weak(added->older, added)) {
  }
}

}  // namespace tamp
