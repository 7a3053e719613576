// Runs a program and measures it. Linux starts a child's peak memory at its parent's, so this process stays
// small: input and output are kept in files.
#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "launcher/compare/comparison.h"

namespace tamp::compare {

// Ends this process, saying what it could not do and why not.
[[noreturn]] void give_up(const std::string& action, int error);

// It has no name, so it vanishes however this process ends.
class TemporaryFile {
 public:
  TemporaryFile();

  int descriptor() const { return fileno(file_.get()); }
  std::string path() const;  // by which a child can open it

  std::string read(off_t offset, size_t bytes) const;  // fewer only at the end

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

// Gives every run the same standard input. It reads ours only as a run makes room for it, so one that never
// ends does no harm. A terminal counts as empty.
class SharedInput {
 public:
  SharedInput();

  // Returns at the input's end, or when the pipe has lost its reader.
  void feed(int pipe);

 private:
  bool read_more(int pipe);

  TemporaryFile seen_;
  off_t seen_bytes_ = 0;
  bool has_ended_;
};

struct FinishedRun {
  Run measured;
  TemporaryFile output, errors;
};

// From now on, a signal that ends this process first ends the program that it is running.
void pass_on_ending_signals();

FinishedRun run_program(const Words& command, SharedInput& input, const char* directory = ".");

}  // namespace tamp::compare
