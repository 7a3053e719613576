// Shortcuts that hand BigInteger's long computations to GMP. Java keeps a magnitude as ints, most significant
// first; GMP wants limbs of 64 bits, least significant first.
#include <gmp.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <string>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/shortcuts/shared_library.h"
#include "runtime/classlib/shortcuts/slices.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

struct Gmp : SharedLibrary {
  Gmp() : SharedLibrary("libgmp.so.10") {}

  TAMP_IMPORT(multiply_limbs, mpn_mul);
  TAMP_IMPORT(square_limbs, mpn_sqr);
  TAMP_IMPORT(initialize, mpz_init);
  TAMP_IMPORT(clear, mpz_clear);
  TAMP_IMPORT(multiply, mpz_mul);
  TAMP_IMPORT(quotient, mpz_tdiv_q);
  TAMP_IMPORT(remainder, mpz_tdiv_r);
  TAMP_IMPORT(divide, mpz_tdiv_qr);
  TAMP_IMPORT(modular_power, mpz_powm);
  TAMP_IMPORT(modular_inverse, mpz_invert);
  TAMP_IMPORT(gcd, mpz_gcd);
  TAMP_IMPORT(to_text, mpz_get_str);
};

constexpr KnownClass kBigInteger = {"java/math/BigInteger"};
constexpr KnownField<jint> kSignum = {kBigInteger, "signum"};
constexpr KnownField<Array*> kMagnitude = {kBigInteger, "mag"};

using Ints = View<uint32_t>;
using Magnitude = std::span<uint32_t>;
using Limb = mp_limb_t;
constexpr int kIntBits = 32, kLimbBits = 64;

// Java is as quick with fewer ints than this.
constexpr size_t kLeastInts = 4;
// GMP ends the process if it runs out of memory, where Java would throw.
constexpr size_t kMostInts = size_t{1} << 24;
// GMP keeps its smaller temporaries on the stack, for which it has this much besides the reserve.
constexpr uintptr_t kStackBytes = uintptr_t{64} << 10;

const Gmp* gmp() {
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return here > Thread::current().bounds.machine_limit + kStackBytes ? library_or_decline<Gmp>() : nullptr;
}

constexpr size_t limbs_for(size_t ints) { return (ints + 1) / 2; }

// The two ints that have `lower` others below them.
Limb load_limb(Magnitude magnitude, size_t lower) {
  Limb pair = 0;
  std::memcpy(&pair, &magnitude[magnitude.size() - lower - 2], sizeof pair);
  return std::rotl(pair, kIntBits);
}

void store_limb(Magnitude magnitude, size_t lower, Limb limb) {
  const Limb pair = std::rotl(limb, kIntBits);
  std::memcpy(&magnitude[magnitude.size() - lower - 2], &pair, sizeof pair);
}

void to_limbs(Magnitude magnitude, Limb* limbs) {
  for (size_t lower = 0; lower + 2 <= magnitude.size(); lower += 2) *limbs++ = load_limb(magnitude, lower);
  if (magnitude.size() % 2 != 0) *limbs = magnitude.front();
}

void from_limbs(const Limb* limbs, Magnitude magnitude) {
  for (size_t lower = 0; lower + 2 <= magnitude.size(); lower += 2) store_limb(magnitude, lower, *limbs++);
  if (magnitude.size() % 2 != 0) magnitude.front() = static_cast<uint32_t>(*limbs);
}

Object* with_value(Object* number, jint signum, Array* magnitude) {
  kSignum(*number) = signum;
  kMagnitude(*number) = magnitude;
  return number;
}

Array* new_magnitude(Class& ints, size_t length) {
  return length <= kMostInts ? new_array_or_decline(ints, static_cast<jint>(length)) : nullptr;
}

// --- Sums, differences, and products with one int. Turning their operands round for GMP would take longer
// ---

