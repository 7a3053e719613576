// JVMTI's functions that list a thread's frames.

#include <algorithm>

#include "runtime/tooling/jvmti/frames.h"
#include "runtime/tooling/jvmti/tool_state.h"
#include "runtime/vm/threads/threads.h"

namespace tamp::jvmti {
namespace {

jvmtiFrameInfo describe(const Activation& frame) { return {id_of(*frame.method), location_of(frame)}; }

Status get_frame_count(Call call, JavaThread target, jint& count) {
  return with_thread(call, target, [&](const Thread& thread) {
    count = static_cast<jint>(frames_of(thread).size());
    return kOk;
  });
}

Status get_frame_location(Call call, JavaThread target, jint depth, jmethodID& method, jlocation& location) {
  if (depth < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return with_thread(call, target, [&](const Thread& thread) {
    const std::vector<Activation> frames = frames_of(thread, depth + size_t{1});
    if (depth >= std::ssize(frames)) return JVMTI_ERROR_NO_MORE_FRAMES;
    method = id_of(*frames.back().method);
    location = location_of(frames.back());
    return kOk;
  });
}

// A negative start counts from the oldest frame.
Status get_stack_trace(Call call, JavaThread target, jint start, jint most, jvmtiFrameInfo& first,
                       jint& count) {
  if (most < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return with_thread(call, target, [&](const Thread& thread) {
    const std::vector<Activation> frames = frames_of(thread, start < 0 ? SIZE_MAX : size_t{1} + start + most);
    const ptrdiff_t skipped = start < 0 ? std::ssize(frames) + start : start;
    if (skipped < 0 || (start > 0 && skipped >= std::ssize(frames))) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    count = static_cast<jint>(std::min<ptrdiff_t>(most, std::ssize(frames) - skipped));
    std::ranges::transform(std::span(frames).subspan(skipped, count), &first, describe);
    return kOk;
  });
}

// The agent frees the frames together with the list. The caller is at a safepoint.
Status give_stacks(Call call, std::span<Object* const> threads, jint most, jvmtiStackInfo*& list) {
  if (most < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::vector<std::vector<Activation>> stacks;
  size_t bytes = threads.size() * sizeof(jvmtiStackInfo);
  for (Object* object : threads) {
    const Thread* thread = thread_behind(*object);
    stacks.push_back(thread != nullptr ? frames_of(*thread, most) : std::vector<Activation>());
    bytes += stacks.back().size() * sizeof(jvmtiFrameInfo);
  }
  list = reinterpret_cast<jvmtiStackInfo*>(allocate_for_agent<std::byte>(bytes));
  if (list == nullptr) return JVMTI_ERROR_OUT_OF_MEMORY;
  auto* next = reinterpret_cast<jvmtiFrameInfo*>(list + threads.size());
  for (size_t i = 0; i < threads.size(); i++) {
    list[i] = {call.local(threads[i]), state_of(*threads[i]), next, static_cast<jint>(stacks[i].size())};
    next = std::ranges::transform(stacks[i], next, describe).out;
  }
  return kOk;
}

Status get_all_stacks(Call call, jint most, jvmtiStackInfo*& list, jint& count) {
  const Safepoint safepoint(call.thread);
  std::vector<Object*> threads;
  for (const Thread* thread : live_threads()) threads.push_back(thread->object);
  count = static_cast<jint>(threads.size());
  return give_stacks(call, threads, most, list);
}

Status get_listed_stacks(Call call, jint count, const jthread& first, jint most, jvmtiStackInfo*& list) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  const Safepoint safepoint(call.thread);
  std::vector<Object*> threads(count);
  std::transform(&first, &first + count, threads.begin(), as_thread);
  if (std::ranges::count(threads, nullptr) != 0) return JVMTI_ERROR_INVALID_THREAD;
  return give_stacks(call, threads, most, list);
}

}  // namespace

void add_stack_functions(FunctionTable& table) {
  jvmtiInterface_1_& named = table.named;
  named.GetFrameCount = when_live<get_frame_count>;
  named.GetFrameLocation = when_live<get_frame_location>;
  named.GetStackTrace = when_live<get_stack_trace>;
  named.GetAllStackTraces = when_live<get_all_stacks>;
  named.GetThreadListStackTraces = when_live<get_listed_stacks>;
}

}  // namespace tamp::jvmti
