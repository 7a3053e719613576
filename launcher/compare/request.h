// Reads the command line of `tamp --compare`, and makes each mode's command from it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tamp::compare {

using Words = std::vector<std::string>;

struct Request {
  int runs = 5;
  std::vector<std::string> other_vms;
  std::string json_file, html_file;  // empty for none
  std::string source_path;
  // The Java arguments, cut before the main class or whatever stands for it.
  Words vm_options, program;

  // `mode`, and the options within `vm`, come after the Java arguments' options, and so override them.
  Words tamp_command(const std::string& java, const Words& mode) const;
  Words other_command(const std::string& vm) const;
};

// Says what is wrong on stderr, if anything is.
std::optional<Request> parse_request(std::span<char* const> arguments);

}  // namespace tamp::compare
