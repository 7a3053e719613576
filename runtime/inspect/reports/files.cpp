// Writes a profile's files. The program behind --compare makes the page, since it has the page's text and
// knows where sources are.
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "runtime/base/options.h"
#include "runtime/base/system/replace_file.h"
#include "runtime/base/system/shell_commands.h"
#include "runtime/base/unicode.h"
#include "runtime/inspect/reports/reports.h"
#include "runtime/inspect/run_profile_json.h"

namespace tamp::inspect {
namespace {

void convert_strings(nlohmann::json& value) {
  if (auto* text = value.get_ptr<std::string*>()) *text = to_standard_utf8(*text);
  if (!value.is_structured()) return;
  for (nlohmann::json& element : value) convert_strings(element);
}

std::string as_json(const RunProfile& profile) {
  nlohmann::json value = profile;
  convert_strings(value);
  return json_text(value);
}

std::string failure(const std::string& path, const char* cause) {
  return fmt::format("tamp: warning: cannot write the profile to {}: {}\n", path, cause);
}

// Null if it has worked.
const char* write_page(const ProfileRequest& request, const std::string& json) {
  if (!can_write_file(request.html_file)) return std::strerror(errno);
  const int input = memfd_create("profile", MFD_CLOEXEC);
  if (input < 0) return std::strerror(errno);
  const std::string program = options.java_home + "/lib/compare";
  const std::string* command = options.find_property("sun.java.command");
  const char* const arguments[] = {program.c_str(),
                                   options.java_home.c_str(),
                                   kMakePageOption,
                                   request.html_file.c_str(),
                                   request.source_path.c_str(),
                                   command != nullptr ? command->c_str() : "",
                                   nullptr};
  const int status =
      pwrite(input, json.data(), json.size(), 0) == std::ssize(json) ? run_and_wait(arguments, input) : -1;
  const char* cause = status < 0 ? std::strerror(errno) : status != 0 ? "lib/compare has failed" : nullptr;
  close(input);
  return cause;
}

}  // namespace

WrittenFiles write_files(const ProfileRequest& request, const Reports& reports) {
  WrittenFiles files;
  const auto note = [&](const std::string& path, const char* cause) {
    if (cause != nullptr) {
      files.failures += failure(path, cause);
      return;
    }
    char absolute[PATH_MAX];
    files.successes +=
        fmt::format("Wrote {}\n", realpath(path.c_str(), absolute) != nullptr ? absolute : path.c_str());
  };
  const auto write = [&](const std::string& path, const std::string& content) {
    note(path, replace_file(path, content) ? nullptr : std::strerror(errno));
  };
  for (const auto& [path, stacks] : reports.collapsed_files) write(path, stacks);
  if (request.json_file.empty() && request.html_file.empty()) return files;
  const std::string json = as_json(reports.profile);
  if (!request.json_file.empty()) write(request.json_file, json);
  if (!request.html_file.empty()) note(request.html_file, write_page(request, json));
  return files;
}

std::string check_files(const ProfileRequest& request) {
  std::string failures;
  for (const std::string* path : {&request.json_file, &request.html_file, &request.collapsed_file})
    if (!path->empty() && !can_write_file(*path)) failures += failure(*path, std::strerror(errno));
  return failures;
}

}  // namespace tamp::inspect
