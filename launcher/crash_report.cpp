// Nothing can be trusted after a crash, so the report goes from the safest facts to the riskiest, unbuffered.
#include "launcher/crash_report.h"

#include <execinfo.h>
#include <fcntl.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "jit/code/bus_errors.h"
#include "jit/code/code_cache.h"
#include "jit/code/compiled_code.h"
#include "jit/compiler.h"
#include "jit/diagnostics/crash_listing.h"
#include "runtime/base/unicode.h"
#include "runtime/meta/class.h"
#include "runtime/meta/method.h"
#include "runtime/vm/execution/stack_walk.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {
namespace {

constexpr int kFatalSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
constexpr int kMaxJavaFrames = 100, kMaxNativeFrames = 32;
constexpr int kSecondsForReport = 10;  // the crash may have left a lock held

const CrashOptions* crash_options = nullptr;
void (*after_report)() = nullptr;
std::atomic<pid_t> reporting_thread = 0;
int outputs[] = {STDERR_FILENO, -1};  // a stream, and -XX:ErrorFile if that is open

__attribute__((format(printf, 1, 2))) void print(const char* format, ...) {
  for (const int output : outputs) {
    va_list arguments;
    va_start(arguments, format);
    if (output >= 0) vdprintf(output, format, arguments);
    va_end(arguments);
  }
}

void open_outputs() {
  if (crash_options->only_stream == CrashOptions::Stream::Stdout) outputs[0] = STDOUT_FILENO;
  if (crash_options->only_stream != CrashOptions::Stream::Unset || crash_options->file.empty()) return;
  const char* path = crash_options->file.c_str();
  outputs[1] = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (outputs[1] < 0)
    print("\ntamp: cannot write the crash report to %s: %s\n", path, strerrordesc_np(errno));
}

std::string class_name_of(const Method& method) { return to_standard_utf8(method.holder->java_name()); }
std::string name_of(const Method& method) { return to_standard_utf8(method.name.text()); }

const char* adjective_for(const jit::CompiledCode& code) {
  return code.tier == jit::Tier::Optimizer ? "optimised" : "compiled";
}

void print_activation(const Activation& activation) {
  const Method& method = *activation.method;
  const Symbol source = method.holder->source_file;
  const std::string file = source ? to_standard_utf8(source.text()) : "Unknown Source";
  print("\tat %s.%s", class_name_of(method).c_str(), name_of(method).c_str());
  if (activation.tier == Tier::Native) {
    print("(Native Method)\n");
  } else {
    print("(%s:%d) bci %d, %s\n", file.c_str(), method.line_at(activation.bci), activation.bci,
          activation.tier == Tier::Interpreted
              ? "interpreted"
              : adjective_for(*jit::code_at(activation.callee->place_in_caller())));
  }
}

// A walk starts where compiled code has called the runtime. If that code has crashed instead, the walk can
// still start at its caller.
void print_crashed_compiled_method(Thread& thread, const mcontext_t& registers) {
  const auto* pc = reinterpret_cast<const uint8_t*>(registers.gregs[REG_RIP]);
  const jit::CompiledCode* code = tiers.compiler ? jit::code_at(pc) : nullptr;
  if (!code) return;
  print("\tat %s.%s(%s code + 0x%tx)\n", class_name_of(*code->method).c_str(), name_of(*code->method).c_str(),
        adjective_for(*code), pc - code->start);
  thread.compiled_exit = reinterpret_cast<MachineFrame*>(registers.gregs[REG_RBP]);
}

void print_java_stack(Thread& thread, const mcontext_t& registers) {
  print("Java stack:\n");
  print_crashed_compiled_method(thread, registers);
  StackWalk walk(thread);
  for (int count = 0; !walk.done() && count < kMaxJavaFrames; count++, walk.next()) print_activation(*walk);
  if (!walk.done()) print("\t...\n");
}

// The code that has crashed, or has called the runtime that has.
const jit::CompiledCode* suspect_code(const uint8_t* pc) {
  if (!tiers.compiler) return nullptr;
  const jit::CompiledCode* code = jit::code_at(pc);
  const MachineFrame* exit = Thread::current_or_null ? Thread::current().compiled_exit : nullptr;
  if (!code && exit) code = jit::code_at(exit->place_in_caller());
  return code;
}

void print_exclusion(const std::string& activity, const Method& method) {
  std::string holder = class_name_of(method);
  if (method.holder->is_hidden)
    holder.replace(holder.rfind('/'), std::string::npos, "*");  // differs each run
  print("%s %s. To keep that method interpreted, run with '-Xjit:exclude={%s.%s}'\n", activity.c_str(),
        to_standard_utf8(method.qualified_name()).c_str(), holder.c_str(), name_of(method).c_str());
}

void print_suspect(const uint8_t* pc) {
  if (being_compiled.method != nullptr)
    print_exclusion(std::string("The JIT (") + being_compiled.tier + ") was compiling",
                    *being_compiled.method);
  else if (const jit::CompiledCode* code = suspect_code(pc))
    print_exclusion(std::string("The thread was running the ") + adjective_for(*code) + " code of",
                    *code->method);
}

void print_native_stack() {
  print("Native stack:\n");
  void* addresses[kMaxNativeFrames];
  const int count = backtrace(addresses, kMaxNativeFrames);
  for (const int output : outputs)
    if (output >= 0) backtrace_symbols_fd(addresses, count, output);
}

[[noreturn]] void die() {
  if (!crash_options->dumps_core) _exit(1);
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

[[noreturn]] void wait_for_the_end() {
  for (;;) pause();
}

// It is reached after the report, and also if the report crashes or hangs.
[[noreturn]] void finish() {
  static std::atomic<pid_t> finishing_thread = 0;
  if (pid_t first = 0; !finishing_thread.compare_exchange_strong(first, gettid()))
    first == gettid() ? die() : wait_for_the_end();
  alarm(0);  // the commands may take as long as they need
  if (!crash_options->is_silent) crash_options->commands.run("OnError");
  if (after_report) after_report();
  die();
}

// Without this, a second fault or the alarm would end the process before `finish`.
void guard_report() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : kFatalSignals) sigaddset(&signals, number);
  sigaddset(&signals, SIGALRM);
  std::signal(SIGALRM, [](int /*number*/) { finish(); });
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  alarm(kSecondsForReport);
}

