// The life of a java.lang.Thread, for the invocation API and the VM's own threads.
#pragma once

#include <string>
#include <string_view>

#include <optional>
#include "runtime/base/java_types.h"
#include "runtime/base/result.h"

namespace tamp {

struct Array;
struct Object;
struct Thread;
enum class ThreadStatus : jint;

// Gives a thread that JNI has attached its object. A null name or group gets the default.
Result<void> create_thread_object(Thread& thread, const char* name, Object* group, bool is_daemon);

// Reports a pending exception as uncaught, runs Thread.exit and wakes those who join it.
// `detach_current_thread` comes next.
void end_java_thread(Thread& thread);

// Starts a daemon of the VM's own, in the system group. `body` does not return.
Result<void> start_service_thread(Thread& thread, std::string_view name, void (*body)(Thread&));

// The same for a java.lang.Thread that has not been started. If `body` returns, it has ended the thread.
Result<void> start_daemon(Thread& thread, Object& java_thread, jint priority, void (*body)(Thread&));

Result<Array*> live_java_threads(Thread& thread);
Thread* vm_thread_of(Object& java_thread);                         // null unless it is alive
std::optional<ThreadStatus> platform_status(Object& java_thread);  // nothing before it is started
jlong thread_id(Object& java_thread);
std::string thread_name(Object& java_thread);
// These three are for a platform thread.
jint thread_priority(Object& java_thread);
bool is_daemon(Object& java_thread);
Object* thread_group(Object& java_thread);

Object& system_thread_group();

// For DestroyJavaVM: waits for the other non-daemon threads, and then runs the shutdown hooks.
void shut_down_java(Thread& thread);

// Called by Runtime.halt, and so by every exit, just before the process ends: JNI's `exit` hook.
inline void (*before_halt)(int status) = nullptr;

}  // namespace tamp
