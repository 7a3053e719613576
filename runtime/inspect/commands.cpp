#include "runtime/inspect/commands.h"

#include "runtime/inspect/profiler.h"
#include "runtime/inspect/reports/reports.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::inspect {
namespace {

using enum CommandParameter::Form;
using Output = Result<std::string>;

// Those that only Profile.start takes come last.
constexpr CommandParameter kParameters[] = {
    {"html", Option, "Write a page to this file"},
    {"json", Option, "Write the whole profile to this file"},
    {"collapsed", Option, "Write stacks for a flame graph to this file"},
    {"sources", Option, "Look for the page's sources in these folders and archives"},
    {"alloc", Switch, "Report what is allocated, and where"},
    {"threads", Switch, "List the methods of each thread"},
    {"sort", Option, "Order methods by self, or with callees"},
    {"wall", Switch, "Sample wall time too, and report where threads wait"},
    {"delay", Option, "Begin after so long, such as 30s"},
};
constexpr auto kOfReports = std::span(kParameters).first(std::size(kParameters) - 2);

// Files that are named here take the place of all that `request` has.
Result<ProfileRequest> with_arguments(Thread& thread, ProfileRequest request,
                                      const CommandArguments& arguments) {
  if (arguments.contains("html") || arguments.contains("json") || arguments.contains("collapsed"))
    request.html_file = request.json_file = request.collapsed_file = "";
  for (const CommandParameter& parameter : kParameters) {
    const auto given = arguments.find(parameter.name);
    if (given == arguments.end()) continue;
    const auto value =
        parameter.form == Option ? std::optional<std::string_view>(given->second) : std::nullopt;
    if (const auto mistake = request.set(parameter.name, value))
      return thread.raise(JavaError::IllegalArgument, *mistake);
  }
  if (const std::string failures = check_files(request); !failures.empty())
    return thread.raise(JavaError::IllegalArgument, failures);
  return request;
}

Output start(Thread& thread, CommandArguments& arguments) {
  if (running_profile()) return thread.raise(JavaError::IllegalArgument, "A profile is running already");
  start_profile(thread, TRY(with_arguments(thread, {}, arguments)));
  return "The profile has started.\n";
}

Output write(Thread& thread, CommandArguments& arguments) {
  const std::optional<ProfileRequest> running = running_profile();
  if (!running)
    return thread.raise(JavaError::IllegalArgument, "No profile is running. Begin with Profile.start");
  return report_profile(thread, TRY(with_arguments(thread, *running, arguments)));
}

Output stop(Thread& thread, CommandArguments& arguments) {
  const std::string report = TRY(write(thread, arguments));
  stop_profile(thread);
  return report + "The profile has stopped.\n";
}

constexpr Command kTable[] = {
    {"Profile.start", "Start to sample where the time goes, as -Xprof does.", kParameters, start},
    {"Profile.write", "Report on the profile so far, and let it go on.", kOfReports, write},
    {"Profile.stop", "Report on the profile, and end it.", kOfReports, stop},
};

}  // namespace

constexpr std::span<const Command> kProfileCommands = kTable;

}  // namespace tamp::inspect
