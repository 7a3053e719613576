// The loops of loops.Cases in C++, to show what a static compiler makes of them.
// Invariant: a case draws the same numbers and gives the same digest as its namesake in Java.
// Arguments: LENGTH NAME SECONDS.

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace {

using Repeat = std::function<void(int calls)>;
using Matrix = double* const*;

// The counterpart of harness.Data.
class Data {
 public:
  explicit Data(int length) : length(length), elements(length) {}

  int32_t next_int() {
    state_ = state_ * 6364136223846793005u + 1442695040888963407u;
    return static_cast<int32_t>(state_ >> 32);
  }

  template <typename T>
  void use(T result) {
    if constexpr (std::is_floating_point_v<T>) {
      sink_ += std::bit_cast<uint64_t>(static_cast<double>(result));
    } else {
      sink_ += result;
    }
  }

  // An array that is no part of the digest.
  template <typename T>
  T* allocate(int count) {
    auto array = std::make_shared<std::vector<T>>(count);
    owned_.push_back(array);
    return array->data();
  }

  template <typename T>
  T* array(int count) {
    T* values = allocate<T>(count);
    std::generate_n(values, count, [this] { return next<T>(); });
    digests_.emplace_back([=](uint64_t digest) {
      for (int i = 0; i < count; i++) digest = std::rotl(digest, 5) * 31 + bits(values[i]);
      return digest;
    });
    return values;
  }

  template <typename T>
  T* array() {
    return array<T>(length);
  }

  int32_t* ints_below(uint32_t bound) {
    auto* values = array<int32_t>();
    for (int i = 0; i < length; i++) values[i] = (static_cast<uint32_t>(values[i]) >> 1) % bound;
    return values;
  }

  uint8_t* text() {
    auto* letters = array<uint8_t>();
    for (int i = 0; i < length; i++) letters[i] = "etaoin shrdlu, ETAOIN cmfwyp 123"[letters[i] & 31];
    return letters;
  }

  Matrix matrix(int side) {
    auto* rows = allocate<double*>(side);
    std::generate_n(rows, side, [&] { return array<double>(side); });
    return rows;
  }

  int square_side() {
    int side = std::min(length, std::max(120, static_cast<int>(std::sqrt(length))));
    elements = side * side;
    return side;
  }

  int64_t digest() const {
    uint64_t digest = sink_;
    for (const auto& add : digests_) digest = add(digest);
    return digest;
  }

  const int length;
  int elements;

 private:
  template <typename T>
  T next() {
    if constexpr (std::is_floating_point_v<T>) return (next_int() >> 8) / 0x1p23;
    if constexpr (sizeof(T) == 8) return next_int() * 0x9E3779B97F4A7C15u;
    return next_int();
  }

  template <typename T>
  static int64_t bits(T value) {
    using Signed =
        std::tuple_element_t<std::countr_zero(sizeof(T)), std::tuple<int8_t, int16_t, int32_t, int64_t>>;
    return std::bit_cast<Signed>(value);
  }

  uint64_t state_ = 1;
  uint64_t sink_ = 0;
  std::vector<std::shared_ptr<void>> owned_;
  std::vector<std::function<uint64_t(uint64_t)>> digests_;
};

// --- Arithmetic ---

void add_ints(int n, const uint32_t* a, const uint32_t* b, uint32_t* sum) {
  for (int i = 0; i < n; i++) sum[i] = a[i] + b[i];
}

void saxpy(int n, float factor, const float* x, float* y) {
  for (int i = 0; i < n; i++) y[i] += factor * x[i];
}

void distances(int n, const double* x, const double* y, double* distance) {
  for (int i = 0; i < n; i++) distance[i] = std::sqrt(x[i] * x[i] + y[i] * y[i]);
}

void cubic(int n, const float* x, float* y) {
  for (int i = 0; i < n; i++) {
    float t = std::abs(x[i]);
    y[i] = std::fma(std::fma(std::fma(0.25f, t, -0.5f), t, 1.5f), t, 2.0f);
  }
}

void mix_longs(int n, const uint64_t* keys, uint64_t* hashes) {
  for (int i = 0; i < n; i++) {
    uint64_t h = std::rotl(keys[i] * 0x87C37B91114253D5u, 31);
    hashes[i] = h ^ (h >> 33);
  }
}

void split_seconds(int n, const int32_t* time, int32_t* minutes, int32_t* seconds) {
  for (int i = 0; i < n; i++) {
    minutes[i] = time[i] / 60;
    seconds[i] = time[i] % 60;
  }
}

void fade_in(int n, const float* in, float* out, float step) {
  for (int i = 0; i < n; i++) out[i] = in[i] * (i * step);
}

// --- Widths ---

void blend_bytes(int n, const uint8_t* front, const uint8_t* back, uint8_t* out, int alpha) {
  for (int i = 0; i < n; i++) out[i] = (front[i] * alpha + back[i] * (256 - alpha)) >> 8;
}

void grey_pixels(int n, const int32_t* pixels, uint8_t* grey) {
  for (int i = 0; i < n; i++) {
    int red = (pixels[i] >> 16) & 0xFF;
    int green = (pixels[i] >> 8) & 0xFF;
    int blue = pixels[i] & 0xFF;
    grey[i] = (77 * red + 150 * green + 29 * blue) >> 8;
  }
}

void decode_samples(int n, const int16_t* samples, float* signal) {
  for (int i = 0; i < n; i++) signal[i] = samples[i] / 32768.0f;
}

void encode_samples(int n, const float* signal, int16_t* samples, float gain) {
  for (int i = 0; i < n; i++) samples[i] = std::clamp(static_cast<int>(signal[i] * gain), -32768, 32767);
}

// --- Conditions ---

void clamp(int n, const int32_t* in, int32_t* out, int low, int high) {
  for (int i = 0; i < n; i++) out[i] = in[i] < low ? low : in[i] > high ? high : in[i];
}

void upper_case(int n, const uint8_t* text, uint8_t* out) {
  for (int i = 0; i < n; i++) out[i] = text[i] >= 'a' && text[i] <= 'z' ? text[i] - 32 : text[i];
}

void copy_positive(int n, const double* in, double* out) {
  for (int i = 0; i < n; i++) {
    if (in[i] > 0) out[i] = in[i];
  }
}

int index_of(int n, const int32_t* values, int key) {
  for (int i = 0; i < n; i++) {
    if (values[i] == key) return i;
  }
  return -1;
}

int common_prefix(int n, const uint8_t* a, const uint8_t* b) {
  int i = 0;
  while (i < n && a[i] == b[i]) i++;
  return i;
}

// --- Reductions ---

int64_t sum_ints(int n, const int32_t* values) {
  int64_t sum = 0;
  for (int i = 0; i < n; i++) sum += values[i];
  return sum;
}

int32_t dot_shorts(int n, const int16_t* a, const int16_t* b) {
  uint32_t sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

int byte_differences(int n, const uint8_t* a, const uint8_t* b) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += std::abs(a[i] - b[i]);
  return sum;
}

int hamming_distance(int n, const uint64_t* a, const uint64_t* b) {
  int distance = 0;
  for (int i = 0; i < n; i++) distance += std::popcount(a[i] ^ b[i]);
  return distance;
}

int count_above(int n, const int32_t* values, int limit) {
  int count = 0;
  for (int i = 0; i < n; i++) {
    if (values[i] > limit) count++;
  }
  return count;
}

int64_t spread(int n, const int32_t* values) {
  int32_t min = values[0];
  int32_t max = values[0];
  for (int i = 1; i < n; i++) {
    if (values[i] < min) min = values[i];
    if (values[i] > max) max = values[i];
  }
  return int64_t{max} - min;
}

float peak(int n, const float* signal) {
  float peak = 0;
  for (int i = 0; i < n; i++) peak = std::max(peak, std::abs(signal[i]));
  return peak;
}

int32_t hash_bytes(int n, const int8_t* bytes) {
  uint32_t hash = 1;
  for (int i = 0; i < n; i++) hash = 31 * hash + bytes[i];
  return hash;
}

double chi_squared(int n, const double* observed, const double* expected) {
  double sum = 0;
  for (int i = 0; i < n; i++) {
    double difference = observed[i] - expected[i];
    sum += difference * difference / expected[i];
  }
  return sum;
}

// --- Indices ---

void smooth(int n, const float* in, float* out) {
  for (int i = 1; i < n - 1; i++) out[i] = 0.25f * in[i - 1] + 0.5f * in[i] + 0.25f * in[i + 1];
}

void xor_range(int n, const uint8_t* source, int from, uint8_t* target, int to) {
  for (int i = 0; i < n; i++) target[to + i] ^= source[from + i];
}

void knapsack(int n, int32_t* best, int weight, uint32_t value) {
  for (int room = n - 1; room >= weight; room--) {
    best[room] = std::max<int32_t>(best[room], best[room - weight] + value);
  }
}

void reverse(int n, int32_t* values) {
  for (int i = 0, j = n - 1; i < j; i++, j--) std::swap(values[i], values[j]);
}

void stereo_to_mono(int n, const int16_t* stereo, int16_t* mono) {
  for (int i = 0; i < n; i++) mono[i] = (stereo[2 * i] + stereo[2 * i + 1]) / 2;
}

void unrolled_daxpy(int n, double factor, const double* x, double* y) {
  int rest = n % 4;
  for (int i = 0; i < rest; i++) y[i] += factor * x[i];
  for (int i = rest; i < n; i += 4) {
    y[i] += factor * x[i];
    y[i + 1] += factor * x[i + 1];
    y[i + 2] += factor * x[i + 2];
    y[i + 3] += factor * x[i + 3];
  }
}

// --- Rows ---

void add_matrices(int n, Matrix a, Matrix b, Matrix sum) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) sum[i][j] = a[i][j] + b[i][j];
  }
}

