// The runs of one program: it is timed in each mode, and then profiled in runs of their own.
#pragma once

#include "launcher/compare/process.h"

namespace tamp::compare {

// An empty text clears the line.
void show_progress(const std::string& text);

class Session {
 public:
  // `java` is tamp's launcher. `prefix` sets its modes apart from another session's in messages.
  Session(const Program& program, std::string java, SharedInput& input, std::string prefix)
      : program_(program), java_(std::move(java)), input_(input), prefix_(std::move(prefix)) {
    result.arguments = program.arguments();
  }

  void add_tamp_mode(const std::string& option);
  void add_other_vm(const std::string& command);

  void time_once(size_t mode, int planned_runs);
  void end_round();
  void profile(int most_runs);

  Comparison result;

 private:
  void check_output(const TemporaryFile& output, const Mode& mode);
  void check_exit(const FinishedRun& run, const std::string& name);
  std::optional<inspect::RunProfile> profile_once(const Mode& mode);

  const Program& program_;
  const std::string java_;
  SharedInput& input_;
  const std::string prefix_;
  std::optional<TemporaryFile> first_output_;
};

}  // namespace tamp::compare
