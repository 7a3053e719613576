#include "runtime/base/event_log.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdio>
#include <cstring>
#include <deque>
#include <mutex>
#include <utility>

#include "runtime/base/check.h"
#include "runtime/base/system/machine.h"
#include "runtime/base/unicode.h"

namespace tamp {
namespace {

int64_t start_nanos = 0;

std::string format_time(const char* format, const tm* time) {
  char text[64];
  return {text, std::strftime(text, sizeof text, format, time)};
}

// Such as 2024-05-06T07:08:09.123+0200.
std::string date_and_time(tm* (*split)(const time_t*, tm*)) {
  const int64_t nanos = read_clock(CLOCK_REALTIME);
  const time_t seconds = nanos / kNanosPerSecond;
  tm time = {};
  split(&seconds, &time);
  return fmt::format("{}.{:03}{}", format_time("%FT%T", &time), nanos % kNanosPerSecond / kNanosPerMilli,
                     format_time("%z", &time));
}

std::string host_name() {
  char name[HOST_NAME_MAX + 1] = "";
  gethostname(name, sizeof name);
  return name;
}

std::string decoration(Decorator decorator, LogTopic topic) {
  const int64_t now = monotonic_nanos();
  switch (decorator) {
    case Decorator::Time: return date_and_time(localtime_r);
    case Decorator::UtcTime: return date_and_time(gmtime_r);
    case Decorator::Uptime:
      return fmt::format("{:.3f}s", static_cast<double>(now - start_nanos) / kNanosPerSecond);
    case Decorator::TimeMillis: return fmt::format("{}ms", read_clock(CLOCK_REALTIME) / kNanosPerMilli);
    case Decorator::UptimeMillis: return fmt::format("{}ms", (now - start_nanos) / kNanosPerMilli);
    case Decorator::TimeNanos: return fmt::format("{}ns", now);
    case Decorator::UptimeNanos: return fmt::format("{}ns", now - start_nanos);
    case Decorator::HostName: return host_name();
    case Decorator::ProcessId: return std::to_string(getpid());
    case Decorator::ThreadId: return std::to_string(gettid());
    case Decorator::Level: return "info";
    case Decorator::Tags: return std::string(kLogTopicTags[static_cast<int>(topic)]);
  }
  UNREACHABLE();
}

std::string expand_file_name(std::string name) {
  if (const size_t at = name.find("%p"); at != std::string::npos)
    name.replace(at, 2, std::to_string(getpid()));
  if (const size_t at = name.find("%t"); at != std::string::npos) {
    const time_t now = std::time(nullptr);
    tm time = {};
    name.replace(at, 2, format_time("%F_%H-%M-%S", localtime_r(&now, &time)));
  }
  return name;
}

class OpenLog {
 public:
  explicit OpenLog(const LogOutput& output) : output_(output), topics_(output.topics.to_ulong()) {}

  std::optional<std::string> open() {
    if (!output_.name.starts_with(LogOutput::kFilePrefix)) {
      file_ = output_.name == LogOutput::kStdout ? stdout : stderr;
      return {};
    }
    path_ = expand_file_name(output_.name.substr(LogOutput::kFilePrefix.size()));
    struct stat status = {};
    const bool exists = lstat(path_.c_str(), &status) == 0;
    // A device, a pipe, or a link such as /dev/stdout must stay where it is.
    rotates_ = output_.file_count > 0 && (!exists || S_ISREG(status.st_mode));
    if (rotates_) next_archive_ = free_or_oldest_archive();
    if (rotates_ && exists && !archive()) return failure("rename");
    file_ = std::fopen(path_.c_str(), "ae");
    if (file_ == nullptr) return failure("open");
    if (exists && S_ISREG(status.st_mode) && ftruncate(fileno(file_), 0) != 0) return failure("empty");
    return {};
  }

  bool has(LogTopic topic) const { return (topics_ & bit(topic)) != 0; }
  void select(LogTopic topic, bool is_on) { is_on ? topics_ |= bit(topic) : topics_ &= ~bit(topic); }

  void write(LogTopic topic, std::string_view message) {
    std::string line;
    for (const Decorator decorator : output_.decorators)
      line += fmt::format("[{}]", decoration(decorator, topic));
    line += fmt::format("{}{}\n", line.empty() ? "" : " ", to_standard_utf8(message));

    const std::lock_guard guard(mutex_);
    if (std::fputs(line.c_str(), file_) == EOF || std::fflush(file_) != 0) complain("write to");
    written_bytes_ += line.size();
    if (rotates_ && output_.file_bytes != 0 && written_bytes_ >= output_.file_bytes) rotate();
  }

 private:
  static unsigned bit(LogTopic topic) { return 1U << static_cast<int>(topic); }

  std::string failure(std::string_view action) const {
    return fmt::format("Could not {} log file '{}': {}", action, path_, std::strerror(errno));
  }

  void complain(std::string_view action) {
    if (path_.empty() || std::exchange(has_complained_, true)) return;
    std::fprintf(stderr, "tamp: warning: %s\n", failure(action).c_str());
  }

  std::string archive_path(size_t number) const {
    return fmt::format("{}.{:0{}}", path_, number, std::to_string(output_.file_count - 1).size());
  }

  size_t free_or_oldest_archive() const {
    std::pair<int64_t, size_t> oldest = {INT64_MAX, 0};  // its time and its number
    for (size_t number = 0; number < output_.file_count; number++) {
      struct stat status = {};
      if (stat(archive_path(number).c_str(), &status) != 0) return number;
      oldest = std::min(oldest, {status.st_mtim.tv_sec * kNanosPerSecond + status.st_mtim.tv_nsec, number});
    }
    return oldest.second;
  }

  bool archive() {
    const size_t number = std::exchange(next_archive_, (next_archive_ + 1) % output_.file_count);
    return std::rename(path_.c_str(), archive_path(number).c_str()) == 0;
  }

  // If that fails, the lines go on into the file that is open.
  void rotate() {
    written_bytes_ = 0;
    std::FILE* fresh = archive() || errno == ENOENT ? std::fopen(path_.c_str(), "ae") : nullptr;
    if (fresh == nullptr) return complain("rotate");
    std::fclose(std::exchange(file_, fresh));
  }

  const LogOutput output_;
  std::atomic<unsigned> topics_;
  std::string path_;  // empty for stdout and stderr
  bool rotates_ = false;

  std::mutex mutex_;  // for the rest
  std::FILE* file_ = nullptr;
  size_t written_bytes_ = 0;
  size_t next_archive_ = 0;
  bool has_complained_ = false;
};

auto& logs = *new std::deque<OpenLog>;  // never destroyed: other threads still run during `exit`

}  // namespace

std::optional<std::string> open_event_logs(std::span<const LogOutput> outputs) {
  start_nanos = monotonic_nanos();
  logs.clear();
  for (const LogOutput& output : outputs)
    if (std::optional<std::string> failure = logs.emplace_back(output).open()) return failure;
  return {};
}

int64_t uptime_nanos() { return monotonic_nanos() - start_nanos; }

bool is_logged(LogTopic topic) {
  for (const OpenLog& log : logs)
    if (log.has(topic)) return true;
  return false;
}

void log_event(LogTopic topic, std::string_view message) {
  for (OpenLog& log : logs)
    if (log.has(topic)) log.write(topic, message);
}

bool is_logged_to_stdout(LogTopic topic) { return logs.front().has(topic); }
void set_logged_to_stdout(LogTopic topic, bool is_on) { logs.front().select(topic, is_on); }

}  // namespace tamp
