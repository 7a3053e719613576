#include "launcher/start.h"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <new>

#include "interp/interpreter.h"
#include "jit/compiler.h"
#include "launcher/crash_report.h"
#include "launcher/options/command_line.h"
#include "launcher/options/jit_options.h"
#include "launcher/options/option_text.h"
#include "runtime/base/java_version.h"
#include "runtime/base/log.h"
#include "runtime/base/system/machine.h"
#include "runtime/classlib/boot/boot.h"
#include "runtime/classlib/native/jni_functions.h"
#include "runtime/classlib/threads/java_threads.h"
#include "runtime/inspect/commands.h"
#include "runtime/inspect/profiler.h"
#include "runtime/jni/function_table.h"
#include "runtime/tooling/tooling.h"

namespace tamp {
namespace {

const CommandLine* command_line = nullptr;
void (*exit_hook)(jint status) = nullptr;
void (*abort_hook)() = nullptr;

// A program that embeds the VM passes these as options.
bool take_hook(const JavaVMOption& option) {
  const std::string_view name = option.optionString;
  if (name == "vfprintf") {
    print_hook = reinterpret_cast<decltype(print_hook)>(option.extraInfo);
  } else if (name == "exit") {
    exit_hook = reinterpret_cast<decltype(exit_hook)>(option.extraInfo);
  } else if (name == "abort") {
    abort_hook = reinterpret_cast<decltype(abort_hook)>(option.extraInfo);
  } else {
    return false;
  }
  return true;
}

Refusal add_from_environment(const char* variable, std::vector<std::string>& texts) {
  const char* value = secure_getenv(variable);
  if (!value) return {};
  jio_fprintf(stderr, "Picked up %s: %s\n", variable, value);
  return split_options(value, variable, texts);
}

Refusal read_options(CommandLine& line, std::span<const JavaVMOption> given) {
  std::vector<std::string> texts;
  if (Refusal refusal = add_from_environment("JAVA_TOOL_OPTIONS", texts)) return refusal;
  for (const JavaVMOption& option : given)
    if (!take_hook(option)) texts.emplace_back(option.optionString);
  if (Refusal refusal = add_from_environment("_JAVA_OPTIONS", texts)) return refusal;
  return parse_options(line, texts);
}

// The home is the one that holds this code. A program with the VM linked into it names one with -Djava.home.
Refusal find_home(std::span<const JavaVMOption> given) {
  constexpr std::string_view kPlaceInHome = "/lib/server/libjvm.so";
  Dl_info library;
  char buffer[PATH_MAX];
  const bool is_known =
      dladdr(reinterpret_cast<void*>(find_home), &library) && realpath(library.dli_fname, buffer);
  const std::string_view path = is_known ? buffer : "";
  for (const JavaVMOption& option : given) {
    if (std::string_view rest = option.optionString; consume(rest, "-Djava.home=")) options.java_home = rest;
  }
  if (path.ends_with(kPlaceInHome)) options.java_home = path.substr(0, path.size() - kPlaceInHome.size());
  if (options.java_home.empty()) return "This libjvm.so is not in the lib/server folder of tamp's home";
  java_version = java_version_of(options.java_home);
  if (is_supported_java(java_version)) return {};
  return options.java_home + "/release names no Java that tamp runs on. It supports " + kJavaVersionsInWords;
}

Refusal open_log(Log& log, const std::string& file) {
  if (file.empty() || log.redirect(file.c_str())) return {};
  return "Could not open log file '" + file + "': " + std::strerror(errno);
}

void choose_initial_heap(double percent) {
  if (percent == 0 || options.initial_heap_bytes != 0) return;
  const auto share = static_cast<size_t>(static_cast<double>(available_memory()) * percent / 100);
  options.initial_heap_bytes =
      std::min(share, options.max_heap_bytes != 0 ? options.max_heap_bytes : default_heap_limit());
}

// Servers count on this: the usual soft limit is 1,024, for the sake of programs that use `select`.
void raise_open_file_limit() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// Names the patterns of -Xjit and -Xtrace that have matched nothing.
void report_unmatched_patterns() {
  for (const std::string& pattern : unmatched_patterns(options.jit, command_line->jit_patterns))
    jio_fprintf(stderr,
                "tamp: warning: the -Xjit pattern {%s} matched no method that came up for compiling\n",
                pattern.c_str());
  for (const MethodPattern& pattern : options.trace.frames) {
    if (pattern.ever_matched()) continue;
    jio_fprintf(stderr, "tamp: warning: the -Xtrace pattern {%s} matched no method whose bytecode ran\n",
                pattern.text().c_str());
  }
}

}  // namespace

jint configure(const JavaVMInitArgs& arguments) {
  options = {};  // an earlier attempt may have been refused
  const char* class_path = std::getenv("CLASSPATH");
  options.set_property("java.class.path", class_path ? class_path : "");

  CommandLine line = {.options = options, .ignore_unrecognized = arguments.ignoreUnrecognized != JNI_FALSE};
  const std::span<const JavaVMOption> given(arguments.options, arguments.nOptions);
  Refusal refusal = find_home(given);
  if (!refusal) refusal = read_options(line, given);
  if (!refusal) refusal = open_log(jit_log, options.jit.log_file);
  if (!refusal) refusal = open_log(trace_log, options.trace.log_file);
  if (!refusal) refusal = open_event_logs(line.logs);
  line.notices.insert(line.notices.end(), line.warnings.begin(), line.warnings.end());
  if (refusal) line.notices.push_back(*refusal);
  for (const std::string& notice : line.notices) jio_fprintf(stderr, "%s\n", notice.c_str());
  if (refusal) return line.has_unrecognized ? JNI_ERR : JNI_EINVAL;
  choose_initial_heap(line.initial_heap_percent);
  command_line = new CommandLine(std::move(line));
  return JNI_OK;
}

Thread& start_vm() {
  install_crash_report(command_line->crash, abort_hook);
  std::set_new_handler([] { exit_for_lack_of_memory("the VM's own data"); });
  if (address_space_limit() != SIZE_MAX) mallopt(M_ARENA_MAX, 1);  // each further arena reserves 64 MB
  if (options.raise_open_file_limit) raise_open_file_limit();
  before_halt = [](int status) {
    finish_vm(Thread::current());
    if (exit_hook) exit_hook(status);
  };
  add_vm_functions(jni_functions.table);
  add_library_functions(jni_functions.table);
  prepare_tools();
  tiers.interpreter = &make_interpreter();
  if (options.jit.enabled) tiers.compiler = &make_compiler();
  add_commands(inspect::kProfileCommands);
  if (command_line->profile) inspect::prepare_profile(*command_line->profile);
  Thread& thread = boot(start_tools_with_modules);
  start_tools(thread);
  inspect::note_end_of_startup(thread);
  return thread;
}

void finish_vm(Thread& thread) {
  stop_tools(thread);
  report_unmatched_patterns();
  inspect::finish_profile(thread);
}

}  // namespace tamp