void matrix_times_vector(int n, Matrix matrix, const double* x, double* y) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++) sum += matrix[i][j] * x[j];
    y[i] = sum;
  }
}

void matrix_product(int n, Matrix a, Matrix b, Matrix product) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
      product[i][j] = sum;
    }
  }
}

// --- Accessors ---

void write_big_endian(int n, const uint32_t* values, uint8_t* buffer) {
  for (int i = 0; i < n; i++) {
    uint32_t swapped = __builtin_bswap32(values[i]);
    std::memcpy(buffer + sizeof swapped * i, &swapped, sizeof swapped);
  }
}

void mask_words(int n, uint8_t* bytes, uint64_t mask) {
  for (int i = 0; i < n; i++) {
    uint64_t word;
    std::memcpy(&word, bytes + sizeof word * i, sizeof word);
    word ^= mask;
    std::memcpy(bytes + sizeof word * i, &word, sizeof word);
  }
}

int count_spaces(int n, const uint8_t* text) {
  int count = 0;
  for (int i = 0; i < n; i++) {
    if (text[i] == ' ') count++;
  }
  return count;
}

// --- The cases ---

// It is made with braces, which evaluate the arguments from left to right, as Java does.
template <typename... Arguments>
struct With {
  explicit With(Arguments... arguments) : arguments(arguments...) {}
  std::tuple<Arguments...> arguments;
};