// Runs `step(x, y)` on two ints at a time, from the low end, and stores what it gives. Zeros lie above an
// operand.
template <typename Step>
std::optional<Array*> combine(Array& x, Magnitude y, size_t length, Step step) {
  Array* result = new_magnitude(x.type(), length);
  const bool is_done = result != nullptr && run_in_bulk(length * sizeof(jint), [&, step]() mutable {
                         const Magnitude longer = Ints::all(x), to = Ints::all(*result);
                         size_t done = 0;
                         for (; done + 2 <= y.size(); done += 2)
                           store_limb(to, done, step(load_limb(longer, done), load_limb(y, done)));
                         if (done < y.size() && done + 2 <= longer.size()) {
                           store_limb(to, done, step(load_limb(longer, done), y.front()));
                           done += 2;
                         }
                         for (; done + 2 <= longer.size(); done += 2)
                           store_limb(to, done, step(load_limb(longer, done), 0));
                         const Limb last =
                             step(done < longer.size() ? longer.front() : 0, done < y.size() ? y.front() : 0);
                         if (done + 2 == length) store_limb(to, done, last);
                         if (done + 1 == length) to.front() = static_cast<uint32_t>(last);
                       });
  return is_done ? std::optional(result) : std::nullopt;
}

// The top ints show whether the sum is longer, unless that hangs on the carry into them.
std::optional<Array*> add(Array& first, Array& second) {
  Array &x = first.length >= second.length ? first : second, &y = &x == &first ? second : first;
  if (x.length < kLeastIntsInLongMagnitude) return std::nullopt;
  const Limb top = Limb{Ints::all(x).front()} + (y.length == x.length ? Ints::all(y).front() : 0);
  if (top == UINT32_MAX) return std::nullopt;
  return combine(x, Ints::all(y), x.length + (top >> kIntBits), [carry = Limb{0}](Limb a, Limb b) mutable {
    const Limb partial = a + b, sum = partial + carry;
    carry = Limb{partial < a} | Limb{sum < partial};
    return sum;
  });
}

std::optional<Array*> subtract(Array& larger, Array& smaller) {
  if (larger.length < kLeastIntsInLongMagnitude || smaller.length > larger.length) return std::nullopt;
  return combine(larger, Ints::all(smaller), larger.length, [borrow = Limb{0}](Limb a, Limb b) mutable {
    const Limb partial = a - b, difference = partial - borrow;
    borrow = Limb{a < b} | Limb{partial < borrow};
    return difference;
  });
}

std::optional<Object*> multiply_by_int(Array& x, jint signed_factor, jint signum) {
  const Limb factor = static_cast<uint32_t>(signed_factor);
  if (x.length < kLeastIntsInLongMagnitude || factor == 0) return std::nullopt;
  const Limb top = Ints::all(x).front() * factor;
  if (top <= UINT32_MAX && top + factor - 1 > UINT32_MAX) return std::nullopt;
  const auto step = [factor, carry = Limb{0}](Limb a, Limb /*nothing*/) mutable {
    const unsigned __int128 product = static_cast<unsigned __int128>(a) * factor + carry;
    carry = product >> kLimbBits;
    return static_cast<Limb>(product);
  };
  const std::optional<Array*> magnitude = combine(x, {}, x.length + (top > UINT32_MAX ? 1 : 0), step);
  static Class& type = *boot_loader().classes.find(Symbol::intern(kBigInteger.name));
  Object* number = magnitude ? new_object_or_decline(type) : nullptr;
  return number != nullptr ? std::optional(with_value(number, signum, *magnitude)) : std::nullopt;
}

// --- Products below Java's threshold for Karatsuba's method ---

constexpr size_t kLimbsOnStack = 512, kMostShortLimbs = 3;

// For factors too short to repay a call to GMP. Fixed lengths leave no loop.
template <size_t kLimbs>
void multiply_short(Magnitude product, Magnitude x, Magnitude y) {
  const auto limb = [](Magnitude magnitude, size_t index) {
    const auto word = [&](size_t place) -> Limb {
      return place < magnitude.size() ? magnitude.rbegin()[place] : 0;
    };
    return word(2 * index + 1) << kIntBits | word(2 * index);
  };
  Limb result[2 * kLimbs] = {};
#pragma GCC unroll 4
  for (size_t row = 0; row < kLimbs; row++) {
    unsigned __int128 sum = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < kLimbs; i++) {
      sum = (sum >> kLimbBits) + static_cast<unsigned __int128>(limb(x, i)) * limb(y, row) + result[row + i];
      result[row + i] = static_cast<Limb>(sum);
    }
    result[row + kLimbs] = sum >> kLimbBits;
  }
  from_limbs(result, product);
}

