// The natives of StackWalker. It fetches frames in batches, while `callStackWalk` is still running and the
// frames below it stand still; the "anchor" that it holds meanwhile is the address of that call's StackWalk.
#include <fmt/core.h>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/invoke/member_name.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/stack_trace.h"

namespace tamp {
namespace {

constexpr KnownClass kStackWalker = {"java/lang/StackWalker"};
constexpr KnownClass kTraverser = {"java/lang/StackStreamFactory$AbstractStackWalker"};
constexpr KnownClass kFrameInfo = {"java/lang/StackFrameInfo"};

constexpr KnownField<Object*> kFrameMember = {kFrameInfo, "memberName"};
constexpr KnownField<jint> kFrameBci = {kFrameInfo, "bci"};
constexpr KnownMethod kConsumeFrames = {kTraverser, "doStackWalk", "(JIIII)Ljava/lang/Object;"};

// The bits of a walk's mode.
constexpr jlong kOnlyClasses = 0x2, kFindsCaller = 0x4, kShowsHidden = 0x20, kWantsLocals = 0x100;

// Returns the index behind the last frame stored.
Result<jint> fetch_frames(Thread& thread, Object& /*traverser*/, jlong mode, jlong anchor, jint batch_size,
                          jint start, Array& frames) {
  if (frames.length - start < batch_size) {
    return thread.raise(JavaError::IllegalArgument, "not enough space in buffers");
  }
  StackWalk& walk = *reinterpret_cast<StackWalk*>(anchor);
  jint end = start;
  for (; !walk.done() && end - start < batch_size; walk.next()) {
    Method& method = *walk->method;
    if (is_hidden_from_traces(method) && !(mode & kShowsHidden)) continue;
    if ((mode & kFindsCaller) && end == start && method.is_caller_sensitive) {
      return thread.raise(JavaError::UnsupportedOperation,
                          fmt::format("StackWalker::getCallerClass called from @CallerSensitive '{}' method",
                                      method.java_signature()));
    }
    const HeapRef<> frame = element(frames, end++);
    if (mode & kOnlyClasses) {
      frame = method.holder->mirror;
    } else {
      kFrameBci(*frame) = walk->bci;
      TRY(point_member_at(thread, *kFrameMember(*frame), method));
    }
  }
  return end;
}

bool belongs_to_the_walker(Class& type) {
  return kStackWalker.is(type) || kTraverser.among_superclasses_of(type);
}

Result<Object*> walk_stack(Thread& thread, Object& traverser, jlong mode, jint skipped, jint batch_size,
                           jint start, Array& frames) {
  if (mode & kWantsLocals) {
    return thread.raise(JavaError::UnsupportedOperation, "tamp does not implement java.lang.LiveStackFrame");
  }
  StackWalk walk(thread);
  while (!walk.done() && belongs_to_the_walker(*walk->method->holder)) walk.next();
  for (jint i = 0; i < skipped && !walk.done(); i++) walk.next();
  const auto anchor = reinterpret_cast<jlong>(&walk);
  const jint end = TRY(fetch_frames(thread, traverser, mode, anchor, batch_size, start, frames));
  return TRY(kConsumeFrames.call(thread, &traverser, anchor, skipped, batch_size, start, end)).as<Object*>();
}

Result<void> fill_element(Thread& thread, Object& element, Object& frame) {
  return fill_stack_trace_element(thread, element, *method_of_member(*kFrameMember(frame)), kFrameBci(frame));
}

constexpr Binding kTable[] = {
    in_class(kTraverser.name),
    bind_instance<"callStackWalk", "(JIII[Ljava/lang/Object;)Ljava/lang/Object;", walk_stack>(),
    bind_instance<"fetchStackFrames", "(JJII[Ljava/lang/Object;)I", fetch_frames>(),
    in_class(known::kStackTraceElement.name),
    bind_static<"initStackTraceElement", "(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V",
                fill_element>(),
};

}  // namespace

extern constexpr Bindings kStackWalkerBindings = kTable;

}  // namespace tamp
