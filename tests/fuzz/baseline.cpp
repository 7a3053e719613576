// Feeds the reader of saved runs, and sets each that it accepts beside a good one.
#include "launcher/compare/baseline.h"
#include "launcher/compare/changes.h"
#include "launcher/compare/formats.h"
#include "runtime/base/check.h"

extern const char kComparisonPage[] = "/* COMPARISON */";

namespace tamp::compare {
namespace {

Comparison present_run() {
  inspect::RunProfile profile = {.split_ms = {.compiled = 90}, .methods = {{"A.b()V", 20, 0, 90}}};
  profile.allocations.emplace().sites.push_back({.type = "int[]", .amount = {1 << 30, 1, 9}});
  Comparison now = comparison_of(profile);
  now.modes.front().runs = {{100, 100, 20}, {101, 99, 20}, {103, 102, 21}};
  summarise_runs(now);
  return now;
}

void read(const std::string& text) {
  Comparison baseline;
  if (parse_saved_run(text, baseline) || find_fault(baseline, {})) return;
  Comparison now = present_run();
  now.before_and_after = {"old.json", 0.05, changes_between(baseline, now, 0.05)};
  now.warnings = warnings_about(baseline, "old.json", now);
  CHECK(as_text(now).find('\033') == std::string::npos);
  CHECK(as_html(now).find('<') == std::string::npos);
  CHECK(!parse_saved_run(as_json(baseline), now));
}

}  // namespace
}  // namespace tamp::compare

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(*-identifier-naming)
  tamp::compare::read({reinterpret_cast<const char*>(data), size});
  return 0;
}
