// Builds the errors of loading, linking and initialising, which carry causes and may be thrown again.
#pragma once

#include <fmt/core.h>

#include "runtime/vm/threads/thread.h"

namespace tamp {

struct Class;
struct Object;

[[gnu::cold]] Thrown raise_formatted(Thread& thread, JavaError error, fmt::string_view format,
                                     fmt::format_args arguments);

template <typename... Arguments>
Thrown raise(Thread& thread, JavaError error, fmt::format_string<const Arguments&...> format,
             const Arguments&... arguments) {
  return raise_formatted(thread, error, format, fmt::make_format_args(arguments...));
}

// `cause` may be null.
Thrown raise_with_cause(Thread& thread, JavaError error, std::string_view message, Object* cause);
// A new throwable with the class, message and cause of `earlier`, and with the present stack trace.
Thrown raise_again(Thread& thread, Object& earlier);

// "java.lang.Error: message". It runs no Java code.
std::string class_and_message(Object& throwable);

// Whether the pending exception is an instance of this class of the boot loader.
bool is_pending(const Thread& thread, std::string_view class_name);

// Replaces what a class's initialiser threw with an ExceptionInInitializerError, unless it is an Error.
Thrown wrap_initializer_exception(Thread& thread);
// The same with a BootstrapMethodError, for what was thrown on the way to a bootstrap method.
Thrown wrap_bootstrap_exception(Thread& thread);
// A stand-in for the pending exception, to serve as the cause of later errors without keeping alive what the
// exception refers to. Null if it cannot be made.
Object* summarize_initializer_exception(Thread& thread);

}  // namespace tamp
