// The natives of StackWalker. It fetches frames in batches, while `callStackWalk` is still running and the
// frames below it stand still; the "anchor" that it holds meanwhile is the address of that call's StackWalk.
#include <fmt/core.h>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/invoke/member_name.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/lang/stack_trace.h"
#include "runtime/classlib/threads/virtual_threads.h"
#include "runtime/classlib/values.h"

namespace tamp {
namespace {

constexpr KnownClass kStackWalker = {"java/lang/StackWalker"};
constexpr KnownClass kTraverser = {"java/lang/StackStreamFactory$AbstractStackWalker"};
constexpr KnownClass kFrameInfo = {"java/lang/StackFrameInfo"};

constexpr KnownClass kClassFrameInfo = {"java/lang/ClassFrameInfo"};  // its superclass from Java 25

constexpr KnownField<Object*> kFrameMember = {kFrameInfo, "memberName"};
constexpr KnownField<jint> kFrameBci = {kFrameInfo, "bci"};
constexpr KnownField<Object*> kFrameName = {kFrameInfo, "name"}, kFrameType = {kFrameInfo, "type"};
constexpr KnownField<Object*> kClassOrMethod = {kClassFrameInfo, "classOrMemberName"};
constexpr KnownField<jint> kFrameFlags = {kClassFrameInfo, "flags"};
constexpr KnownMethod kConsumeFrames = {kTraverser, "doStackWalk", "(JIIII)Ljava/lang/Object;"};

// The bits of a walk's mode.
constexpr jlong kOnlyClasses = 0x2, kFindsCaller = 0x4, kShowsHidden = 0x20, kWantsLocals = 0x100;

Result<void> describe_frame(Thread& thread, HeapRef<> frame, jlong mode, const Activation& activation) {
  constexpr jint kOwnFlags = 0x08000000;  // what the library has set
  Method& method = *activation.method;
  const bool wants_method = !(mode & kOnlyClasses);
  if (wants_method) kFrameBci(*frame) = activation.bci;
  if (java_version >= 25) {
    Object* subject = wants_method ? TRY(new_resolved_method(thread, method)) : method.holder->mirror;
    kClassOrMethod(*frame) = subject;
    kFrameFlags(*frame) = (kFrameFlags(*frame) & kOwnFlags) | member_flags(method);
  } else if (wants_method) {
    TRY(point_member_at(thread, *kFrameMember(*frame), method));
  } else {
    frame = method.holder->mirror;
  }
  return {};
}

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
    TRY(describe_frame(thread, element(frames, end++), mode, *walk));
  }
  return end;
}

bool belongs_to_the_walker(Class& type) {
  return kStackWalker.is(type) || kTraverser.among_superclasses_of(type);
}

// The library keeps a continuation from running meanwhile. One that has not started has no frames.
Result<Object*> walk_stack(Thread& thread, Object& traverser, jlong mode, jint skipped, Object* /*scope*/,
                           Object* continuation, jint batch_size, jint start, Array& frames) {
  if (mode & kWantsLocals) {
    return thread.raise(JavaError::UnsupportedOperation, "tamp does not implement java.lang.LiveStackFrame");
  }
  const Thread* subject = continuation != nullptr ? thread_of_continuation(*continuation) : &thread;
  StackWalk walk(subject != nullptr ? *subject : thread);
  while (!walk.done() && (subject == nullptr || belongs_to_the_walker(*walk->method->holder))) walk.next();
  for (jint i = 0; i < skipped && !walk.done(); i++) walk.next();
  const auto anchor = reinterpret_cast<jlong>(&walk);
  const jint end = TRY(fetch_frames(thread, traverser, mode, anchor, batch_size, start, frames));
  const jint count = java_version >= 25 ? end - start : batch_size;
  return TRY(kConsumeFrames.call(thread, &traverser, anchor, skipped, count, start, end)).as<Object*>();
}

Result<Object*> walk_own_stack(Thread& thread, Object& traverser, jlong mode, jint skipped, jint batch_size,
                               jint start, Array& frames) {
  return walk_stack(thread, traverser, mode, skipped, nullptr, nullptr, batch_size, start, frames);
}

// Java 25 gives the index at which a batch must end, and asks how many frames have come.
Result<Object*> walk_stack_into(Thread& thread, Object& traverser, jint mode, jint skipped, Object* scope,
                                Object* continuation, jint end, jint start, Array& frames) {
  return walk_stack(thread, traverser, mode, skipped, scope, continuation, end - start, start, frames);
}

Result<jint> fetch_frames_into(Thread& thread, Object& traverser, jint mode, jlong anchor,
                               jint /*last_count*/, jint end, jint start, Array& frames) {
  return TRY(fetch_frames(thread, traverser, mode, anchor, end - start, start, frames)) - start;
}

// It goes on in the continuation around the one that has just been walked.
void go_on_in(Thread& /*thread*/, Object& /*traverser*/, jlong anchor, Array* /*frames*/,
              Object* continuation) {
  if (const Thread* subject = continuation != nullptr ? thread_of_continuation(*continuation) : nullptr)
    *reinterpret_cast<StackWalk*>(anchor) = StackWalk(*subject);
}

Method& method_of_frame(Object& frame) {
  return *method_of_member(java_version >= 25 ? *kClassOrMethod(frame) : *kFrameMember(frame));
}

Result<void> name_method(Thread& thread, Object& frame) {
  const Method& method = method_of_frame(frame);
  if (!kFrameName(frame)) kFrameName(frame) = TRY(string_of(thread, method.name));
  if (!kFrameType(frame)) kFrameType(frame) = TRY(string_of(thread, method.descriptor));
  return {};
}

Result<void> fill_element(Thread& thread, Object& element, Object& frame) {
  return fill_stack_trace_element(thread, element, method_of_frame(frame), kFrameBci(frame));
}

#define FRAMES "[Ljava/lang/Object;"
#define CONTINUATION "Ljdk/internal/vm/Continuation;"
#define IN_CONTINUATION "Ljdk/internal/vm/ContinuationScope;" CONTINUATION

constexpr Binding kTable[] = {
    in_class(kTraverser.name),
    bind_instance<"callStackWalk", "(JIII" FRAMES ")Ljava/lang/Object;", walk_own_stack>().until(17),
    bind_instance<"callStackWalk", "(JI" IN_CONTINUATION "II" FRAMES ")Ljava/lang/Object;", walk_stack>()
        .since(21)
        .until(21),
    bind_instance<"callStackWalk", "(II" IN_CONTINUATION "II" FRAMES ")Ljava/lang/Object;", walk_stack_into>()
        .since(25),
    bind_instance<"fetchStackFrames", "(JJII" FRAMES ")I", fetch_frames>().until(21),
    bind_instance<"fetchStackFrames", "(IJIII" FRAMES ")I", fetch_frames_into>().since(25),
    bind_instance<"setContinuation", "(J" FRAMES CONTINUATION ")V", go_on_in>().since(21),
    in_class(kFrameInfo.name).since(25),
    bind_instance<"expandStackFrameInfo", "()V", name_method>(),
    in_class(known::kStackTraceElement.name),
    bind_static<"initStackTraceElement", "(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V",
                fill_element>(),
};

}  // namespace

extern constexpr Bindings kStackWalkerBindings = kTable;

}  // namespace tamp
