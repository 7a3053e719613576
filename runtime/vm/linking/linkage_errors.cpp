#include "runtime/vm/linking/linkage_errors.h"

#include "runtime/base/check.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/lookup.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/calls.h"
#include "runtime/vm/execution/exceptions.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

// Calls a public method of Throwable or Thread that takes one object or nothing.
Result<Object*> send(Thread& thread, Object& receiver, std::string_view name, std::string_view descriptor,
                     Object* argument = nullptr) {
  Method* method = lookup_in_superclasses(receiver.type(), Symbol::intern(name), Symbol::intern(descriptor));
  CHECK(method);
  return TRY(call(thread, *method, &receiver, argument)).as<Object*>();
}

Thrown raise_new(Thread& thread, Class& type, std::optional<std::string_view> message, Object* cause) {
  Object* error = TRY(new_throwable(thread, type, message));
  if (cause) TRY(send(thread, *error, "initCause", "(Ljava/lang/Throwable;)Ljava/lang/Throwable;", cause));
  return thread.raise(error);
}

Thrown wrap_unless_error(Thread& thread, std::string_view wrapper_name) {
  if (is_pending(thread, "java/lang/Error")) return {};
  Object* thrown = thread.take_exception();
  Class& wrapper = *TRY(load_class(thread, boot_loader(), Symbol::intern(wrapper_name)));
  Object* error = TRY(instantiate(thread, wrapper));
  TRY(send(thread, *error, "<init>", "(Ljava/lang/Throwable;)V", thrown));
  return thread.raise(error);
}

Object* message_of(Object& throwable) { return HeapRef(throwable, library_layout.throwable_message); }

Result<Object*> summarize(Thread& thread, Object& thrown) {
  if (!thread.object) return nullptr;
  Object* thread_name = TRY(send(thread, *thread.object, "getName", "()Ljava/lang/String;"));
  const std::string text = fmt::format("Exception {} [in thread \"{}\"]", class_and_message(thrown),
                                       thread_name ? to_modified_utf8(*thread_name) : "");
  Object* summary =
      TRY(new_throwable(thread, *TRY(error_class(thread, JavaError::ExceptionInInitializer)), text));
  Object* trace = TRY(send(thread, thrown, "getStackTrace", "()[Ljava/lang/StackTraceElement;"));
  TRY(send(thread, *summary, "setStackTrace", "([Ljava/lang/StackTraceElement;)V", trace));
  TRY(class_library->release_traced_classes(thread, *summary));
  return summary;
}

}  // namespace

Thrown raise_formatted(Thread& thread, JavaError error, fmt::string_view format, fmt::format_args arguments) {
  return thread.raise(error, fmt::vformat(format, arguments));
}

Thrown raise_with_cause(Thread& thread, JavaError error, std::string_view message, Object* cause) {
  return raise_new(thread, *TRY(error_class(thread, error)), message, cause);
}

Thrown raise_again(Thread& thread, Object& earlier) {
  Class& type = earlier.type();
  // These have constructors that we cannot count on: a program's own, and one that fixes the cause.
  if (!type.loader->is_boot() || type.name == "java/lang/ExceptionInInitializerError")
    return thread.raise(&earlier);
  Object* cause = TRY(send(thread, earlier, "getCause", "()Ljava/lang/Throwable;"));
  Object* message = message_of(earlier);
  return message ? raise_new(thread, type, to_modified_utf8(*message), cause)
                 : raise_new(thread, type, std::nullopt, cause);
}

std::string class_and_message(Object& throwable) {
  Object* message = message_of(throwable);
  return throwable.type().java_name() + (message ? ": " + to_modified_utf8(*message) : "");
}

bool is_pending(const Thread& thread, std::string_view class_name) {
  for (const Class* type = &thread.pending_exception->type(); type; type = type->super)
    if (type->name == class_name && type->loader->is_boot()) return true;
  return false;
}

Thrown wrap_initializer_exception(Thread& thread) {
  return wrap_unless_error(thread, "java/lang/ExceptionInInitializerError");
}

Thrown wrap_bootstrap_exception(Thread& thread) {
  return wrap_unless_error(thread, "java/lang/BootstrapMethodError");
}

Object* summarize_initializer_exception(Thread& thread) {
  // Without stack or heap, running more Java code could ruin the classes that it initialises.
  if (is_pending(thread, "java/lang/VirtualMachineError")) return thread.pending_exception;
  Object* thrown = thread.take_exception();
  const Result<Object*> summary = summarize(thread, *thrown);
  thread.pending_exception = thrown;
  return summary.value();
}

}  // namespace tamp
