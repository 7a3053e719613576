// Creates the throwables that the VM raises, and finds their handlers.
#include "runtime/vm/execution/exceptions.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/check.h"
#include "runtime/base/system/machine.h"
#include "runtime/heap/roots.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/calls.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution/resolution.h"
#include "runtime/vm/threads/handshake.h"

namespace tamp {
namespace {

using Message = std::optional<std::string_view>;

constexpr const char* kErrorNames[] = {
#define X(enumerator, class_name) class_name,
    TAMP_JAVA_ERRORS(X)
#undef X
};

std::atomic<Class*> error_classes[std::size(kErrorNames)];
Object* spare_out_of_memory_error = nullptr;  // shared by all threads, so it has no stack trace

// A constructor needs the very stack or heap that has run out.
Result<Object*> new_without_constructor(Thread& thread, JavaError error, Message message) {
  Class* type = error_classes[static_cast<int>(error)].load(std::memory_order_acquire);
  if (!type && error == JavaError::OutOfMemory) {
    fmt::print(stderr, "java.lang.OutOfMemoryError: {}\n", message.value_or(""));
    exit_for_lack_of_memory("starting the VM");
  }
  if (!type) fatal(fmt::format("{} while the VM was starting", kErrorNames[static_cast<int>(error)]));
  Object* throwable = TRY(allocate(thread, *type));
  if (message) HeapRef(*throwable, library_layout.throwable_message) = TRY(new_string(thread, *message));
  return throwable;
}

Result<Object*> new_exhaustion_error(Thread& thread, JavaError error, Message message) {
  Object* throwable = TRY(new_without_constructor(thread, error, message));
  class_library->fill_in_stack_trace(thread, *throwable);
  return throwable;
}

Result<Object*> new_out_of_memory_error(Thread& thread, Message message) {
  thread_local bool is_building = false;
  if (is_building) return spare_out_of_memory_error;
  is_building = true;
  const Result<Object*> error = new_exhaustion_error(thread, JavaError::OutOfMemory, message);
  is_building = false;
  return error;
}

Result<Object*> new_error(Thread& thread, JavaError error, Message message) {
  if (error == JavaError::OutOfMemory) return new_out_of_memory_error(thread, message);
  if (error == JavaError::StackOverflow) return new_exhaustion_error(thread, error, message);
  return new_throwable(thread, *TRY(error_class(thread, error)), message);
}

// If creating the error fails, that failure is what the thread throws.
Thrown raise_new(Thread& thread, JavaError error, Message message) {
  thread.pending_exception = nullptr;
  return thread.raise(TRY(new_error(thread, error, message)));
}

// A handler is the one way back that passes no branch, and so none of the interpreter's other polls.
bool may_close_loop(const Method& method, int bci) {
  return std::any_of(method.handlers.begin(), method.handlers.end(), [&](const ExceptionHandler& handler) {
    return handler.covers(bci) && handler.target <= bci;
  });
}

}  // namespace

Thrown Thread::raise(JavaError error) { return raise_new(*this, error, std::nullopt); }
Thrown Thread::raise(JavaError error, std::string_view message) { return raise_new(*this, error, message); }

Result<void> prepare_exhaustion_errors(Thread& thread) {
  TRY(error_class(thread, JavaError::StackOverflow));
  TRY(error_class(thread, JavaError::OutOfMemory));
  spare_out_of_memory_error =
      keep_forever(TRY(new_without_constructor(thread, JavaError::OutOfMemory, "Java heap space")));
  return {};
}

Result<Class*> error_class(Thread& thread, JavaError error) {
  std::atomic<Class*>& known = error_classes[static_cast<int>(error)];
  if (Class* type = known.load(std::memory_order_acquire)) return type;
  Class* type = TRY(load_class(thread, boot_loader(), Symbol::intern(kErrorNames[static_cast<int>(error)])));
  TRY(ensure_initialized(thread, *type));
  known.store(type, std::memory_order_release);
  return type;
}

Result<Object*> new_throwable(Thread& thread, Class& type, Message message) {
  const Symbol descriptor = Symbol::intern(message ? "(Ljava/lang/String;)V" : "()V");
  Method* constructor = type.find_method(Symbol::intern("<init>"), descriptor);
  if (!constructor) {
    return thread.raise(JavaError::NoSuchMethod,
                        fmt::format("{}: method 'void <init>({})' not found", type.java_name(),
                                    message ? "java.lang.String" : ""));
  }
  Object* throwable = TRY(instantiate(thread, type));
  Object* text = message ? TRY(new_string(thread, *message)) : nullptr;
  TRY(call(thread, *constructor, throwable, text));
  return throwable;
}

Thrown throw_null_pointer(Thread& thread) { return thread.raise(JavaError::NullPointer); }

Thrown throw_division_by_zero(Thread& thread) { return thread.raise(JavaError::Arithmetic, "/ by zero"); }

Thrown throw_index_out_of_bounds(Thread& thread, jint index, jint length) {
  return thread.raise(JavaError::ArrayIndexOutOfBounds,
                      fmt::format("Index {} out of bounds for length {}", index, length));
}

Thrown throw_region_out_of_bounds(Thread& thread, jint start, jint count, jint length) {
  return thread.raise(JavaError::ArrayIndexOutOfBounds,
                      count < 0 ? fmt::format("Length {} is negative", count)
                                : fmt::format("Array region {}..{} out of bounds for length {}", start,
                                              jlong{start} + count, length));
}

Thrown throw_class_cast(Thread& thread, const Class& actual, const Class& wanted) {
  return thread.raise(JavaError::ClassCast,
                      fmt::format("class {} cannot be cast to class {} ({})", actual.java_name(),
                                  wanted.java_name(), describe_origins(actual, wanted)));
}

Thrown throw_array_store(Thread& thread, const Class& stored) {
  return thread.raise(JavaError::ArrayStore, stored.java_name());
}

int find_handler(Thread& thread, Method& method, int bci) {
  if (thread.should_poll() && may_close_loop(method, bci)) serve_requests(thread, CallerHolds::Nothing);
  for (const ExceptionHandler& handler : method.handlers) {
    if (!handler.covers(bci)) continue;
    if (handler.catch_type == 0) return handler.target;

    Object* exception = thread.take_exception();  // resolving may run Java code
    const Result<Class*> caught = resolve_class(thread, method.version(), handler.catch_type);
    if (!caught.ok()) {
      bci = handler.target;
      continue;
    }
    thread.pending_exception = exception;
    if (exception->type().is_subtype_of(*caught.value())) return handler.target;
  }
  return kNoHandler;
}

}  // namespace tamp
