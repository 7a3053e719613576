// Writes a RunProfile to a file, as JSON.
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "runtime/base/replace_file.h"
#include "runtime/base/unicode.h"
#include "runtime/inspect/recording.h"
#include "runtime/inspect/run_profile_json.h"

namespace tamp::inspect {
namespace {

void convert_strings(nlohmann::json& value) {
  if (auto* text = value.get_ptr<std::string*>()) *text = to_standard_utf8(*text);
  if (!value.is_structured()) return;
  for (nlohmann::json& element : value) convert_strings(element);
}

}  // namespace

void write_json(const RunProfile& profile, const std::string& path) {
  nlohmann::json value = profile;
  convert_strings(value);
  if (!replace_file(path, json_text(value)))
    std::fprintf(stderr, "tamp: warning: cannot write the profile to %s: %s\n", path.c_str(),
                 std::strerror(errno));
}

}  // namespace tamp::inspect
