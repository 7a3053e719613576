// Feeds the readers of attach requests, of jcmd's lines and of a profile's sub-options.
#include <algorithm>

#include "runtime/base/check.h"
#include "runtime/inspect/request.h"
#include "runtime/tooling/attach/syntax.h"

namespace tamp {
namespace {

using enum CommandParameter::Form;
constexpr CommandParameter kParameters[] = {
    {"-all", Switch}, {"delay", Option}, {"html", Option}, {"file", RequiredArgument}, {"more", Argument}};

void read_line(std::string_view line) {
  const std::optional<std::vector<std::string>> words = split_command_line(line);
  CommandArguments arguments;
  if (!words || parse_arguments(kParameters, *words, arguments)) return;
  CHECK(arguments.contains("file") && arguments.size() <= words->size());
  inspect::ProfileRequest profile;
  if (!profile.set("delay", arguments["delay"])) CHECK(profile.delay_nanos >= 0);
}

void read(std::string_view bytes) {
  const std::optional<AttachRequest> request = parse_attach_request(bytes);
  CHECK(request || std::ranges::count(bytes, '\0') < 5);
  if (!request) return;
  CHECK(bytes.starts_with(request->version + '\0'));
  read_line(request->arguments[0]);
  inspect::ProfileRequest profile;
  if (!profile.set_all(request->arguments[1])) CHECK(profile.delay_nanos >= 0);
}

}  // namespace
}  // namespace tamp

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(*-identifier-naming)
  tamp::read({reinterpret_cast<const char*>(data), size});
  return 0;
}
