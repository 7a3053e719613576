#include "launcher/options/log_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "launcher/options/option_text.h"

namespace tamp {
namespace {

// In the order of `Decorator`, each with its abbreviation.
constexpr std::string_view kDecoratorNames[] = {" time t ",         " utctime utc ",     " uptime u ",
                                                " timemillis tm ",  " uptimemillis um ", " timenanos tn ",
                                                " uptimenanos un ", " hostname hn ",     " pid p ",
                                                " tid ti ",         " level l ",         " tags tg "};

// tamp logs only at the level `info`.
constexpr std::string_view kLevelsWithInfo = " info debug trace ", kLevelsWithoutInfo = " off error warning ";
constexpr size_t kMaxFileCount = 1000;

std::set<std::string_view> split(std::string_view text, std::string_view separator) {
  std::set<std::string_view> words;
  while (!text.empty()) words.insert(take_until(text, separator));
  return words;
}

// `tags` is "all", or such as "class+load", which a final `*` extends to the topics that have further tags.
bool selects(std::string_view tags, std::string_view topic) {
  const bool is_open = tags.ends_with('*');
  tags.remove_suffix(is_open ? 1 : 0);
  const std::set<std::string_view> wanted = split(tags, "+"), present = split(topic, ",");
  return tags == "all" || (is_open ? std::ranges::includes(present, wanted) : present == wanted);
}

Refusal select_topics(CommandLine& line, LogOutput& output, std::string_view selections) {
  while (!selections.empty()) {
    std::string_view level = take_until(selections, ",");
    const std::string_view tags = take_until(level, "=");
    const bool is_on = level.empty() || is_listed(level, kLevelsWithInfo);
    if (!is_on && !is_listed(level, kLevelsWithoutInfo)) return fmt::format("there is no level '{}'", level);
    bool has_selected = false;
    for (size_t topic = 0; topic < output.topics.size(); topic++) {
      if (!selects(tags, kLogTopicTags[topic])) continue;
      output.topics[topic] = is_on;
      has_selected = true;
    }
    if (is_on && !has_selected)
      line.warn(fmt::format("-Xlog:{} logs nothing: tamp has only gc, class+load and class+unload", tags));
  }
  return {};
}

Refusal select_decorators(LogOutput& output, std::string_view names) {
  std::set<Decorator> chosen;
  for (const std::string_view name : split(names == "none" ? "" : names, ",")) {
    const auto* known =
        std::ranges::find_if(kDecoratorNames, [&](std::string_view both) { return is_listed(name, both); });
    if (known == std::end(kDecoratorNames)) return fmt::format("there is no decorator '{}'", name);
    chosen.insert(static_cast<Decorator>(known - kDecoratorNames));
  }
  output.decorators.assign(chosen.begin(), chosen.end());
  return {};
}

Refusal set_rotation(LogOutput& output, std::string_view settings) {
  for (const std::string_view setting : split(settings, ",")) {
    std::string_view text = setting;
    const std::string_view name = take_until(text, "=");
    const std::optional<size_t> value = parse_size(text);
    if (value && name == "filesize") {
      output.file_bytes = *value;
    } else if (value && name == "filecount" && *value <= kMaxFileCount) {
      output.file_count = *value;
    } else {
      return fmt::format("'{}' is neither filesize=SIZE nor filecount=0..{}", setting, kMaxFileCount);
    }
  }
  return {};
}

// Removes and returns all up to the first colon outside quotes, without the quotes.
std::string take_part(std::string_view& text) {
  std::string part;
  for (bool is_quoted = false; !text.empty();) {
    const char next = text.front();
    text.remove_prefix(1);
    if (next == ':' && !is_quoted) break;
    if (next == '"') {
      is_quoted = !is_quoted;
    } else {
      part += next;
    }
  }
  return part;
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

// Options that name the same output add up.
LogOutput& output_named(CommandLine& line, std::string name) {
  if (name.empty() || name == "#0") name = LogOutput::kStdout;
  if (name == "#1") name = LogOutput::kStderr;
  if (name != LogOutput::kStdout && name != LogOutput::kStderr && !name.starts_with(LogOutput::kFilePrefix))
    name.insert(0, LogOutput::kFilePrefix);
  const auto earlier = std::ranges::find(line.logs, name, &LogOutput::name);
  return earlier != line.logs.end() ? *earlier : line.logs.emplace_back(LogOutput{.name = name});
}

Refusal configure_output(CommandLine& line, std::string_view text) {
  const std::string selections = lower_case(take_part(text));
  LogOutput& output = output_named(line, take_part(text));
  const std::string decorators = lower_case(take_part(text));
  output.decorators = LogOutput().decorators;
  Refusal refusal = select_topics(line, output, selections.empty() ? "all" : selections);
  if (!refusal && !decorators.empty()) refusal = select_decorators(output, decorators);
  return refusal ? refusal : set_rotation(output, text);
}

}  // namespace

Refusal parse_log_option(CommandLine& line, std::string_view text) {
  if (text == "disable") {
    for (LogOutput& output : line.logs) output.topics.reset();
  } else if (text == "help") {
    return "Usage: -Xlog[:SELECTIONS[:OUTPUT[:DECORATORS[:filecount=N,filesize=SIZE]]]], or -Xlog:disable\n"
           "tamp logs gc, class+load and class+unload, to stdout, stderr or file=NAME.";
  } else if (text != "async") {  // the same lines reach the same places without it
    if (const Refusal reason = configure_output(line, text))
      return fmt::format("Invalid -Xlog option '-Xlog:{}': {}", text, *reason);
  }
  return {};
}

Refusal log_collections_to_file(CommandLine& line, std::string_view path) {
  line.pending.has_gc_log_file = true;
  return select_topics(line, output_named(line, std::string(path)), "gc");
}

Refusal parse_verbose(CommandLine& line, std::string_view kinds) {
  for (const std::string_view kind : split(kinds, ",")) {
    if (!is_listed(kind, " class gc ")) {
      line.warn(fmt::format("-verbose:{} logs nothing: tamp has only class and gc", kind));
    } else if (Refusal refusal = select_topics(line, line.logs.front(), fmt::format("{}*", kind))) {
      return refusal;
    }
  }
  return {};
}

}  // namespace tamp
