// `tamp --compare`, and the maker of -Xprof's page. The `java` command and the VM hand over to this program,
// with their home as the first argument.
#include <fmt/format.h>

#include <utility>
#include "launcher/compare/baseline.h"
#include "launcher/compare/changes.h"
#include "launcher/compare/formats.h"
#include "launcher/compare/session.h"
#include "launcher/compare/sources.h"
#include "launcher/options/option_text.h"
#include "runtime/base/system/replace_file.h"

namespace tamp::compare {
namespace {

constexpr int kRunFailed = 1, kUsageError = 2, kTooSlow = 3;
// While the limit of --fail-above is in doubt, the runs are repeated, up to so many times in all.
constexpr int kMostBatches = 3;

Words modes_to_run(const Request& request, const std::optional<Comparison>& saved) {
  if (!request.modes.empty()) return request.modes;
  if (!saved) return {kTiers[0].option, std::end(kTiers)[-1].option};
  Words modes;
  for (const Tier& tier : kTiers)
    if (std::ranges::count(saved->modes, tier.option, &Mode::name) != 0) modes.emplace_back(tier.option);
  return modes;
}

// The program, and any earlier version of it.
class Trial {
 public:
  Trial(const Request& request, const std::string& home, std::optional<Comparison> saved)
      : request_(request),
        home_(home),
        saved_(std::move(saved)),
        now_(request.program, home + "/bin/java", input_, "") {
    if (request.earlier_program)
      earlier_.emplace(*request.earlier_program, home + "/bin/java", input_, "the earlier ");
    for (const std::string& mode : modes_to_run(request, saved_)) {
      now_.add_tamp_mode(mode);
      if (earlier_) earlier_->add_tamp_mode(mode);
    }
    for (const std::string& vm : request.other_vms) now_.add_other_vm(vm);
  }

  const Comparison& run() {
    Comparison& result = now_.result;
    int batches = 0;
    do time_batch(++batches * request_.runs);
    while (batches < kMostBatches && result.failures.empty() && is_in_doubt(batches));
    summarise_runs(result);
    now_.profile(request_.runs);
    if (earlier_ && result.failures.empty()) earlier_->profile(request_.runs);
    take_earlier_failures();
    if (const Comparison* earlier = before(); earlier != nullptr && result.failures.empty())
      set_beside(*earlier);
    if (!request_.json_file.empty() || !request_.html_file.empty()) {
      show_progress("Looking for sources");
      add_sources(result, request_.source_path, home_, input_);
    }
    show_progress("");
    return result;
  }

 private:
  const Comparison* before() const { return earlier_ ? &earlier_->result : saved_ ? &*saved_ : nullptr; }

  // The modes and the programs take turns, so that a change in the machine's speed affects them alike.
  void time_batch(int planned_runs) {
    for (int round = 0; round < request_.runs && now_.result.failures.empty(); round++) {
      for (size_t mode = 0; mode < now_.result.modes.size(); mode++) {
        if (earlier_ && mode < earlier_->result.modes.size()) earlier_->time_once(mode, planned_runs);
        now_.time_once(mode, planned_runs);
      }
      now_.end_round();
      take_earlier_failures();
    }
  }

  void take_earlier_failures() {
    if (!earlier_) return;
    for (const std::string& failure : std::exchange(earlier_->result.failures, {}))
      now_.result.failures.push_back(failure);
  }

  // A slow-down counts only once a second batch has shown it too.
  bool is_in_doubt(int batches) const {
    if (!request_.most_slow_down) return false;
    const std::vector<Change> changes = changes_between(*before(), now_.result, request_.most_slow_down);
    if (batches > 1 && std::ranges::any_of(changes, &Change::is_over_limit)) return false;
    return std::ranges::any_of(changes, [&](const Change& change) {
      return may_be_over(change, request_.most_slow_down.value_or(0));
    });
  }

  void set_beside(const Comparison& earlier) {
    Comparison& result = now_.result;
    result.before_and_after = {
        saved_ ? request_.baseline_file : fmt::to_string(fmt::join(earlier.arguments, " ")),
        request_.most_slow_down, changes_between(earlier, result, request_.most_slow_down)};
    if (!saved_) return;
    for (const std::string& warning : warnings_about(earlier, request_.baseline_file, result))
      result.warnings.push_back(warning);
  }

  const Request& request_;
  const std::string& home_;
  const std::optional<Comparison> saved_;
  SharedInput input_;
  Session now_;
  std::optional<Session> earlier_;
};

// This comes before the runs, so that a mistyped name does not waste them.
void check_report_file(const std::string& path) {
  if (!path.empty() && !can_write_file(path)) give_up("write " + path, errno);
}

void write_report(const std::string& path, std::string (*format)(const Comparison&),
                  const Comparison& comparison) {
  if (!path.empty() && !replace_file(path, format(comparison))) give_up("write " + path, errno);
}

int compare(const std::string& home, std::span<char* const> arguments) {
  const std::optional<Request> request = parse_request(arguments);
  if (!request) return kUsageError;
  std::optional<Comparison> saved;
  if (!request->baseline_file.empty() && !(saved = load_baseline(*request))) return kUsageError;
  check_report_file(request->json_file);
  check_report_file(request->html_file);
  pass_on_ending_signals();
  Trial trial(*request, home, std::move(saved));
  const Comparison& comparison = trial.run();
  std::fputs(as_text(comparison).c_str(), stdout);
  std::fflush(stdout);
  write_report(request->json_file, as_json, comparison);
  write_report(request->html_file, as_html, comparison);
  if (!comparison.failures.empty()) return kRunFailed;
  return comparison.before_and_after && comparison.before_and_after->is_over_limit() ? kTooSlow : 0;
}

int make_page(const std::string& home, const char* page, const char* source_path, std::string_view command) {
  std::optional<inspect::RunProfile> profile = parse_profile(read_file("/dev/stdin").value_or(""));
  if (!profile) return kRunFailed;
  Comparison comparison = comparison_of(std::move(*profile));
  while (!command.empty()) comparison.arguments.emplace_back(take_until(command, " "));
  SharedInput input;
  add_sources(comparison, source_path, home, input);
  write_report(page, as_html, comparison);
  return 0;
}

}  // namespace
}  // namespace tamp::compare

int main(int argc, char** argv) try {
  using namespace tamp::compare;
  if (argc < 2) return kUsageError;
  if (argc == 6 && std::string_view(argv[2]) == tamp::inspect::kMakePageOption)
    return make_page(argv[1], argv[3], argv[4], argv[5]);
  return compare(argv[1], {argv + 2, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "tamp: %s\n", error.what());
  return tamp::compare::kRunFailed;
}
