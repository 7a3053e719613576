// Following the links of all classes takes as long as the rest of a listing, so a thread keeps a table of
// their addresses, and makes it anew only if that lacks an address or a class has been unloaded.
#include "jit/diagnostics/class_finder.h"

#include <utility>
#include <vector>

#include "runtime/heap/unloading.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"
#include "runtime/meta/loaded_classes.h"
#include "runtime/meta/method.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit {
namespace {

uint64_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

class ClassTable {
 public:
  void fill() {
    rows_.clear();
    unloaded_before_ = unloading::unloaded_class_count();
    for (const Type type : kPrimitiveTypes) add_with_arrays(&primitive_class(type));
    for_each_class([&](const Class& type) { add_with_arrays(&type); });
  }

  const Class* find(uint64_t address) const {
    if (unloaded_before_ != unloading::unloaded_class_count()) return nullptr;
    for (const auto& [type, mirror, methods] : rows_) {
      if (address == address_of(mirror) || address - address_of(type) < sizeof(Class) ||
          address - address_of(methods.data()) < methods.size_bytes())
        return type;
    }
    return nullptr;
  }

 private:
  struct Row {
    const Class* type;
    const Object* mirror;
    std::span<const Method> methods;
  };

  void add_with_arrays(const Class* type) {
    for (; type != nullptr; type = type->array_class.load(std::memory_order_acquire))
      rows_.push_back({type, type->mirror, type->methods});
  }

  std::vector<Row> rows_;
  size_t unloaded_before_ = 0;
};

}  // namespace

const Class* ClassFinder::owner_of(uint64_t address) {
  static thread_local ClassTable table;
  const Class* type = table.find(address);
  if (type != nullptr || std::exchange(is_up_to_date_, true)) return type;
  table.fill();
  return table.find(address);
}

}  // namespace tamp::jit
