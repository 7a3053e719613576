// Shortcuts for the two inner steps of Arrays.sort, through the vector code in Java 25's own libsimdsort.
#include "runtime/classlib/binding.h"
#include "runtime/classlib/shortcuts/slices.h"
#include "runtime/vm/linking/loading.h"

#include <dlfcn.h>

namespace tamp {
namespace {

struct Library {
  void (*sort)(void* elements, int type, jint low, jint high) = nullptr;
  void (*partition)(void* elements, int type, jint low, jint high, jint* bounds, jint first_pivot,
                    jint second_pivot) = nullptr;
  bool takes_wide_elements = has_avx512_and<>();

  // A JDK that was built with an older compiler lacks it.
  Library() {
    void* handle =
        has_avx2_and<>() ? dlopen((options.java_home + "/lib/libsimdsort.so").c_str(), RTLD_LAZY) : nullptr;
    if (handle == nullptr) return;
    const std::string prefix = takes_wide_elements ? "avx512_" : "avx2_";
    sort = reinterpret_cast<decltype(sort)>(dlsym(handle, (prefix + "sort").c_str()));
    partition = reinterpret_cast<decltype(partition)>(dlsym(handle, (prefix + "partition").c_str()));
  }
};

// Null if it cannot sort these elements.
const Library* library_for(const Class& element) {
  static const Library library;
  const bool is_fit = library.takes_wide_elements || size_of(element.type) == sizeof(jint);
  return library.sort != nullptr && library.partition != nullptr && is_fit ? &library : nullptr;
}

// That of newarray.
int type_code(Type type) {
  return type == Type::Float ? 6 : type == Type::Double ? 7 : type == Type::Int ? 10 : 11;
}

std::optional<Done> sort(Class& element, Object& array, jlong /*offset*/, jint low, jint high,
                         Object* /*in_java*/) {
  const Library* library = library_for(element);
  if (library == nullptr) return std::nullopt;
  library->sort(array.as_array().data<char>(), type_code(element.type), low, high);  // the range is short
  return Done();
}

std::optional<Array*> partition(Class& element, Object& array, jlong /*offset*/, jint low, jint high,
                                jint first_pivot, jint second_pivot, Object* /*in_java*/) {
  const Library* library = library_for(element);
  Array* bounds = library != nullptr ? new_array_or_decline(primitive_array_class(Type::Int), 2) : nullptr;
  const auto work = [&] {
    library->partition(array.as_array().data<char>(), type_code(element.type), low, high,
                       bounds->data<jint>(), first_pivot, second_pivot);
  };
  if (bounds == nullptr || !run_in_bulk(static_cast<size_t>(high - low) * size_of(element.type), work))
    return std::nullopt;
  return bounds;
}

#define RANGE "Ljava/lang/Class;Ljava/lang/Object;JII"

constexpr Binding kTable[] = {
    speeding_up("java/util/DualPivotQuicksort").since(25),
    bind_static<"sort", "(" RANGE "Ljava/util/DualPivotQuicksort$SortOperation;)V", sort>(),
    bind_static<"partition", "(" RANGE "IILjava/util/DualPivotQuicksort$PartitionOperation;)[I", partition>(),
};

}  // namespace

extern constexpr Bindings kSortShortcuts = kTable;

}  // namespace tamp
