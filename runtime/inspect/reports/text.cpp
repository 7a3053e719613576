// A RunProfile as tables for people.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/base/unicode.h"
#include "runtime/inspect/reports/reports.h"
#include "runtime/inspect/reports/words.h"

namespace tamp::inspect {
namespace {

constexpr size_t kPrintedSites = 10, kPrintedFrames = 6, kMethodsPerThread = 10;
constexpr double kSmallestPrintedShare = 0.005;

template <typename Row>
std::span<const Row> first(const std::vector<Row>& rows, size_t count) {
  return std::span(rows).first(std::min(rows.size(), count));
}

std::string cell(double millis) { return millis > 0 ? fmt::format("{:.0f}", millis) : "-"; }

std::string split_rows(const TimeSplit& split) {
  std::string text;
  for (const Phase& phase : kPhases) {
    const double millis = split.*phase.millis;
    text += fmt::format("{:6.1f}% {:8.0f} ms  {}\n", millis > 0 ? 100 * millis / split.total() : 0, millis,
                        phase.label);
  }
  return text;
}

std::string method_rows(std::vector<MethodTime> methods, double total_ms, size_t most,
                        const ProfileRequest& request) {
  if (request.sorts_with_callees)
    std::ranges::stable_sort(methods, std::greater(), &MethodTime::with_callees_ms);
  else
    std::erase_if(methods, [](const MethodTime& method) { return method.samples == 0; });
  if (methods.empty()) return "It was too short to sample.\n";

  const auto share = [&](double millis) { return fmt::format("{:.1f}%", 100 * millis / total_ms); };
  constexpr const char* kRow = "{:>7} {:>8} {:>12} {:>9} {:>8} {:>7} {:>10} {:>13}  {}\n";
  std::string text = fmt::format(kRow, "self", "ms", "interpreted", "compiled", "inlined", "native",
                                 "optimised", "with callees", "method");
  for (const MethodTime& method : first(methods, most)) {
    text += fmt::format(kRow, share(method.self_ms()), cell(method.self_ms()), cell(method.interpreted_ms),
                        cell(method.compiled_ms), cell(method.inlined_ms), cell(method.native_ms),
                        cell(method.optimized_ms), share(method.with_callees_ms), printable(method.name));
  }
  if (methods.size() <= most) return text;
  double rest_ms = 0;
  for (const MethodTime& method : std::span(methods).subspan(most)) rest_ms += method.self_ms();
  return text + fmt::format(kRow, share(rest_ms), cell(rest_ms), "", "", "", "", "", "",
                            fmt::format("and {} more", methods.size() - most));
}

std::string thread_tables(const RunProfile& profile, const ProfileRequest& request) {
  std::string text;
  for (const ThreadTime& thread : profile.threads) {
    if (thread.methods.empty() || thread.cpu_ms < kSmallestPrintedShare * profile.split_ms.total()) continue;
    text += fmt::format("\nThread \"{}\": {:.0f} ms of CPU time\n{}", printable(thread.name), thread.cpu_ms,
                        method_rows(thread.methods, thread.cpu_ms, kMethodsPerThread, request));
  }
  return text;
}

std::string commonest_stack(const std::vector<SiteStack>& stacks, int indent) {
  std::string text;
  for (const std::string& frame : first(stacks.front().frames, kPrintedFrames))
    text += fmt::format("{:{}}at {}\n", "", indent, printable(frame));
  return text;
}

std::string allocation_tables(const AllocationProfile& allocations) {
  constexpr const char* kRow = "{:>7} {:>10} {:>14} {:>9}  {}\n";
  constexpr int kIndent = 47;
  const AllocatedAmount& total = allocations.amount;
  const auto share_of = [&](const AllocatedAmount& amount) {
    return static_cast<double>(amount.bytes) / static_cast<double>(total.bytes);
  };
  const auto is_notable = [&](const AllocatedAmount& amount) {
    return share_of(amount) >= kSmallestPrintedShare;
  };
  const auto row = [&](const AllocatedAmount& amount, const std::string& subject) {
    return fmt::format(kRow, fmt::format("{:.1f}%", 100 * share_of(amount)), size_text(amount.bytes),
                       amount.objects,
                       amount.surviving_share ? fmt::format("{:.0f}%", 100 * *amount.surviving_share) : "-",
                       printable(subject));
  };
  std::string text = fmt::format("\nAllocations: {} in {} objects, from {} samples\n", size_text(total.bytes),
                                 total.objects, total.samples);
  if (total.samples == 0) return text;
  text += '\n' + fmt::format(kRow, "share", "bytes", "objects", "survives", "type");
  for (const AllocatedType& type : first(allocations.types, kPrintedSites))
    if (is_notable(type.amount)) text += row(type.amount, type.type);
  text += '\n' + fmt::format(kRow, "share", "bytes", "objects", "survives", "site");
  for (const AllocationSite& site : first(allocations.sites, kPrintedSites))
    if (is_notable(site.amount))
      text += row(site.amount, fmt::format("{}  {}", site.place, site.type)) +
              commonest_stack(site.stacks, kIndent);
  return text;
}

std::string wait_table(const std::vector<WaitSite>& waits) {
  constexpr const char* kRow = "{:>9}  {:16}  {}\n";
  constexpr int kIndent = 31;
  if (waits.empty()) return "\nWaits: no thread of the program was seen waiting\n";
  std::string text = "\nWaits, in wall time over all threads\n\n" + fmt::format(kRow, "ms", "state", "site");
  for (const WaitSite& site : first(waits, kPrintedSites)) {
    const size_t others = site.waiters.size() - 1;
    text += fmt::format(kRow, cell(site.ms), site.state,
                        printable(fmt::format("{}  \"{}\"{}{}{}", site.place, site.waiters.front().thread,
                                              others != 0 ? fmt::format(" and {} more", others) : "",
                                              site.lock.empty() ? "" : ", on a ", site.lock)));
    for (const ThreadAtLock& holder : site.holders)
      text += fmt::format("{:{}}for {:.0f} ms {}\n", "", kIndent, holder.ms, printable(holder_text(holder)));
    text += commonest_stack(site.stacks, kIndent);
  }
  return text;
}

}  // namespace

std::string as_text(const RunProfile& profile, const ProfileRequest& request) {
  std::string text =
      profile.findings.empty() ? "\nNo findings\n" : "\nFindings\n" + findings_text(profile.findings);
  if (profile.allocations) text += allocation_tables(*profile.allocations);
  if (profile.waits) text += wait_table(*profile.waits);
  const double total_ms = profile.split_ms.total();
  text += fmt::format("\nFlat profile: {:.0f} ms of CPU time, {} samples\n\n{}\n{}", total_ms,
                      profile.samples, split_rows(profile.split_ms),
                      method_rows(profile.methods, total_ms, tuning::kFlatProfileRows, request));
  return to_standard_utf8(request.shows_threads ? text + thread_tables(profile, request) : text);
}

}  // namespace tamp::inspect
