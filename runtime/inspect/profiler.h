// -Xprof and jcmd's Profile commands: record where a run's time goes, and report it.
// Until a profile is first asked for, none of this runs.
#pragma once

#include <optional>
#include <string>

#include "runtime/inspect/request.h"

namespace tamp {
struct Thread;
}

namespace tamp::inspect {

// --- For -Xprof ---

void prepare_profile(const ProfileRequest& request);  // before the first thread is attached
void note_end_of_startup(Thread& thread);             // sampling starts here
// Reports on a profile that is running, however it was started. Other threads may still be running too.
void finish_profile(Thread& thread);

// --- For a VM that runs ---

// The request of the profile that is running, if one is.
std::optional<ProfileRequest> running_profile();
void start_profile(Thread& thread, const ProfileRequest& request);  // none is running
// Writes the files that `request` names, and gives the report as text, with what has become of each file.
std::string report_profile(Thread& thread, const ProfileRequest& request);
void stop_profile(Thread& thread);

}  // namespace tamp::inspect
