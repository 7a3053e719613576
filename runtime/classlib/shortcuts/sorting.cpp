// Shortcuts for Arrays.sort of primitives. Highway's vectorised quicksort takes all but short ranges, and
// those go to the sorting networks in Java 25's own libsimdsort.
#include <algorithm>
#include <limits>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/shortcuts/shared_library.h"
#include "runtime/classlib/shortcuts/slices.h"

namespace tamp {
namespace {

// Each call of Highway costs as much as Java takes for about this many elements.
constexpr jint kFewestElements = 44;
// Loading takes four milliseconds, in which Java partitions about this many elements from a cold start.
constexpr size_t kElementsBeforeLoading = 100'000;
// After a first run of this length, Java tries to merge runs, which is quicker if they are few.
constexpr size_t kLongRun = 16;

// These are `hwy::Sorter::operator()`. On x86 a Sorter is one null pointer.
struct Highway : SharedLibrary {
  Highway() : SharedLibrary("libhwy_contrib.so.1") {}

  void sort(std::span<jint> keys) const { sort_ints(&sorter, keys.data(), keys.size()); }
  void sort(std::span<jlong> keys) const { sort_longs(&sorter, keys.data(), keys.size()); }

  using Sort = void (*)(const void* sorter, void* keys, size_t count);
  const Sort sort_ints = reinterpret_cast<Sort>(find("_ZNK3hwy6SorterclEPimNS_13SortAscendingE"));
  const Sort sort_longs = reinterpret_cast<Sort>(find("_ZNK3hwy6SorterclEPlmNS_13SortAscendingE"));
  const void* const sorter = nullptr;
};

// Turns the bits of floating-point numbers into integers of the same order, and back. Highway's own sort for
// them loses infinities in some versions.
template <typename Key>
[[gnu::target(TAMP_AVX2)]] void flip_negatives(std::span<Key> keys) {
  for (Key& key : keys) key ^= key < 0 ? std::numeric_limits<Key>::max() : 0;
}

// The caller has moved NaNs out of the range.
template <typename Element, typename Key>
std::optional<Done> sort(Object* /*sorter*/, Array& array, jint /*depth*/, jint low, jint high) {
  const jlong count = jlong{high} - low;
  if (count < kFewestElements || !View<Key>::contains(array, low, count) || !has_avx2_and<>())
    return std::nullopt;
  const std::span<Element> start = View<Element>::all(array).subspan(low, kLongRun);
  if (std::ranges::is_sorted(start) || std::ranges::is_sorted(start, std::greater())) return std::nullopt;
  const auto* highway = library_for<Highway, kElementsBeforeLoading>(count);
  const std::span<Key> keys = View<Key>::all(array).subspan(low, count);
  const auto work = [&] {
    if constexpr (std::floating_point<Element>) flip_negatives(keys);
    highway->sort(keys);
    if constexpr (std::floating_point<Element>) flip_negatives(keys);
  };
  return highway != nullptr && run_in_bulk(keys.size_bytes(), work) ? std::optional(Done()) : std::nullopt;
}

// A JDK that was built with an older compiler lacks it.
struct SimdSort : SharedLibrary {
  SimdSort() : SharedLibrary((options.java_home + "/lib/libsimdsort.so").c_str()) {}

  using Sort = void (*)(void* elements, int type, jint low, jint high);
  const Sort sort = reinterpret_cast<Sort>(find(has_avx512_and<>() ? "avx512_sort" : "avx2_sort"));
};

// That of newarray.
int type_code(Type type) {
  return type == Type::Float ? 6 : type == Type::Double ? 7 : type == Type::Int ? 10 : 11;
}

std::optional<Done> sort_short(Class& element, Object& array, jlong /*offset*/, jint low, jint high,
                               Object* /*in_java*/) {
  const bool has_network = size_of(element.type) == sizeof(jint) ? has_avx2_and<>() : has_avx512_and<>();
  const SimdSort* library = has_network ? library_or_decline<SimdSort>() : nullptr;
  if (library == nullptr) return std::nullopt;
  library->sort(array.as_array().data<char>(), type_code(element.type), low, high);
  return Done();
}

#define SORTER "Ljava/util/DualPivotQuicksort$Sorter;"
#define OPERATION "Ljava/util/DualPivotQuicksort$SortOperation;"

constexpr Binding kTable[] = {
    speeding_up("java/util/DualPivotQuicksort"),
    bind_static<"sort", "(" SORTER "[IIII)V", sort<jint, jint>>(),
    bind_static<"sort", "(" SORTER "[JIII)V", sort<jlong, jlong>>(),
    bind_static<"sort", "(" SORTER "[FIII)V", sort<jfloat, jint>>(),
    bind_static<"sort", "(" SORTER "[DIII)V", sort<jdouble, jlong>>(),
    bind_static<"sort", "(Ljava/lang/Class;Ljava/lang/Object;JII" OPERATION ")V", sort_short>().since(25),
};

}  // namespace

extern constexpr Bindings kSortShortcuts = kTable;

}  // namespace tamp
