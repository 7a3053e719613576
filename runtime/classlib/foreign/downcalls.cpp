// Every function is called as if it took all the argument registers, and then some words on the stack. That
// does no harm to one that takes fewer, and needs no code for each signature.
#include "runtime/classlib/foreign/downcalls.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"

namespace tamp {
namespace {

using namespace foreign;

using Pair = Downcall::Pair;
using Caller = Downcall::Caller;

// A variadic prototype tells the function how many vector registers to save. A large structure goes on the
// stack as it is.
template <typename First, typename Second, size_t kStackWords>
Pair call(const uint64_t* words) {
  struct Returned {
    First first;
    Second second;
  };
  const auto function = reinterpret_cast<Returned (*)(...)>(words[kFunction]);
  const uint64_t* integer = words + kFirstInteger;
  const auto* vector = reinterpret_cast<const double*>(words + kFirstVector);
  const auto with = [&](const auto&... stack) {
    return function(integer[0], integer[1], integer[2], integer[3], integer[4], integer[5], vector[0],
                    vector[1], vector[2], vector[3], vector[4], vector[5], vector[6], vector[7], stack...);
  };
  if constexpr (kStackWords == 0)
    return std::bit_cast<Pair>(with());
  else
    return std::bit_cast<Pair>(
        with(*reinterpret_cast<const std::array<uint64_t, kStackWords>*>(words + kFirstOnStack)));
}

template <typename First, typename Second>
Caller caller_for(int stack_words) {
  constexpr int kFewWords = 8;
  return stack_words == 0           ? call<First, Second, 0>
         : stack_words <= kFewWords ? call<First, Second, kFewWords>
                                    : call<First, Second, kWordCount - kFirstOnStack>;
}

Caller caller_for(const Signature& signature) {
  const auto [first, second] = signature.results.is_vector;
  const int words = signature.stack_words;
  if (first) return second ? caller_for<double, double>(words) : caller_for<double, uint64_t>(words);
  return second ? caller_for<uint64_t, double>(words) : caller_for<uint64_t, uint64_t>(words);
}

constexpr KnownClass kEntryPoint = {"jdk/internal/foreign/abi/NativeEntryPoint"};
constexpr KnownField<const Downcall*> kDowncall = {kEntryPoint, "downcallStubAddress"};

// The body of MethodHandle.linkToNative, whose last argument is the entry point.
Result<Slot> link_to_native(Thread& thread, Method& method, Slot* arguments) {
  const Downcall& downcall = downcall_of(*arguments[method.argument_slots - 1].as<Object*>());
  uint64_t words[kWordCount];
  uint64_t* previous = words;
  for (const auto [type, word] : downcall.signature.moves) {
    if (word == kOffsetInObject)
      *previous += arguments->bits;
    else
      *(previous = &words[word]) = arguments->bits;
    arguments += slot_count(type);
  }

  Pair results;
  if (downcall.leaves_java) {
    const OutsideJava outside(thread, CallerHolds::Nothing);
    results = downcall.run(words);
  } else {
    results = downcall.run(words);
  }
  const Results& wanted = downcall.signature.results;
  for (int i = 0; wanted.count > 1 && i < wanted.count; i++)
    std::memcpy(reinterpret_cast<char*>(words[kReturnBuffer]) + wanted.offset_of(i), &results[i],
                sizeof results[i]);
  return as_java_value(wanted.type, results[0]);
}

jlong make(Thread& /*thread*/, Object& method_type, Object* /*abi*/, Array& storages, Array& result_storages,
           bool /*has_return_buffer*/, jint captured_state, bool leaves_java) {
  Signature signature(method_type, storages, result_storages);
  const Caller caller = caller_for(signature);
  return reinterpret_cast<jlong>(
      new Downcall{std::move(signature), caller, captured_state != 0, leaves_java});
}

bool discard(jlong address) {
  delete reinterpret_cast<Downcall*>(address);
  return true;
}

bool is_supported() { return true; }

#define STORAGES "[Ljdk/internal/foreign/abi/VMStorage;"

constexpr Binding kTable[] = {
    in_class("jdk/internal/vm/ForeignLinkerSupport").since(21),
    bind_static<"isSupported0", "()Z", is_supported>(),
    in_class(known::kMethodHandle.name).since(21),
    {.name = "linkToNative",
     .descriptor = "([Ljava/lang/Object;)Ljava/lang/Object;",
     .native = link_to_native,
     .intrinsic = Intrinsic::LinkToNative},
    in_class(kEntryPoint.name).since(21),
    bind_register_natives(),
    bind_static<"makeDowncallStub",
                "(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;" STORAGES STORAGES
                "ZIZ)J",
                make>(),
    bind_static<"freeDowncallStub0", "(J)Z", discard>(),
};

}  // namespace

extern constexpr Bindings kDowncallBindings = kTable;

bool Downcall::takes_only_registers() const {
  const auto is_register = [](Move move) {
    return move.type != Type::Reference &&
           (move.word == kFunction || (move.word >= kUnused && move.word < kFirstOnStack));
  };
  return !captures_errno && signature.results.count <= 1 && std::ranges::all_of(signature.moves, is_register);
}

Pair Downcall::run(const uint64_t* words) const {
  const Pair results = caller(words);
  if (captures_errno) *reinterpret_cast<int*>(words[kCapturedState]) = errno;
  return results;
}

const Downcall& foreign::downcall_of(Object& entry_point) { return *kDowncall(entry_point); }

}  // namespace tamp
