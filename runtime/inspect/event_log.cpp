#include "runtime/inspect/compilation_report.h"

namespace tamp::inspect {

std::vector<CompilationReport> compilations;

void record_compilation(CompilationReport report) { compilations.push_back(std::move(report)); }
void record_discard(const uint8_t*, std::string) {}
void record_declined(const Method&, const char*) {}

}  // namespace tamp::inspect
