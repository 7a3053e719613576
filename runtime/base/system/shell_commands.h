// The commands that -XX:OnError and -XX:OnOutOfMemoryError give.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tamp {

// Replaces %p with the process's id, and %% with %.
std::string with_process_id(std::string_view text);

// Gives the status as `waitpid` does, or -1 with `errno` set. With the process's own stdin it allocates
// nothing.
int run_and_wait(const char* const arguments[], int input);

class ShellCommands {
 public:
  // A `;` ends a command, even inside quotes, as on HotSpot.
  void add(std::string_view text);
  bool empty() const { return commands_.empty(); }

  // Announces each command on stdout, under the name of its flag, and waits for it. A signal handler may call
  // this, since it allocates nothing.
  void run(const char* flag) const;

 private:
  std::string text_;
  std::vector<std::string> commands_;
};

}  // namespace tamp