bool multiply_long(Magnitude product, Magnitude x, Magnitude y) {
  if (x.size() < y.size()) std::swap(x, y);
  const size_t x_size = limbs_for(x.size()), y_size = limbs_for(y.size());
  const Gmp* library = y.empty() ? nullptr : gmp();
  return library != nullptr && run_in_bulk(x_size * y_size, [&] {
           Limb on_stack[kLimbsOnStack];
           const size_t needed = 2 * (x_size + y_size);
           const auto on_heap =
               needed > kLimbsOnStack ? std::make_unique_for_overwrite<Limb[]>(needed) : nullptr;
           Limb* const a = on_heap ? on_heap.get() : on_stack;
           Limb *const b = a + x_size, *const result = b + y_size;
           to_limbs(x, a);
           to_limbs(y, b);
           if (x.data() == y.data() && x.size() == y.size())
             library->square_limbs(result, a, static_cast<mp_size_t>(x_size));
           else
             library->multiply_limbs(result, a, static_cast<mp_size_t>(x_size), b,
                                     static_cast<mp_size_t>(y_size));
           from_limbs(result, product);
         });
}

[[gnu::always_inline]] inline bool multiply_into(Magnitude product, Magnitude x, Magnitude y) {
  const size_t limbs = limbs_for(std::max(x.size(), y.size()));
  if (limbs > kMostShortLimbs) return multiply_long(product, x, y);
  if (limbs == kMostShortLimbs)
    multiply_short<kMostShortLimbs>(product, x, y);
  else
    multiply_short<kMostShortLimbs - 1>(product, x, y);
  return true;
}

[[gnu::always_inline]] inline std::optional<Array*> multiply_to_length(Array& x, jint x_length, Array& y,
                                                                       jint y_length, Array* result) {
  const jlong length = jlong{x_length} + y_length;
  if (!Ints::contains(x, 0, x_length) || !Ints::contains(y, 0, y_length) || length > jlong{kMostInts})
    return std::nullopt;
  if (result == nullptr || result->length < length) result = new_magnitude(x.type(), length);
  if (result == nullptr || !multiply_into(Ints::all(*result).first(length), Ints::all(x).first(x_length),
                                          Ints::all(y).first(y_length)))
    return std::nullopt;
  return result;
}

std::optional<Array*> square_to_length(Array& x, jint length, Array& result, jint result_length) {
  if (result_length != jlong{2} * length || result.length != result_length) return std::nullopt;
  return multiply_to_length(x, length, x, length, &result);
}

// --- Whole operations, from BigIntegers to a new one ---

size_t ints_in(Object& number) { return kMagnitude(number)->length; }

// A copy for GMP to read.
class Operand {
 public:
  explicit Operand(Object& number) : magnitude_(Ints::all(*kMagnitude(number))), signum_(kSignum(number)) {}

  // It touches no reference, so it may run outside Java.
  mpz_srcptr convert() {
    const size_t size = limbs_for(magnitude_.size());
    limbs_ = std::make_unique_for_overwrite<Limb[]>(size + 1);
    to_limbs(magnitude_, limbs_.get());
    value_ = {._mp_alloc = 0, ._mp_size = signum_ * static_cast<int>(size), ._mp_d = limbs_.get()};
    return &value_;
  }

 private:
  Magnitude magnitude_;
  jint signum_;
  std::unique_ptr<Limb[]> limbs_;
  __mpz_struct value_ = {};
};

