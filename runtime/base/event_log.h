// The logs that -Xlog and -verbose select, in HotSpot's layout. Each output has its own topics and
// decorators. Invariant: a line reaches an output whole and at once, whatever other threads log.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tamp {

enum class LogTopic : uint8_t { Gc, ClassLoad, ClassUnload };
inline constexpr std::string_view kLogTopicTags[] = {"gc", "class,load", "class,unload"};

// What may stand in brackets before a message, in this order.
enum class Decorator : uint8_t {
  Time,
  UtcTime,
  Uptime,
  TimeMillis,
  UptimeMillis,
  TimeNanos,
  UptimeNanos,
  HostName,
  ProcessId,
  ThreadId,
  Level,
  Tags,
};

struct LogOutput {
  static constexpr std::string_view kStdout = "stdout", kStderr = "stderr", kFilePrefix = "file=";

  std::string name;  // one of the above. In a file's name, %p is the process's id and %t the time
  std::bitset<std::size(kLogTopicTags)> topics;
  std::vector<Decorator> decorators = {Decorator::Uptime, Decorator::Level, Decorator::Tags};
  // A file that exists at the start, or reaches `file_bytes`, is renamed to NAME.0, NAME.1 and so on.
  size_t file_count = 5;                 // how many such are kept; with 0 the file is just overwritten
  size_t file_bytes = size_t{20} << 20;  // 0: no limit
};

// Call it before the VM starts. The first output is stdout. It returns what went wrong, if anything did.
[[nodiscard]] std::optional<std::string> open_event_logs(std::span<const LogOutput> outputs);

int64_t uptime_nanos();  // since then

bool is_logged(LogTopic topic);  // to any output
void log_event(LogTopic topic, std::string_view message);

// For the management beans, whose `verbose` switches concern only stdout.
bool is_logged_to_stdout(LogTopic topic);
void set_logged_to_stdout(LogTopic topic, bool is_on);

}  // namespace tamp
