// The natives of jdk.internal.misc.Unsafe. An access names an object and an offset in it, or null and an
// address.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "runtime/base/system/machine.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/boot/boot_steps.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/reflect/members.h"
#include "runtime/classlib/threads/java_threads.h"
#include "runtime/classlib/values.h"
#include "runtime/meta/field.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/copying.h"
#include "runtime/vm/execution/shortcuts.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/threads/handshake.h"
#include "runtime/vm/threads/parking.h"

namespace tamp {
namespace {

using Unsafe = Object*;  // the receiver, which carries nothing

constexpr KnownClass kUnsafeConstants = {"jdk/internal/misc/UnsafeConstants"};

// --- Accesses ---

template <typename T = char>
T* address_of(Object* base, jlong offset) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(base) + offset);
}

template <typename T>
struct [[gnu::packed]] Unaligned {
  volatile T value;
};

// On x86 a plain load is also a volatile one. A reference is always in an object.
template <typename T>
T get(Unsafe /*unsafe*/, Object* base, jlong offset) {
  using Stored = std::conditional_t<std::is_same_v<T, bool>, jboolean, T>;  // any byte but 0 is true
  if constexpr (kIsReference<T>)
    return HeapRef(*base, offset);
  else
    return address_of<Unaligned<Stored>>(base, offset)->value;
}

template <typename T>
void put(Unsafe /*unsafe*/, Object* base, jlong offset, T value) {
  if constexpr (kIsReference<T>)
    HeapRef(*base, offset) = value;
  else
    address_of<Unaligned<T>>(base, offset)->value = value;
}

template <typename T>
void put_volatile(Unsafe /*unsafe*/, Object* base, jlong offset, T value) {
  if constexpr (kIsReference<T>)
    HeapRef(*base, offset).store(value, std::memory_order_seq_cst);
  else
    address_of<std::atomic<T>>(base, offset)->store(value);
}

template <typename T>
T compare_and_exchange(Unsafe /*unsafe*/, Object* base, jlong offset, T expected, T value) {
  if constexpr (kIsReference<T>) {
    return HeapRef(*base, offset).compare_and_exchange(expected, value);
  } else {
    address_of<std::atomic<T>>(base, offset)->compare_exchange_strong(expected, value);
    return expected;
  }
}

template <typename T>
bool compare_and_set(Unsafe unsafe, Object* base, jlong offset, T expected, T value) {
  return compare_and_exchange(unsafe, base, offset, expected, value) == expected;
}

template <std::memory_order Order>
void fence(Unsafe /*unsafe*/) {
  std::atomic_thread_fence(Order);
}

Object* get_uncompressed(Unsafe /*unsafe*/, jlong address) { return *address_of<Object*>(nullptr, address); }

// --- Blocks of memory ---

jlong allocate_memory(Unsafe /*unsafe*/, jlong bytes) { return reinterpret_cast<jlong>(std::malloc(bytes)); }

jlong reallocate_memory(Unsafe /*unsafe*/, jlong address, jlong bytes) {
  return reinterpret_cast<jlong>(std::realloc(address_of(nullptr, address), bytes));
}

void free_memory(Unsafe /*unsafe*/, jlong address) { std::free(address_of(nullptr, address)); }

// Beyond the end of a mapped file each instruction costs a signal, so a block's last byte is tried first.
bool is_accessible(Object* base, jlong offset, jlong bytes) {
  if (base || bytes == 0) return true;
  get<jbyte>(nullptr, base, offset + bytes - 1);
  return !is_memory_fault_pending();
}

std::optional<Done> set_memory(Unsafe /*unsafe*/, Object* base, jlong offset, jlong bytes, jbyte value) {
  if (is_too_long_for_java(bytes)) return std::nullopt;
  if (is_accessible(base, offset, bytes)) fill_atomically(address_of(base, offset), value, bytes);
  return Done();
}

std::optional<Done> copy_memory(Unsafe /*unsafe*/, Object* from, jlong from_offset, Object* to,
                                jlong to_offset, jlong bytes) {
  if (is_too_long_for_java(bytes)) return std::nullopt;
  if (is_accessible(from, from_offset, bytes) && is_accessible(to, to_offset, bytes))
    move_atomically(address_of(to, to_offset), address_of(from, from_offset), bytes);
  return Done();
}

uint16_t swapped(uint16_t value) { return __builtin_bswap16(value); }
uint32_t swapped(uint32_t value) { return __builtin_bswap32(value); }
uint64_t swapped(uint64_t value) { return __builtin_bswap64(value); }