// One operation. Its work is done outside Java, however long it takes.
class Computation {
 public:
  // It may run if the longest operand is neither short nor huge.
  explicit Computation(size_t ints)
      : library_(ints >= kLeastInts && ints <= kMostInts ? gmp() : nullptr),
        thread_(library_ != nullptr ? ask_for_safepoints() : nullptr) {
    if (!may_run()) return;
    for (__mpz_struct& result : results_) library_->initialize(&result);
  }
  ~Computation() {
    if (!may_run()) return;
    for (__mpz_struct& result : results_) library_->clear(&result);
  }
  Computation(const Computation&) = delete;
  Computation& operator=(const Computation&) = delete;

  bool may_run() const { return thread_ != nullptr; }
  Thread& thread() const { return *thread_; }

  auto finish(auto make_result) const { return allocate_or_decline(*thread_, make_result); }

  // `compute` is given the library, the results, and the operands.
  template <typename Compute, typename... Operands>
  auto run(Compute compute, Operands... operands) {
    const OutsideJava outside(*thread_);
    return compute(*library_, results_, operands.convert()...);
  }

  Result<Object*> result(int index) const {
    const __mpz_struct& value = results_[index];
    Class& type = *TRY(kBigInteger.load(*thread_));
    if (value._mp_size == 0) return static_field<Object*>(type, "ZERO").load();
    const int size = std::abs(value._mp_size);
    const jint ints = 2 * size - (value._mp_d[size - 1] >> kIntBits == 0 ? 1 : 0);
    Array* magnitude = TRY(allocate_array(*thread_, primitive_array_class(Type::Int), ints));
    if (ints * sizeof(jint) > tuning::kBytesBetweenPolls) {
      const OutsideJava outside(*thread_);
      from_limbs(value._mp_d, Ints::all(*magnitude));
    } else {
      from_limbs(value._mp_d, Ints::all(*magnitude));
    }
    return with_value(TRY(allocate(*thread_, type)), mpz_sgn(&value), magnitude);
  }

  Result<Array*> both_results() const {
    Array* pair = TRY(kBigInteger.allocate_array(*thread_, std::size(results_)));
    for (int i = 0; i < pair->length; i++) {
      Object* number = TRY(result(i));
      element(*pair, i) = number;
    }
    return pair;
  }

 private:
  const Gmp* library_;
  Thread* thread_;
  __mpz_struct results_[2];
};

template <auto kFunction, typename... Others>
std::optional<Object*> apply(Object& first, Others&... others) {
  Computation computation(std::max({ints_in(first), ints_in(others)...}));
  if (!computation.may_run()) return std::nullopt;
  computation.run(
      [](const Gmp& gmp, mpz_ptr result, auto... operands) { (gmp.*kFunction)(result, operands...); },
      Operand(first), Operand(others)...);
  return computation.finish([&] { return computation.result(0); });
}

std::optional<Object*> multiply(Object& first, Object& second) {
  return apply<&Gmp::multiply>(first, second);
}
std::optional<Object*> square(Object& number) { return multiply(number, number); }

// GMP on one processor is quicker than Java on several.
std::optional<Object*> multiply_in_one_thread(Object& first, Object& second, bool /*in_parallel*/,
                                              jint /*depth*/) {
  return multiply(first, second);
}
std::optional<Object*> square_in_one_thread(Object& number, bool /*in_parallel*/, jint /*depth*/) {
  return square(number);
}

// Java answers these without a new number.
std::optional<Object*> gcd(Object& first, Object& second) {
  return kSignum(first) != 0 && kSignum(second) != 0 ? apply<&Gmp::gcd>(first, second) : std::nullopt;
}

// The caller has made the exponent and the modulus positive.
std::optional<Object*> modular_power(Object& base, Object& exponent, Object& modulus) {
  if (kSignum(exponent) <= 0 || kSignum(modulus) <= 0) return std::nullopt;
  return apply<&Gmp::modular_power>(base, exponent, modulus);
}

// Java throws if there is no inverse.
std::optional<Object*> modular_inverse(Object& number, Object& modulus) {
  if (kSignum(modulus) <= 0 || ints_in(modulus) < kLeastInts) return std::nullopt;
  Computation computation(std::max(ints_in(number), ints_in(modulus)));
  const auto invert = [](const Gmp& gmp, mpz_ptr result, auto... operands) {
    return gmp.modular_inverse(result, operands...) != 0;
  };
  if (!computation.may_run() || !computation.run(invert, Operand(number), Operand(modulus)))
    return std::nullopt;
  return computation.finish([&] { return computation.result(0); });
}

