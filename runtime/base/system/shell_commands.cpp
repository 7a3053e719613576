#include "runtime/base/system/shell_commands.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <initializer_list>
#include "runtime/base/java_version.h"

namespace tamp {
namespace {

void print(int file, std::initializer_list<std::string_view> pieces) {
  for (const std::string_view piece : pieces)
    if (write(file, piece.data(), piece.size()) < 0) return;
}

void run_in_shell(const std::string& command) {
  const char* const arguments[] = {"/bin/sh", "-c", command.c_str(), nullptr};
  if (run_and_wait(arguments, STDIN_FILENO) < 0)
    print(STDERR_FILENO, {"Could not run /bin/sh: ", strerrordesc_np(errno), "\n"});
}

}  // namespace

int run_and_wait(const char* const arguments[], int input) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t no_signals;  // the child must not inherit a signal handler's mask
  sigemptyset(&no_signals);
  posix_spawnattr_setsigmask(&attributes, &no_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (input != STDIN_FILENO) posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);

  pid_t child = 0;
  const int error =
      posix_spawn(&child, arguments[0], &actions, &attributes, const_cast<char* const*>(arguments), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    errno = error;
    return -1;
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

std::string with_process_id(std::string_view text) {
  std::string expanded;
  while (!text.empty()) {
    const bool is_process_id = text.starts_with("%p");
    expanded += is_process_id ? std::to_string(getpid()) : std::string(1, text.front());
    text.remove_prefix(is_process_id || text.starts_with("%%") ? 2 : 1);
  }
  return expanded;
}

void ShellCommands::add(std::string_view text) {
  if (!text_.empty())
    text_ += '\n';  // a repeated flag adds a line, which before Java 25 joins the last command
  text_ += text;
  commands_.clear();
  const char* const separators = java_version < 25 ? ";" : ";\n";
  for (size_t start = text_.find_first_not_of(" ;"); start != std::string::npos;) {
    const size_t end = text_.find_first_of(separators, start);
    commands_.push_back(with_process_id(text_.substr(start, end - start)));
    start = text_.find_first_not_of(" ;\n", end);
  }
}

void ShellCommands::run(const char* flag) const {
  if (empty()) return;
  print(STDOUT_FILENO, {"# -XX:", flag, "=\"", text_, "\"\n"});
  for (const std::string& command : commands_) {
    print(STDOUT_FILENO, {"#   Executing /bin/sh -c \"", command, "\"...\n"});
    run_in_shell(command);
  }
}

}  // namespace tamp
