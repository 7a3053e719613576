// Records a throwable's stack cheaply, and makes StackTraceElements of it only when somebody asks.
// A backtrace is a long[] with one TraceEntry for each visible activation, innermost first. If some of
// their classes can be unloaded, it is an Object[] of that long[] and their mirrors.
#include "runtime/classlib/lang/stack_trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "runtime/base/options.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/values.h"
#include "runtime/heap/roots.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/null_pointer_message.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

constexpr KnownField<Array*> kBacktrace = {known::kThrowable, "backtrace"};
constexpr KnownField<jint> kDepth = {known::kThrowable, "depth"};
constexpr KnownField<Object*> kCause = {known::kThrowable, "cause"};
constexpr KnownField<Object*> kLoaderName = {known::kClassLoader, "name"};

constexpr KnownField<Object*> kElementClass = {known::kStackTraceElement, "declaringClassObject"};
constexpr KnownField<Object*> kElementLoaderName = {known::kStackTraceElement, "classLoaderName"};
constexpr KnownField<Object*> kElementModuleName = {known::kStackTraceElement, "moduleName"};
constexpr KnownField<Object*> kElementModuleVersion = {known::kStackTraceElement, "moduleVersion"};
constexpr KnownField<Object*> kElementClassName = {known::kStackTraceElement, "declaringClass"};
constexpr KnownField<Object*> kElementMethodName = {known::kStackTraceElement, "methodName"};
constexpr KnownField<Object*> kElementFileName = {known::kStackTraceElement, "fileName"};
constexpr KnownField<jint> kElementLine = {known::kStackTraceElement, "lineNumber"};

constexpr KnownMethod kMakeElements = {known::kThrowable, "getOurStackTrace",
                                       "()[Ljava/lang/StackTraceElement;"};
constexpr KnownClass kNullPointer = {"java/lang/NullPointerException"};
constexpr KnownMethod kExplainNullPointer = {kNullPointer, "getMessage", "()Ljava/lang/String;"};

constexpr jint kNativeLine = -2;

struct TraceEntry {
  uint32_t method_address;
  uint16_t bci;
  bool called_hidden_code;

  Method& method() const { return *reinterpret_cast<Method*>(uintptr_t{method_address}); }
};
static_assert(sizeof(TraceEntry) == sizeof(jlong));

bool holds_mirrors(const Array& backtrace) { return backtrace.type().element_type == Type::Reference; }

// Causes may form a cycle, so each is listed once.
RootVector<Object*> with_causes(Object& throwable) {
  RootVector<Object*> chain;
  for (Object* next = &throwable; next && std::count(chain.begin(), chain.end(), next) == 0;
       next = kCause(*next))
    chain.push_back(next);
  return chain;
}

std::span<const TraceEntry> entries_of(Array* backtrace) {
  if (!backtrace) return {};
  if (holds_mirrors(*backtrace)) backtrace = element<Array>(*backtrace, 0);
  return backtrace->elements<TraceEntry>();
}

std::span<const TraceEntry> trace_of(Object& throwable) { return entries_of(kBacktrace(throwable)); }

// The throwable's own methods of this name are still making it, so they are not part of its trace.
void skip_own_frames(StackWalk& walk, const Object& throwable, std::string_view method_name) {
  while (!walk.done() && walk->method->name == method_name &&
         throwable.type().is_subtype_of(*walk->method->holder)) {
    walk.next();
  }
}

std::vector<TraceEntry> collect_trace(const Thread& thread, const Object& throwable) {
  StackWalk walk(thread);
  skip_own_frames(walk, throwable, "fillInStackTrace");
  skip_own_frames(walk, throwable, "<init>");

  const size_t limit = options.max_stack_trace_depth > 0 ? options.max_stack_trace_depth : SIZE_MAX;
  std::vector<TraceEntry> trace;
  for (bool after_hidden = false; !walk.done() && trace.size() < limit; walk.next()) {
    const auto address = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(walk->method));
    const bool is_hidden = is_hidden_from_traces(*walk->method);
    if (!is_hidden) trace.push_back({address, static_cast<uint16_t>(walk->bci), after_hidden});
    after_hidden = is_hidden;
  }
  return trace;
}

// The classes are those of this thread's frames, so they are alive meanwhile.
Result<Array*> new_backtrace(Thread& thread, std::span<const TraceEntry> trace) {
  Array* entries = TRY(allocate_array(thread, primitive_array_class(Type::Long), jint(trace.size())));
  std::memcpy(entries->data<TraceEntry>(), trace.data(), trace.size_bytes());

  std::vector<Object*> mirrors;
  const ClassOwner* previous = nullptr;
  for (const TraceEntry& entry : trace) {
    const ClassOwner* owner = ClassOwner::at(entry.method_address);
    if (owner && owner != std::exchange(previous, owner)) mirrors.push_back(entry.method().version().mirror);
  }
  if (mirrors.empty()) return entries;
  Class* objects = TRY(array_class_of(thread, *library_layout.object_class));
  Array* backtrace = TRY(allocate_array(thread, *objects, jint(1 + mirrors.size())));
  element(*backtrace, 0) = entries;
  for (size_t i = 0; i < mirrors.size(); i++) element(*backtrace, 1 + i) = mirrors[i];
  return backtrace;
}

