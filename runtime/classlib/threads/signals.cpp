// Signals for Java code. The handler only counts them; the Signal Dispatcher thread does the rest.
#include <cerrno>
#include <csignal>
#include <cstring>

#include "runtime/base/options.h"
#include "runtime/base/system/futex.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/boot/boot_steps.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/threads/java_threads.h"
#include "runtime/classlib/threads/thread_dump.h"
#include "runtime/classlib/tool_hooks.h"
#include "runtime/vm/execution/strings.h"

namespace tamp {
namespace {

constexpr KnownClass kSignal = {"jdk/internal/misc/Signal"};
constexpr KnownMethod kDispatch = {kSignal, "dispatch", "(I)V"};

// How Signal.handle0 names a handler. Any other value is a function's address, and 0 is SIG_DFL.
constexpr jlong kRefused = -1, kIgnore = 1, kDispatchToJava = 2;

std::atomic<uint32_t> undelivered[NSIG];
std::atomic<uint32_t> has_arrivals = 0;  // the dispatcher's futex

void record_arrival(int number) {
  const int saved_errno = errno;
  undelivered[number]++;
  has_arrivals = 1;
  futex_wake_one(has_arrivals);
  errno = saved_errno;
}

void deliver(Thread& thread, int number) {
  if (number == SIGQUIT) {
    if (tool_hooks.take_quit_signal(thread)) return;
    const std::string text = thread_dump(thread);
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  } else if (!kDispatch.call(thread, jint{number}).ok()) {
    thread.take_exception();
  }
}

void wait_for_signals(Thread& thread) {
  const OutsideJava outside(thread, CallerHolds::Nothing);
  constexpr int kMillisBeforeCounters = 20;  // a short run has ended by then, and no tool has started yet
  const auto now_and_then = tool_hooks.now_and_then;
  for (int64_t millis = kMillisBeforeCounters; has_arrivals.exchange(0) == 0;
       millis = tuning::kCounterRefreshMillis) {
    futex_wait(has_arrivals, 0, now_and_then != nullptr ? Deadline::after_millis(millis) : Deadline());
    if (now_and_then != nullptr) now_and_then();
  }
}

void dispatch_signals(Thread& thread) {
  for (;;) {
    wait_for_signals(thread);
    for (int number = 1; number < NSIG; number++) {
      for (uint32_t count = undelivered[number].exchange(0); count > 0; count--) deliver(thread, number);
    }
  }
}

bool asks_for_shutdown(int number) { return number == SIGHUP || number == SIGINT || number == SIGTERM; }

bool is_reserved(int number) {
  return number == SIGQUIT || number == SIGSEGV || number == SIGILL || number == SIGFPE ||
         (asks_for_shutdown(number) && !options.handle_signals);
}

bool is_ignored(int number) {
  struct sigaction current = {};
  return sigaction(number, nullptr, &current) == 0 && current.sa_handler == SIG_IGN;
}

jint find_signal(Thread& /*thread*/, Object& name) {
  const std::string wanted = to_utf8(name);
  for (int number = 1; number < NSIG; number++) {
    const char* abbreviation = sigabbrev_np(number);
    if (abbreviation != nullptr && wanted == abbreviation) return number;
  }
  if (wanted == "CLD") return SIGCHLD;  // the C library gives each signal only one of its names
  return wanted == "IO" ? SIGIO : -1;
}

// Gives the previous handler.
jlong set_handler(Thread& /*thread*/, jint number, jlong handler) {
  if (is_reserved(number)) return kRefused;
  if (asks_for_shutdown(number) && is_ignored(number)) return kIgnore;  // as under nohup
  const sighandler_t previous = std::signal(
      number, handler == kDispatchToJava ? record_arrival : reinterpret_cast<sighandler_t>(handler));
  return previous == record_arrival ? kDispatchToJava : reinterpret_cast<jlong>(previous);
}

Result<void> raise_signal(Thread& thread, jint number) {
  if (asks_for_shutdown(number) && (!options.handle_signals || is_ignored(number)))
    return thread.raise(JavaError::IllegalArgument, "Unhandled signal");
  std::raise(number);
  return {};
}

constexpr Binding kTable[] = {
    in_class("jdk/internal/misc/Signal"),
    bind_static<"findSignal0", "(Ljava/lang/String;)I", find_signal>(),
    bind_static<"handle0", "(IJ)J", set_handler>(),
    bind_static<"raise0", "(I)V", raise_signal>(),
};

}  // namespace

extern constexpr Bindings kSignalBindings = kTable;

Result<void> start_signal_dispatcher(Thread& thread) {
  // A failed write must become an IOException. Unlike SIG_IGN, a handler is not passed on to child processes.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, [](int /*number*/) {});
  if (options.handle_signals) std::signal(SIGQUIT, record_arrival);
  return start_service_thread(thread, "Signal Dispatcher", dispatch_signals);
}

}  // namespace tamp
