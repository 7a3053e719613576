#include "launcher/compare/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>

#include "runtime/base/system/held_signals.h"

namespace tamp::compare {
namespace {

constexpr size_t kChunkBytes = 64 << 10;  // a pipe's capacity
// A program that has been asked to end gets so long for its shutdown hooks.
constexpr int kMillisToEnd = 2000, kMillisBetweenLooks = 10;

std::atomic<pid_t> running_child = 0;

void end_child() {
  const pid_t child = running_child.exchange(0);
  const auto is_running = [&] { return waitpid(child, nullptr, WNOHANG) == 0; };
  if (child == 0 || !is_running()) return;
  kill(child, SIGTERM);
  for (int millis = 0; millis < kMillisToEnd; millis += kMillisBetweenLooks) {
    poll(nullptr, 0, kMillisBetweenLooks);
    if (!is_running()) return;
  }
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
}

// Dying of the same signal tells a shell that the command was interrupted.
void end_with_child(int number) {
  end_child();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

double to_millis(timeval time) { return time.tv_sec * 1e3 + time.tv_usec / 1e3; }

pid_t spawn(const Words& command, const char* directory, std::initializer_list<int> streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, directory);
  for (int target = STDIN_FILENO; const int stream : streams)
    posix_spawn_file_actions_adddup2(&actions, stream, target++);
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  const HeldSignals held;  // until the child is on record
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &held.earlier_mask());
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environ);
  if (error != 0) give_up("run " + command[0], error);
  running_child = child;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return child;
}

}  // namespace

void give_up(const std::string& action, int error) {
  fmt::print(stderr, "tamp: cannot {}: {}\n", action, std::strerror(error));
  end_child();
  std::exit(1);
}

TemporaryFile::TemporaryFile() : file_(std::tmpfile(), std::fclose) {
  if (!file_) give_up("create a temporary file", errno);
  fcntl(descriptor(), F_SETFD, FD_CLOEXEC);
}

std::string TemporaryFile::path() const { return fmt::format("/proc/{}/fd/{}", getpid(), descriptor()); }

std::string TemporaryFile::read(off_t offset, size_t bytes) const {
  std::string content(bytes, '\0');
  const ssize_t size = pread(descriptor(), content.data(), bytes, offset);
  if (size < 0) give_up("read a temporary file", errno);
  content.resize(size);
  return content;
}

SharedInput::SharedInput() : has_ended_(isatty(STDIN_FILENO) != 0) {
  std::signal(SIGPIPE, [](int /*number*/) {});  // a child would inherit SIG_IGN
}

void SharedInput::feed(int pipe) {
  char chunk[kChunkBytes];
  for (off_t sent = 0; sent < seen_bytes_ || read_more(pipe);) {
    const ssize_t size = pread(seen_.descriptor(), chunk, sizeof chunk, sent);
    const ssize_t written = size > 0 ? write(pipe, chunk, size) : -1;
    if (written < 0) return;
    sent += written;
  }
}

bool SharedInput::read_more(int pipe) {
  pollfd watched[] = {{STDIN_FILENO, POLLIN}, {pipe, 0}};
  if (has_ended_ || poll(watched, std::size(watched), -1) < 0 || watched[1].revents != 0) return false;
  char chunk[kChunkBytes];
  const ssize_t size = read(STDIN_FILENO, chunk, sizeof chunk);
  has_ended_ = size <= 0;
  if (has_ended_) return false;
  if (write(seen_.descriptor(), chunk, size) != size) give_up("keep the input", errno);
  seen_bytes_ += size;
  return true;
}

void pass_on_ending_signals() {
  struct sigaction action = {};
  action.sa_handler = end_with_child;
  sigfillset(&action.sa_mask);
  for (const int number : kEndingSignals) {
    struct sigaction earlier = {};
    sigaction(number, nullptr, &earlier);
    if (earlier.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);  // as it is under `nohup`
  }
}

FinishedRun run_program(const Words& command, SharedInput& input, const char* directory) {
  FinishedRun run;
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) give_up("create a pipe", errno);
  const auto [reading, writing] = ends;

  const auto start = std::chrono::steady_clock::now();
  const pid_t child = spawn(command, directory, {reading, run.output.descriptor(), run.errors.descriptor()});
  close(reading);
  input.feed(writing);
  close(writing);
  int status = 0;
  rusage usage = {};
  wait4(child, &status, 0, &usage);
  running_child = 0;
  const std::chrono::duration<double, std::milli> wall = std::chrono::steady_clock::now() - start;

  run.measured = {
      .wall_ms = wall.count(),
      .cpu_ms = to_millis(usage.ru_utime) + to_millis(usage.ru_stime),
      .peak_mb = usage.ru_maxrss / 1024.0,
      .exit_code = WIFSIGNALED(status) ? kSignalExitBase + WTERMSIG(status) : WEXITSTATUS(status)};
  return run;
}

}  // namespace tamp::compare