Object* fill_in_stack_trace(Thread& thread, Object& throwable, jint /*unused*/) {
  record_backtrace(thread, throwable);
  return &throwable;
}

Result<void> fill_elements(Thread& thread, Array& elements, Object* backtrace, jint /*depth*/) {
  const std::span<const TraceEntry> trace = entries_of(static_cast<Array*>(backtrace));
  if (trace.size() != size_t(elements.length)) return thread.raise(JavaError::IndexOutOfBounds);
  size_t next = 0;
  for (const TraceEntry& entry : trace)
    TRY(fill_stack_trace_element(thread, *element(elements, next++), entry.method(), entry.bci));
  return {};
}

Result<void> fill_elements_from(Thread& thread, Array& elements, Object& throwable) {
  return fill_elements(thread, elements, kBacktrace(throwable), kDepth(throwable));
}

Result<Object*> explain_null_pointer(Thread& thread, Object& exception) {
  const std::span<const TraceEntry> trace = trace_of(exception);
  if (!options.helpful_null_pointer_messages || trace.empty()) return nullptr;
  const TraceEntry& top = trace.front();
  if (top.called_hidden_code || !top.method().has_code()) return nullptr;
  const std::optional<std::string> message = null_pointer_message(top.method(), top.bci);
  if (!message) return nullptr;
  return new_string(thread, *message);
}

constexpr Binding kTable[] = {
    in_class(known::kThrowable.name),
    bind_instance<"fillInStackTrace", "(I)Ljava/lang/Throwable;", fill_in_stack_trace>(),
    in_class(known::kStackTraceElement.name),
    bind_static<"initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V",
                fill_elements_from>()
        .until(17),
    bind_static<"initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V",
                fill_elements>()
        .since(21),
    in_class(kNullPointer.name),
    bind_instance<"getExtendedNPEMessage", "()Ljava/lang/String;", explain_null_pointer>(),
};

}  // namespace

extern constexpr Bindings kStackTraceBindings = kTable;

void record_backtrace(Thread& thread, Object& throwable) {
  const std::vector<TraceEntry> trace = collect_trace(thread, throwable);
  Array* backtrace = new_backtrace(thread, trace).value();
  if (!backtrace) thread.take_exception();
  kBacktrace(throwable) = backtrace;
  kDepth(throwable) = backtrace ? jint(trace.size()) : 0;
}

Result<void> drop_backtraces(Thread& thread, Object& throwable) {
  for (Object* each : with_causes(throwable)) {
    if (!kBacktrace(*each) || !holds_mirrors(*kBacktrace(*each))) continue;
    TRY(kMakeElements.call(thread, each));
    if (kNullPointer.has_instance(each)) TRY(kExplainNullPointer.call(thread, each));  // it keeps the text
    kBacktrace(*each) = nullptr;
    kDepth(*each) = 0;
  }
  return {};
}

Result<void> fill_stack_trace_element(Thread& thread, Object& element, const Method& method, int bci) {
  const Class& holder = *method.holder;
  kElementClass(element) = holder.mirror;
  kElementLoaderName(element) =
      holder.loader->is_boot() ? nullptr : kLoaderName(*holder.loader->object).load();
  kElementModuleName(element) = TRY(string_of(thread, holder.module().name));
  kElementModuleVersion(element) = TRY(string_of(thread, holder.module().version));
  kElementClassName(element) = TRY(intern(thread, holder.java_name()));
  kElementMethodName(element) = TRY(string_of(thread, method.name));
  kElementFileName(element) = TRY(string_of(thread, method.version().source_file));
  kElementLine(element) = method.flags.is_native() ? kNativeLine : method.line_at(bci);
  return {};
}

Result<Array*> new_stack_trace(Thread& thread, std::span<const Activation> activations) {
  Array* elements = TRY(known::kStackTraceElement.allocate_array(thread, activations.size()));
  size_t next = 0;
  for (const Activation& activation : activations) {
    Object* frame = element(*elements, next++) = TRY(known::kStackTraceElement.allocate(thread));
    TRY(fill_stack_trace_element(thread, *frame, *activation.method, activation.bci));
  }
  return elements;
}

std::string describe_place(const Method& method, int bci) {
  const Class& holder = *method.holder;
  const Module& module = holder.module();
  std::string text = fmt::format("{}.{}(", holder.java_name(), method.name.text());
  if (module.is_named()) text += module.name.text();
  if (module.version) text += fmt::format("@{}", module.version.text());
  if (module.is_named()) text += '/';
  if (method.flags.is_native()) return text + "Native Method)";
  if (!method.version().source_file) return text + "Unknown Source)";
  text += method.version().source_file.text();
  const int line = method.line_at(bci);
  return line < 0 ? text + ")" : fmt::format("{}:{})", text, line);
}

std::string describe_throwable(Object& throwable) {
  std::string text;
  for (Object* each : with_causes(throwable)) {
    text += (text.empty() ? "" : "Caused by: ") + each->type().java_name();
    if (Object* message = HeapRef(*each, library_layout.throwable_message)) text += ": " + to_utf8(*message);
    text += '\n';
    for (const TraceEntry& entry : trace_of(*each))
      text += fmt::format("\tat {}\n", describe_place(entry.method(), entry.bci));
  }
  return text;
}

}  // namespace tamp
