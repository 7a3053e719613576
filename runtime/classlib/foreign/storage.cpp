#include "runtime/classlib/foreign/storage.h"

#include <algorithm>

#include "runtime/classlib/known.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::foreign {
namespace {

constexpr KnownField<Object*> kReturnType = {known::kMethodType, "rtype"};
constexpr KnownField<Array*> kParameterTypes = {known::kMethodType, "ptypes"};

constexpr KnownClass kStorage = {"jdk/internal/foreign/abi/VMStorage"};
constexpr KnownField<jbyte> kKind = {kStorage, "type"};
constexpr KnownField<jint> kIndexOrOffset = {kStorage, "indexOrOffset"};
enum : jbyte { kInteger = 0, kVector = 1, kStack = 3, kPlaceholder = 4 };

// By their x86 numbers: rdi, rsi, rdx, rcx, r8 and r9. The library also fills rax for a variadic function.
constexpr jint kIntegerRegisters[] = {7, 6, 2, 1, 8, 9};

int word_for(Object* storage) {
  if (storage == nullptr) return kOffsetInObject;
  const jint index = kIndexOrOffset(*storage);
  switch (kKind(*storage)) {
    case kPlaceholder: return kFunction + index;
    case kVector: return kFirstVector + index;
    case kStack: return kFirstOnStack + index / static_cast<jint>(sizeof(uint64_t));
    default: {
      const auto* found = std::ranges::find(kIntegerRegisters, index);
      return found != std::end(kIntegerRegisters)
                 ? kFirstInteger + static_cast<int>(found - kIntegerRegisters)
                 : int{kUnused};
    }
  }
}

}  // namespace

Signature::Signature(Object& method_type, Array& storages, Array& result_storages) {
  Array& types = *kParameterTypes(method_type);
  for (jint i = 0; i < storages.length; i++) {
    Object* storage = element(storages, i);
    const int word = word_for(storage);
    const bool is_on_stack = word >= kFirstOnStack && word != kOffsetInObject;
    if (is_on_stack) stack_words = std::max(stack_words, word - kFirstOnStack + 1);
    moves.push_back({class_of_mirror(*element(types, types.length - storages.length + i)).type,
                     static_cast<uint16_t>(word)});
  }
  results.type = class_of_mirror(*kReturnType(method_type)).type;
  for (Object* storage : references_in(result_storages))
    results.is_vector[results.count++] = kKind(*storage) == kVector;
}

Slot as_java_value(Type type, uint64_t word) {
  switch (type) {
    case Type::Boolean: return Slot::of(static_cast<uint8_t>(word) != 0);
    case Type::Byte: return Slot::of(static_cast<jbyte>(word));
    case Type::Char: return Slot::of(static_cast<jchar>(word));
    case Type::Short: return Slot::of(static_cast<jshort>(word));
    case Type::Int:
    case Type::Float: return Slot::of(static_cast<jint>(word));
    case Type::Void: return {};
    default: return Slot::of(static_cast<jlong>(word));
  }
}

}  // namespace tamp::foreign
