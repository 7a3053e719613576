// Turns a Recording into what a ProfileRequest asks for.
#pragma once

#include "runtime/inspect/recording.h"
#include "runtime/inspect/request.h"

namespace tamp::inspect {

struct Reports {
  RunProfile profile;
  std::string text;
  std::map<std::string, std::string> collapsed_files;  // by path
};

// The caller is inside Java, and holds the compiler's lock.
Reports make_reports(const ProfileRequest& request, const Recording& recording,
                     const CompilationReports& compilations);

// Each has a line for a file.
struct WrittenFiles {
  std::string successes, failures;
};
WrittenFiles write_files(const ProfileRequest& request, const Reports& reports);
std::string check_files(const ProfileRequest& request);  // the failures that can be foreseen

// --- The parts, in the order in which they build on each other ---

void add_times(RunProfile& profile, const StackTree& cpu);
AllocationProfile list_allocations(const StackTree& allocations);
std::vector<WaitSite> list_waits(const StackTree& waits);
std::vector<Finding> list_findings(const RunProfile& profile, const Recording& recording);
void add_details(RunProfile& profile, const Recording& recording, const CompilationReports& compilations);

std::string as_text(const RunProfile& profile, const ProfileRequest& request);
std::map<std::string, std::string> as_collapsed_files(const Recording& recording,
                                                      const ProfileRequest& request);

// The innermost frame that is the program's, or else the innermost of all. Null if there is none.
const Place* program_frame(const Stack& stack);
const Place* innermost_of_kind(const Stack& stack, Place::Kind kind);  // null if there is none

}  // namespace tamp::inspect
