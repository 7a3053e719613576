// Stack traces as Java programs see them: without hidden frames, and as StackTraceElements.
#pragma once

#include <span>
#include <string>

#include "runtime/base/result.h"
#include "runtime/meta/class.h"
#include "runtime/meta/method.h"
#include "runtime/vm/execution/stack_walk.h"

namespace tamp {

struct Array;

// Lambda proxies, lambda forms and the like.
inline bool is_hidden_from_traces(const Method& method) {
  return method.is_hidden || method.holder->is_hidden;
}

Result<void> fill_stack_trace_element(Thread& thread, Object& element, const Method& method, int bci);
// A StackTraceElement[] of all of `activations`, as Thread.getStackTrace gives it for another thread.
Result<Array*> new_stack_trace(Thread& thread, std::span<const Activation> activations);

// Throwable.fillInStackTrace. It runs no Java code, and leaves the trace empty if memory is short.
void record_backtrace(Thread& thread, Object& throwable);
// Replaces by StackTraceElements those backtraces of a throwable and its causes that keep classes loaded.
Result<void> drop_backtraces(Thread& thread, Object& throwable);

// For when no Java code can print them: "java.lang.Thread.run(java.base@17.0.1/Thread.java:833)", and a
// throwable with its trace and causes.
std::string describe_place(const Method& method, int bci);
std::string describe_throwable(Object& throwable);

}  // namespace tamp
