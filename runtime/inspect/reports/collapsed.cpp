// Stacks in the form that flame-graph tools read: `outer;inner COUNT`, one to a line.
#include <fmt/core.h>

#include <cmath>

#include "runtime/base/unicode.h"
#include "runtime/inspect/reports/reports.h"
#include "runtime/inspect/reports/words.h"

namespace tamp::inspect {
namespace {

// No name of a class or a method has a semicolon.
std::string line_for(const Stack& stack) {
  std::string line;
  for (const Place* place : stack) {
    if (place->kind == Place::Kind::Thread || place->kind == Place::Kind::Holder ||
        place->kind == Place::Kind::Holding)
      continue;
    if (!line.empty()) line += ';';
    if (place->is_frame() || place->kind == Place::Kind::Allocated)
      line += place->is_frame() ? place->method->brief_name() : place->label;
    else
      line += fmt::format("[{}]", place->label);
  }
  return line;
}

template <typename Count>
std::string collapse(const StackTree& tree, Count count_of) {
  std::map<std::string, double> counts;
  tree.for_each_stack(
      [&](const Stack& stack, const Measure& measure) { counts[line_for(stack)] += count_of(measure); });
  std::string text;
  for (const auto& [line, count] : counts)
    if (std::llround(count) > 0)
      text += fmt::format("{} {}\n", printable(to_standard_utf8(line)), std::llround(count));
  return text;
}

// Compiling and collecting are timed, and count as the samples that would have fallen there.
std::string collapse_cpu_time(const StackTree& cpu) {
  Measure sampled = {tuning::kSampleIntervalNanos, 1};
  for (const StackTree::Node& node : cpu.nodes())
    if (node.own.samples != 0) sampled += node.own;
  return collapse(cpu, [&](const Measure& measure) {
    return measure.samples != 0
               ? static_cast<double>(measure.samples)
               : to_millis(measure.amount) * static_cast<double>(sampled.samples) / to_millis(sampled.amount);
  });
}

}  // namespace

std::map<std::string, std::string> as_collapsed_files(const Recording& recording,
                                                      const ProfileRequest& request) {
  const std::string& path = request.collapsed_file;
  if (path.empty()) return {};
  const bool has_both = request.shows_allocations && request.shows_waits;
  std::map<std::string, std::string> files;
  if (request.shows_allocations)
    files[has_both ? path + ".alloc" : path] = collapse(
        recording.allocations, [](const Measure& measure) { return static_cast<double>(measure.amount); });
  if (request.shows_waits)
    files[has_both ? path + ".wall" : path] =
        collapse(recording.waits, [](const Measure& measure) { return to_millis(measure.amount); });
  if (!files.contains(path)) files[path] = collapse_cpu_time(recording.cpu);
  return files;
}

}  // namespace tamp::inspect
