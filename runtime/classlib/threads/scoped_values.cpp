// What ScopedValue needs of the VM.
//
// HotSpot forgets a thread's bindings when its stack overflows, and then searches its frames for them. tamp
// instead lets the code that undoes a binding use the stack's reserve, so that it always gets to its end.
#include "runtime/classlib/binding.h"

namespace tamp {
namespace {

Array* cache() { return static_cast<Array*>(Thread::current().scoped_value_cache); }
void set_cache(Array* cache) { Thread::current().scoped_value_cache = cache; }

Object* find_forgotten_bindings() { return nullptr; }
void keep_findable(Object* /*bindings*/) {}

void open_reserve(Method& method) { method.may_use_reserved_stack = true; }
void close_reserve(Method& method) { method.ends_reserved_stack = true; }

#define BINDINGS "Ljava/lang/ScopedValue$Snapshot;"
#define OBJECT "Ljava/lang/Object;"

constexpr Binding kTable[] = {
    in_class("java/lang/Thread").since(21),
    bind_static<"scopedValueCache", "()[" OBJECT, cache>(),
    bind_static<"setScopedValueCache", "([" OBJECT ")V", set_cache>(),
    bind_static<"findScopedValueBindings", "()" OBJECT, find_forgotten_bindings>(),
    bind_static<"ensureMaterializedForStackWalk", "(" OBJECT ")V", keep_findable>(),

    in_class("java/lang/ScopedValue$Carrier").since(21),
    bind_annotation("runWith", "(" BINDINGS "Ljava/lang/Runnable;)V", open_reserve),
    bind_annotation("runWith", "(" BINDINGS "Ljava/util/concurrent/Callable;)" OBJECT, open_reserve)
        .until(21),
    bind_annotation("runWith", "(" BINDINGS "Ljava/lang/ScopedValue$CallableOp;)" OBJECT, open_reserve)
        .since(25),

    in_class("jdk/internal/vm/ScopedValueContainer").since(21),
    bind_annotation("run", Binding::kAnyDescriptor, close_reserve),
    bind_annotation("call", Binding::kAnyDescriptor, close_reserve),
};

}  // namespace

extern constexpr Bindings kScopedValueBindings = kTable;

}  // namespace tamp
