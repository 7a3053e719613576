#include "runtime/inspect/reports/reports.h"

#include <algorithm>

#include "runtime/base/options.h"

namespace tamp::inspect {

Reports make_reports(const ProfileRequest& request, const Recording& recording,
                     const CompilationReports& compilations) {
  RunProfile profile = {.class_path = *options.find_property("java.class.path"),
                        .wall_ms = to_millis(recording.age_nanos()),
                        .startup_wall_ms = to_millis(recording.startup_wall_nanos),
                        .sampling_ms = to_millis(recording.overhead_nanos),
                        .split_ms = {.startup = to_millis(recording.startup_cpu_nanos)},
                        .warm_up = recording.warm_up};
  add_times(profile, recording.cpu);
  if (request.shows_allocations) profile.allocations = list_allocations(recording.allocations);
  if (request.shows_waits) profile.waits = list_waits(recording.waits);
  profile.findings = list_findings(profile, recording);
  if (!request.json_file.empty() || !request.html_file.empty()) {
    profile.events = recording.events.all();
    profile.omitted_events = recording.events.omitted_count();
    add_details(profile, recording, compilations);
  }
  std::string text = as_text(profile, request);
  return {std::move(profile), std::move(text), as_collapsed_files(recording, request)};
}

const Place* program_frame(const Stack& stack) {
  auto found = std::find_if(stack.rbegin(), stack.rend(), std::mem_fn(&Place::is_in_program));
  if (found == stack.rend())
    found = std::find_if(stack.rbegin(), stack.rend(), std::mem_fn(&Place::is_frame));
  return found != stack.rend() ? *found : nullptr;
}

const Place* innermost_of_kind(const Stack& stack, Place::Kind kind) {
  const auto found =
      std::find_if(stack.rbegin(), stack.rend(), [&](const Place* place) { return place->kind == kind; });
  return found != stack.rend() ? *found : nullptr;
}

}  // namespace tamp::inspect