// Each element is stored once, and whole.
template <typename T>
void move_swapped(char* to, const char* from, size_t bytes) {
  const bool goes_downwards = to > from && to < from + bytes;
  for (size_t done = 0; done < bytes; done += sizeof(T)) {
    const size_t offset = goes_downwards ? bytes - sizeof(T) - done : done;
    *reinterpret_cast<volatile T*>(to + offset) =
        swapped(*reinterpret_cast<const volatile T*>(from + offset));
  }
}

std::optional<Done> copy_swapped(Unsafe /*unsafe*/, Object* from, jlong from_offset, Object* to,
                                 jlong to_offset, jlong bytes, jlong element_size) {
  if (is_too_long_for_java(bytes)) return std::nullopt;
  const auto move = element_size == 2   ? move_swapped<uint16_t>
                    : element_size == 4 ? move_swapped<uint32_t>
                                        : move_swapped<uint64_t>;
  if (is_accessible(from, from_offset, bytes) && is_accessible(to, to_offset, bytes))
    move(address_of(to, to_offset), address_of(from, from_offset), bytes);
  return Done();
}

// --- Fields, arrays and classes ---

template <bool IsStatic>
Result<Field*> field_of_kind(Thread& thread, Object& reflected) {
  Field& field = field_of(reflected);
  if (field.flags.is_static() != IsStatic) return thread.raise(JavaError::IllegalArgument);
  return &field;
}

Result<jlong> instance_field_offset(Thread& thread, Unsafe /*unsafe*/, Object& reflected) {
  return TRY(field_of_kind<false>(thread, reflected))->offset;
}

Result<jlong> static_field_offset(Thread& thread, Unsafe /*unsafe*/, Object& reflected) {
  return TRY(field_of_kind<true>(thread, reflected))->offset;
}

Result<Object*> static_field_base(Thread& thread, Unsafe /*unsafe*/, Object& reflected) {
  return TRY(field_of_kind<true>(thread, reflected))->holder->mirror;
}

Result<jlong> named_field_offset(Thread& thread, Unsafe /*unsafe*/, Class& holder, Object& name) {
  HeldSymbols held;
  const Field* field = holder.find_field(symbol_of(&name, held));
  if (field == nullptr) return thread.raise(JavaError::Internal);
  return field->offset;
}

// HotSpot means to throw an exception of this name, which does not exist.
Result<void> check_is_array(Thread& thread, const Class& type) {
  if (!type.is_array()) return thread.raise(JavaError::NoClassDefFound, "java/lang/InvalidClassException");
  return {};
}

Result<jint> array_base_offset(Thread& thread, Unsafe /*unsafe*/, Class& type) {
  TRY(check_is_array(thread, type));
  return layout::kArrayElements;
}

Result<jint> array_index_scale(Thread& thread, Unsafe /*unsafe*/, Class& type) {
  TRY(check_is_array(thread, type));
  return size_of(type.element_type);
}

bool needs_initializing(Unsafe /*unsafe*/, Class& type) {
  return !type.is_primitive() && !type.is_initialized();
}

Result<void> initialize_class(Thread& thread, Unsafe unsafe, Class& type) {
  return needs_initializing(unsafe, type) ? initialize(thread, type) : Result<void>();
}

Result<Object*> allocate_instance(Thread& thread, Unsafe /*unsafe*/, Class& type) {
  return instantiate_reflectively(thread, type);
}

// --- The rest ---

Result<void> throw_exception(Thread& thread, Unsafe /*unsafe*/, Object& throwable) {
  return thread.raise(&throwable);
}

// `time` is in milliseconds since the epoch if absolute, and otherwise in nanoseconds, with 0 for no limit.
Result<void> park_thread(Thread& thread, Unsafe /*unsafe*/, bool is_absolute, jlong time) {
  if (is_absolute) {
    const jlong now = read_clock(CLOCK_REALTIME) / kNanosPerMilli;
    park(thread, ThreadStatus::TimedParked, Deadline::after_millis(std::max(time, now) - now));
  } else if (time != 0) {
    park(thread, ThreadStatus::TimedParked, Deadline::after_nanos(time));
  } else {
    park(thread, ThreadStatus::Parked, {});
  }
  return thread.poll(CallerHolds::Nothing);
}

void unpark_thread(Unsafe /*unsafe*/, Object* java_thread) {
  if (Thread* target = java_thread ? vm_thread_of(*java_thread) : nullptr) unpark(*target);
}

jint load_average(Unsafe /*unsafe*/, Array& averages, jint count) {
  return getloadavg(averages.data<jdouble>(), count);
}

