// The Vector API's door to the VM. Its operations have Java bodies, which only the optimiser replaces.
#include "runtime/base/options.h"
#include "runtime/base/system/vector_width.h"
#include "runtime/classlib/binding.h"
#include "runtime/vm/execution/strings.h"

namespace tamp {
namespace {

jint register_no_natives() { return 0; }

// It is the same in every tier, so that a program does the same work in each.
jint max_lane_count(Class* element) {
  const int bytes = widest_vector_bytes(options.jit.max_vector_bytes);
  return bytes != 0 && element != nullptr && element->is_primitive() ? bytes / size_of(element->type) : -1;
}

// The library asks in order to choose among its native functions for vectors, which tamp cannot call.
Result<Object*> no_features(Thread& thread) { return new_string(thread, ""); }

// The optimiser tells them apart by name. Their descriptors differ in each version.
constexpr Binding operation(std::string_view name) {
  return bind_intrinsic(name, Binding::kAnyDescriptor, Intrinsic::VectorOperation);
}

constexpr Binding kTable[] = {
    in_class("jdk/internal/vm/vector/VectorSupport"),
    bind_static<"registerNatives", "()I", register_no_natives>(),
    bind_static<"getMaxLaneCount", "(Ljava/lang/Class;)I", max_lane_count>(),
    bind_static<"getCPUFeatures", "()Ljava/lang/String;", no_features>().since(25),
    operation("broadcastCoerced").until(17),
    operation("fromBitsCoerced").since(21),
    operation("indexPartiallyInUpperRange").since(21),
    operation("loadMasked").since(21),
    operation("storeMasked").since(21),
    operation("indexVector"),
    operation("reductionCoerced"),
    operation("extract"),
    operation("insert"),
    operation("unaryOp"),
    operation("binaryOp"),
    operation("ternaryOp"),
    operation("load"),
    operation("store"),
    operation("test"),
    operation("compare"),
    operation("blend"),
    operation("broadcastInt"),
    operation("convert"),
    operation("maybeRebox"),
    operation("maskReductionCoerced"),
};

}  // namespace

extern constexpr Bindings kVectorSupportBindings = kTable;

}  // namespace tamp
