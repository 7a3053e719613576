// The slow paths of compiled code. All have the one shape that the runtime stub can call: the thread, up to
// three arguments that each fit a general register, and a Result<Slot>. An object that they are given is also
// in the frame that calls them.
#pragma once

#include "runtime/base/java_types.h"
#include "runtime/base/result.h"
#include "runtime/object/slot.h"

namespace tamp {
struct Array;
struct Class;
struct InlineCache;
struct Method;
struct Thread;
namespace jit {
struct Countdown;
}
}  // namespace tamp

namespace tamp::jit::runtime {

Result<Slot> poll(Thread& thread);
Result<Slot> lock(Thread& thread, Object& object);
Result<Slot> unlock_if_held(Thread& thread, Object& object);  // says whether it was
Result<Slot> wake_sleeper(Thread& thread, Object& unlocked);
Result<Slot> initialize(Thread& thread, Class& type);
// The address of the code that should take over, or null: see `promote`.
Result<Slot> countdown_ended(Thread& thread, Countdown& countdown);

Result<Slot> null_pointer(Thread& thread);
Result<Slot> division_by_zero(Thread& thread);
Result<Slot> index_out_of_bounds(Thread& thread, Array& array, jint index);
Result<Slot> unfit_element(Thread& thread, Object& element);
Result<Slot> lock_not_held(Thread& thread, Object& object);
Result<Slot> handler_bci(Thread& thread, Method& method, int bci);

Result<Slot> new_object(Thread& thread, Class& type);
Result<Slot> new_array(Thread& thread, Class& array_class, jint length);
Result<Slot> copy(Thread& thread, Object& original);
// These two cannot fail. If the heap is full they discard the code that calls them: see
// JitRecord::keeps_allocations.
Result<Slot> overdue_object(Thread& thread, Class& type);
Result<Slot> overdue_array(Thread& thread, Class& array_class, jint length);
// The lengths are in Thread::arguments.
Result<Slot> new_multi_array(Thread& thread, Class& array_class, int dimensions);

// The slow path of the write barrier.
Result<Slot> remember_store(Thread& thread, Object& holder, const char* place);
Result<Slot> identity_hash(Thread& thread, Object& object);

Result<Slot> is_instance(Thread& thread, Object* object, const Class& type);
Result<Slot> check_cast(Thread& thread, Object* object, const Class& type);

// For an instruction that was unresolved at compile time. Each resolves what the bytecode at `bci` names.
Result<Slot> constant(Thread& thread, Method& method, int bci);
Result<Slot> named_class(Thread& thread, Method& method, int bci);    // for anewarray, the array class
Result<Slot> field_offset(Thread& thread, Method& method, int bci);   // for a static field, in the mirror
Result<Slot> static_holder(Thread& thread, Method& method, int bci);  // that mirror, initialised
// The Method to call. An appendix is left in its slot of Thread::arguments. For a virtual or interface call
// this is also the inline cache's miss handler.
Result<Slot> callee(Thread& thread, Method& method, int bci, Object* receiver);

// Enters the receiver's class in a cache that has room.
Result<Slot> record_receiver(Thread& thread, InlineCache& cache, Object& receiver);

// The Method that a MemberName selects for a receiver.
Result<Slot> member_target(Thread& thread, Object& member_name, Object* receiver);
Result<Slot> selected(Thread& thread, Method& method, Object& receiver);

// Byte arrays of one length, which is too great to compare between two safepoints.
Result<Slot> long_bytes_equal(Thread& thread, Array& first, Array& second);

// What the hardware does not do, or does differently from Java.
template <typename From, typename To>
Result<Slot> truncate(Thread& thread, Slot value);
template <typename T>
Result<Slot> remainder(Thread& thread, Slot dividend, Slot divisor);

}  // namespace tamp::jit::runtime