#define TAMP_ACCESSES(Name, Descriptor, T)                                                \
  bind_instance<"get" Name, "(Ljava/lang/Object;J)" Descriptor, get<T>>(),                \
      bind_instance<"get" Name "Volatile", "(Ljava/lang/Object;J)" Descriptor, get<T>>(), \
      bind_instance<"put" Name, "(Ljava/lang/Object;J" Descriptor ")V", put<T>>(),        \
      bind_instance<"put" Name "Volatile", "(Ljava/lang/Object;J" Descriptor ")V", put_volatile<T>>()

#define TAMP_ATOMICS(Name, Descriptor, T)                                                                   \
  bind_instance<"compareAndSet" Name, "(Ljava/lang/Object;J" Descriptor Descriptor ")Z",                    \
                compare_and_set<T>>(),                                                                      \
      bind_instance<"compareAndExchange" Name, "(Ljava/lang/Object;J" Descriptor Descriptor ")" Descriptor, \
                    compare_and_exchange<T>>()

// The `writeback` natives are left out: the library does not call them while the cache line size is 0.
constexpr Binding kTable[] = {
    in_class("jdk/internal/misc/Unsafe"),
    bind_register_natives(),
    TAMP_ACCESSES("Boolean", "Z", bool),
    TAMP_ACCESSES("Byte", "B", jbyte),
    TAMP_ACCESSES("Short", "S", jshort),
    TAMP_ACCESSES("Char", "C", jchar),
    TAMP_ACCESSES("Int", "I", jint),
    TAMP_ACCESSES("Long", "J", jlong),
    TAMP_ACCESSES("Float", "F", jfloat),
    TAMP_ACCESSES("Double", "D", jdouble),
    TAMP_ACCESSES("Reference", "Ljava/lang/Object;", Object*),
    TAMP_ATOMICS("Int", "I", jint),
    TAMP_ATOMICS("Long", "J", jlong),
    TAMP_ATOMICS("Reference", "Ljava/lang/Object;", Object*),
    bind_instance<"getUncompressedObject", "(J)Ljava/lang/Object;", get_uncompressed>(),
    bind_instance<"loadFence", "()V", fence<std::memory_order_acquire>>(),
    bind_instance<"storeFence", "()V", fence<std::memory_order_release>>(),
    bind_instance<"fullFence", "()V", fence<std::memory_order_seq_cst>>(),

    bind_instance<"allocateMemory0", "(J)J", allocate_memory>(),
    bind_instance<"reallocateMemory0", "(JJ)J", reallocate_memory>(),
    bind_instance<"freeMemory0", "(J)V", free_memory>(),
    bind_instance<"setMemory0", "(Ljava/lang/Object;JJB)V", set_memory>(),
    bind_instance<"copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V", copy_memory>(),
    bind_instance<"copySwapMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V", copy_swapped>(),

    bind_instance<"objectFieldOffset0", "(Ljava/lang/reflect/Field;)J", instance_field_offset>(),
    bind_instance<"objectFieldOffset1", "(Ljava/lang/Class;Ljava/lang/String;)J", named_field_offset>(),
    bind_instance<"staticFieldOffset0", "(Ljava/lang/reflect/Field;)J", static_field_offset>(),
    bind_instance<"staticFieldBase0", "(Ljava/lang/reflect/Field;)Ljava/lang/Object;", static_field_base>(),
    bind_instance<"arrayBaseOffset0", "(Ljava/lang/Class;)I", array_base_offset>(),
    bind_instance<"arrayIndexScale0", "(Ljava/lang/Class;)I", array_index_scale>(),
    bind_instance<"shouldBeInitialized0", "(Ljava/lang/Class;)Z", needs_initializing>(),
    bind_instance<"ensureClassInitialized0", "(Ljava/lang/Class;)V", initialize_class>(),
    bind_instance<"allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;", allocate_instance>(),
    bind_instance<"throwException", "(Ljava/lang/Throwable;)V", throw_exception>(),
    bind_instance<"park", "(ZJ)V", park_thread>(),
    bind_instance<"unpark", "(Ljava/lang/Object;)V", unpark_thread>(),
    bind_instance<"getLoadAverage0", "([DI)I", load_average>(),
};

}  // namespace

extern constexpr Bindings kUnsafeBindings = kTable;

// The class's initialiser writes zeros, which suit the other constants.
Result<void> fill_unsafe_constants(Thread& thread) {
  Class& constants = *TRY(kUnsafeConstants.initialize(thread));
  static_field<jint>(constants, "ADDRESS_SIZE0") = sizeof(void*);
  static_field<jint>(constants, "PAGE_SIZE") = getpagesize();
  static_field<bool>(constants, "UNALIGNED_ACCESS") = true;
  return {};
}

}  // namespace tamp
