// Reads the command line of `tamp --compare`, and makes each mode's command from it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tamp::compare {

using Words = std::vector<std::string>;

// The ways in which tamp can run a program, from the slowest.
struct Tier {
  std::string_view name;  // for --modes
  const char* option;     // which also names the mode in reports
};
inline constexpr Tier kTiers[] = {{"int", "-Xint"}, {"templates", "-Xjit:tier=1"}, {"jit", "-Xjit"}};

// The Java arguments, cut before the main class or whatever stands for it.
struct Program {
  Words vm_options, rest;

  Words arguments() const;
  // `mode`, and the options within `vm`, come after the Java arguments' options, and so override them.
  Words tamp_command(const std::string& java, const Words& mode) const;
  Words other_command(const std::string& vm) const;
};

struct Request {
  int runs = 5;
  Words modes;  // the options of some tiers, in their order; empty for the default
  std::vector<std::string> other_vms;
  std::string json_file, html_file, baseline_file;  // empty for none
  std::string source_path;
  std::optional<double> most_slow_down;  // 0.05 for 5%
  Program program;
  std::optional<Program> earlier_program;  // of --against
};

// Says what is wrong on stderr, if anything is.
std::optional<Request> parse_request(std::span<char* const> arguments);

}  // namespace tamp::compare