bool is_long_division(Object& dividend, Object& divisor) {
  return kSignum(divisor) != 0 && ints_in(divisor) <= ints_in(dividend);
}

template <auto kFunction>
std::optional<Object*> divide(Object& dividend, Object& divisor) {
  return is_long_division(dividend, divisor) ? apply<kFunction>(dividend, divisor) : std::nullopt;
}

std::optional<Array*> divide_with_remainder(Object& dividend, Object& divisor) {
  Computation computation(is_long_division(dividend, divisor) ? ints_in(dividend) : 0);
  if (!computation.may_run()) return std::nullopt;
  computation.run([](const Gmp& gmp, mpz_ptr results,
                     auto... operands) { gmp.divide(results, results + 1, operands...); },
                  Operand(dividend), Operand(divisor));
  return computation.finish([&] { return computation.both_results(); });
}

// A subclass may override the methods through which Java's code reads the number.
std::optional<Object*> to_string(Object& number, jint radix) {
  constexpr jint kLargestRadix = 36;
  if (radix < 2 || radix > kLargestRadix || !kBigInteger.is(number.type())) return std::nullopt;
  const size_t ints = ints_in(number),
               most_digits = ints * kIntBits / (std::bit_width(unsigned(radix)) - 1) + 1;
  Computation computation(ints);
  if (!computation.may_run()) return std::nullopt;
  const auto print = [&](const Gmp& gmp, mpz_ptr /*results*/, mpz_srcptr value) {
    std::string text(most_digits + sizeof "-0", '\0');
    text.resize(std::strlen(gmp.to_text(text.data(), radix, value)));
    return text;
  };
  const std::string text = computation.run(print, Operand(number));
  return computation.finish([&] { return new_string(computation.thread(), text); });
}

#define BIG "Ljava/math/BigInteger;"

constexpr Binding kTable[] = {
    speeding_up(kBigInteger.name),
    bind_static<"add", "([I[I)[I", add>(),
    bind_static<"subtract", "([I[I)[I", subtract>(),
    bind_static<"multiplyByInt", "([III)" BIG, multiply_by_int>(),
    bind_static<"implMultiplyToLen", "([II[II[I)[I", multiply_to_length>(),
    bind_static<"implSquareToLen", "([II[II)[I", square_to_length>(),
    bind_static<"multiplyKaratsuba", "(" BIG BIG ")" BIG, multiply>(),
    bind_static<"multiplyToomCook3", "(" BIG BIG ")" BIG, multiply>().until(17),
    bind_instance<"squareKaratsuba", "()" BIG, square>(),
    bind_instance<"squareToomCook3", "()" BIG, square>().until(17),
    bind_static<"multiplyToomCook3", "(" BIG BIG "ZI)" BIG, multiply_in_one_thread>().since(21),
    bind_instance<"squareToomCook3", "(ZI)" BIG, square_in_one_thread>().since(21),
    bind_instance<"divideKnuth", "(" BIG ")" BIG, divide<&Gmp::quotient>>(),
    bind_instance<"remainderKnuth", "(" BIG ")" BIG, divide<&Gmp::remainder>>(),
    bind_instance<"divideAndRemainderKnuth", "(" BIG ")[" BIG, divide_with_remainder>(),
    bind_instance<"divideAndRemainderBurnikelZiegler", "(" BIG ")[" BIG, divide_with_remainder>(),
    bind_instance<"oddModPow", "(" BIG BIG ")" BIG, modular_power>(),
    bind_instance<"modInverse", "(" BIG ")" BIG, modular_inverse>(),
    bind_instance<"gcd", "(" BIG ")" BIG, gcd>(),
    bind_instance<"toString", "(I)Ljava/lang/String;", to_string>(),
};

}  // namespace

extern constexpr Bindings kBigIntegerShortcuts = kTable;

}  // namespace tamp