void print_report(int number, const siginfo_t* information, const mcontext_t& registers) {
  print("\ntamp: fatal signal SIG%s at pc 0x%llx", sigabbrev_np(number), registers.gregs[REG_RIP]);
  if (number == SIGSEGV || number == SIGBUS) print(", address %p", information->si_addr);
  print("\n");
  const auto* pc = reinterpret_cast<const uint8_t*>(registers.gregs[REG_RIP]);
  print_suspect(pc);
  if (number != SIGABRT) print("Code:\n%s", to_standard_utf8(jit::code_around(pc)).c_str());
  if (Thread::current_or_null) print_java_stack(Thread::current(), registers);
  print_native_stack();
}

void on_fatal_signal(int number, siginfo_t* information, void* context) {
  mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
  if (number == SIGBUS && jit::survive_bus_error(*information, registers)) return;
  if (pid_t first = 0; !reporting_thread.compare_exchange_strong(first, gettid()))
    first == gettid() ? finish() : wait_for_the_end();
  if (!crash_options->is_silent) {
    guard_report();
    open_outputs();
    print_report(number, information, registers);
  }
  finish();
}

}  // namespace

void install_crash_report(const CrashOptions& chosen, void (*abort_hook)()) {
  crash_options = &chosen;
  after_report = abort_hook;
  struct sigaction action = {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO;
  for (const int number : kFatalSignals) {
    struct sigaction earlier = {};
    sigaction(number, nullptr, &earlier);
    if (earlier.sa_handler == SIG_DFL) sigaction(number, &action, nullptr);
  }
}

}  // namespace tamp
