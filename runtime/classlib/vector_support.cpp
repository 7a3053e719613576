// The Vector API's door to the VM. Its operations have Java bodies, which only the optimiser replaces.
#include "runtime/base/options.h"
#include "runtime/base/vector_width.h"
#include "runtime/classlib/binding.h"

#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"
#define NESTED(name) "Ljdk/internal/vm/vector/VectorSupport$" name ";"

namespace tamp {
namespace {

using enum Intrinsic;

jint register_no_natives() { return 0; }

// It is the same in every tier, so that a program does the same work in each.
jint max_lane_count(Class* element) {
  const int bytes = widest_vector_bytes(options.jit.max_vector_bytes);
  return bytes != 0 && element != nullptr && element->is_primitive() ? bytes / size_of(element->type) : -1;
}

constexpr Binding kTable[] = {
    in_class("jdk/internal/vm/vector/VectorSupport"),
    bind_static<"registerNatives", "()I", register_no_natives>(),
    bind_static<"getMaxLaneCount", "(" CLASS ")I", max_lane_count>(),
    bind_intrinsic("broadcastCoerced",
                   "(" CLASS CLASS "IJ" NESTED("VectorSpecies") NESTED("BroadcastOperation") ")" OBJECT,
                   VectorOperation),
    bind_intrinsic("indexVector",
                   "(" CLASS CLASS "I" NESTED("Vector") "I" NESTED("VectorSpecies")
                       NESTED("IndexOperation") ")" NESTED("Vector"),
                   VectorOperation),
    bind_intrinsic("reductionCoerced",
                   "(I" CLASS CLASS "I" NESTED("Vector") "Ljava/util/function/Function;)J", VectorOperation),
    bind_intrinsic("extract", "(" CLASS CLASS "I" NESTED("Vector") "I" NESTED("VecExtractOp") ")J",
                   VectorOperation),
    bind_intrinsic("insert",
                   "(" CLASS CLASS "I" NESTED("Vector") "IJ" NESTED("VecInsertOp") ")" NESTED("Vector"),
                   VectorOperation),
    bind_intrinsic("unaryOp", "(I" CLASS CLASS "I" OBJECT "Ljava/util/function/Function;)" OBJECT,
                   VectorOperation),
    bind_intrinsic("binaryOp", "(I" CLASS CLASS "I" OBJECT OBJECT "Ljava/util/function/BiFunction;)" OBJECT,
                   VectorOperation),
    bind_intrinsic("ternaryOp",
                   "(I" CLASS CLASS "I" OBJECT OBJECT OBJECT NESTED("TernaryOperation") ")" OBJECT,
                   VectorOperation),
    bind_intrinsic("load",
                   "(" CLASS CLASS "I" OBJECT "J" OBJECT "I" NESTED("VectorSpecies")
                       NESTED("LoadOperation") ")" OBJECT,
                   VectorOperation),
    bind_intrinsic("store",
                   "(" CLASS CLASS "I" OBJECT "J" NESTED("Vector") OBJECT
                   "I" NESTED("StoreVectorOperation") ")V",
                   VectorOperation),
    bind_intrinsic("test", "(I" CLASS CLASS "I" OBJECT OBJECT "Ljava/util/function/BiFunction;)Z",
                   VectorOperation),
    bind_intrinsic("compare",
                   "(I" CLASS CLASS CLASS "I" NESTED("Vector") NESTED("Vector")
                       NESTED("VectorCompareOp") ")" NESTED("VectorMask"),
                   VectorOperation),
    bind_intrinsic("blend",
                   "(" CLASS CLASS CLASS "I" NESTED("Vector") NESTED("Vector") NESTED("VectorMask")
                       NESTED("VectorBlendOp") ")" NESTED("Vector"),
                   VectorOperation),
    bind_intrinsic("broadcastInt",
                   "(I" CLASS CLASS
                   "I" NESTED("Vector") "I" NESTED("VectorBroadcastIntOp") ")" NESTED("Vector"),
                   VectorOperation),
    bind_intrinsic("convert",
                   "(I" CLASS CLASS "I" CLASS CLASS "I" NESTED("VectorPayload") NESTED("VectorSpecies")
                       NESTED("VectorConvertOp") ")" NESTED("VectorPayload"),
                   VectorOperation),
    bind_intrinsic("maybeRebox", "(" OBJECT ")" OBJECT, VectorOperation),
    bind_intrinsic("maskReductionCoerced", "(I" CLASS CLASS "I" OBJECT NESTED("VectorMaskOp") ")I",
                   VectorOperation),
};

}  // namespace

extern constexpr Bindings kVectorSupportBindings = kTable;

}  // namespace tamp