template <auto kKernel, typename... Arguments>
Repeat calling(Data& data, const With<Arguments...>& with) {
  return [&, with](int calls) {
    std::apply(
        [&](Arguments... arguments) {
          for (int call = 0; call < calls; call++) {
            if constexpr (std::is_void_v<decltype(kKernel(arguments...))>) {
              kKernel(arguments...);
            } else {
              data.use(kKernel(arguments...));
            }
            asm volatile("" ::: "memory");  // or the compiler would make one call do for all
          }
        },
        with.arguments);
  };
}

// Empty if there is no such case.
Repeat set_up(std::string_view name, Data& d) {
  int n = d.length;
  auto bytes = [&] { return d.array<uint8_t>(); };
  auto shorts = [&] { return d.array<int16_t>(); };
  auto ints = [&] { return d.array<int32_t>(); };
  auto words = [&] { return d.array<uint32_t>(); };
  auto longs = [&] { return d.array<uint64_t>(); };
  auto floats = [&] { return d.array<float>(); };
  auto doubles = [&] { return d.array<double>(); };

  if (name == "addInts") return calling<add_ints>(d, With{n, words(), words(), words()});
  if (name == "saxpy") return calling<saxpy>(d, With{n, 0.75f, floats(), floats()});
  if (name == "distances") return calling<distances>(d, With{n, doubles(), doubles(), doubles()});
  if (name == "cubic") return calling<cubic>(d, With{n, floats(), floats()});
  if (name == "mixLongs") return calling<mix_longs>(d, With{n, longs(), longs()});
  if (name == "splitSeconds") return calling<split_seconds>(d, With{n, d.ints_below(86400), ints(), ints()});
  if (name == "fadeIn") return calling<fade_in>(d, With{n, floats(), floats(), 0.001f});
  if (name == "blendBytes")
    return calling<blend_bytes>(d, With{n, bytes(), bytes(), bytes(), d.next_int() & 0xFF});
  if (name == "greyPixels") return calling<grey_pixels>(d, With{n, ints(), bytes()});
  if (name == "decodeSamples") return calling<decode_samples>(d, With{n, shorts(), floats()});
  if (name == "encodeSamples") return calling<encode_samples>(d, With{n, floats(), shorts(), 40000.0f});
  if (name == "clamp") return calling<clamp>(d, With{n, d.ints_below(1000), ints(), 100, 900});
  if (name == "upperCase") return calling<upper_case>(d, With{n, d.text(), bytes()});
  if (name == "copyPositive") return calling<copy_positive>(d, With{n, doubles(), doubles()});
  if (name == "indexOf") {
    int32_t* values = d.ints_below(1000);
    values[n - 1] = 1000;
    return calling<index_of>(d, With{n, values, 1000});
  }
  if (name == "commonPrefix") {
    uint8_t* a = bytes();
    auto* b = d.allocate<uint8_t>(n);
    std::copy_n(a, n, b);
    b[n - 1]++;
    return calling<common_prefix>(d, With{n, a, b});
  }
  if (name == "sumInts" || name == "sumDirectBuffer") return calling<sum_ints>(d, With{n, ints()});
  if (name == "dotShorts") return calling<dot_shorts>(d, With{n, shorts(), shorts()});
  if (name == "byteDifferences") return calling<byte_differences>(d, With{n, bytes(), bytes()});
  if (name == "hammingDistance") return calling<hamming_distance>(d, With{n, longs(), longs()});
  if (name == "countAbove") return calling<count_above>(d, With{n, d.ints_below(1000), 600});
  if (name == "spread") return calling<spread>(d, With{n, ints()});
  if (name == "peak") return calling<peak>(d, With{n, floats()});
  if (name == "hashBytes") return calling<hash_bytes>(d, With{n, d.array<int8_t>()});
  if (name == "chiSquared") return calling<chi_squared>(d, With{n, doubles(), doubles()});
  if (name == "smooth") return calling<smooth>(d, With{n, floats(), floats()});
  if (name == "xorRange") {
    auto* block = d.array<uint8_t>(2 * n + 3);
    return calling<xor_range>(d, With{n, block, 1, block, n + 3});
  }
  if (name == "knapsack") return calling<knapsack>(d, With{n + 37, d.array<int32_t>(n + 37), 37, 5u});
  if (name == "reverse") return calling<reverse>(d, With{n, ints()});
  if (name == "stereoToMono") return calling<stereo_to_mono>(d, With{n, d.array<int16_t>(2 * n), shorts()});
  if (name == "unrolledDaxpy") return calling<unrolled_daxpy>(d, With{n, 0.75, doubles(), doubles()});
  if (name == "addMatrices") {
    n = d.square_side();
    return calling<add_matrices>(d, With{n, d.matrix(n), d.matrix(n), d.matrix(n)});
  }
  if (name == "matrixTimesVector") {
    n = d.square_side();
    return calling<matrix_times_vector>(d, With{n, d.matrix(n), d.array<double>(n), d.array<double>(n)});
  }
  if (name == "matrixProduct") {
    n = std::min(n, 158);
    d.elements = n * n * n;
    return calling<matrix_product>(d, With{n, d.matrix(n), d.matrix(n), d.matrix(n)});
  }
  if (name == "writeBigEndian")
    return calling<write_big_endian>(d, With{n, words(), d.array<uint8_t>(4 * n)});
  if (name == "maskWords")
    return calling<mask_words>(d, With{n, d.array<uint8_t>(8 * n), 0x123456789ABCDEFu});
  if (name == "countSpaces") return calling<count_spaces>(d, With{n, d.text()});
  return {};
}

double millis_per_iteration(const Repeat& repeat, int calls, double least_millis) {
  auto start = std::chrono::steady_clock::now();
  std::chrono::duration<double, std::milli> elapsed;
  int iterations = 0;
  do {
    repeat(calls);
    iterations++;
    elapsed = std::chrono::steady_clock::now() - start;
  } while (elapsed.count() < least_millis);
  return elapsed.count() / iterations;
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int kElements = 4'000'000;  // in an iteration, as in harness.Kernels
  constexpr int kSamples = 5;

  Data data(argc == 4 ? std::atoi(argv[1]) : 0);
  Repeat repeat = data.length > 0 ? set_up(argv[2], data) : nullptr;
  if (!repeat) {
    std::fputs("usage: loops-in-cpp LENGTH NAME SECONDS, where NAME is a case of loops.Cases\n", stderr);
    return 2;
  }
  repeat(1);
  std::printf("result: %ld\n", data.digest());
  int calls = std::max(1, kElements / data.elements);
  for (int sample = 0; sample < kSamples; sample++) {
    std::printf("sample: %.4f ms\n",
                millis_per_iteration(repeat, calls, std::atof(argv[3]) * 1000 / kSamples));
  }
}
