#include "launcher/compare/sources.h"

#include <algorithm>
#include <filesystem>

#include "launcher/options/option_text.h"
#include "runtime/base/system/held_signals.h"

namespace tamp::compare {
namespace {

namespace fs = std::filesystem;
using Methods = std::vector<const inspect::MethodDetails*>;

// Where projects usually keep sources, seen from the working folder or from above the classes.
constexpr const char* kSourceFolders[] = {".", "src", "src/main/java", "src/test/java"};
constexpr int kLevelsAboveClasses = 2;  // as for target/classes
constexpr int kContextLines = 1;        // a method's header and closing brace have no bytecode

// A class file can say anything about its source.
bool is_plain_path(const fs::path& path) {
  // The jar tool would read a name that starts with - or @ as an instruction.
  return path.has_filename() && path.native().find_first_of("/-@") != 0 &&
         std::find(path.begin(), path.end(), "..") == path.end();
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

// Folders and archives, best first.
std::vector<fs::path> source_roots(std::string_view source_path, std::string_view class_path,
                                   const fs::path& home) {
  std::vector<fs::path> roots;
  while (!source_path.empty()) roots.emplace_back(take_until(source_path, ":"));
  while (!class_path.empty()) {
    fs::path entry = take_until(class_path, ":");
    if (entry.extension() == ".jar") {
      roots.push_back(entry.parent_path() / (entry.stem().string() + "-sources.jar"));
      continue;
    }
    for (int level = 0; level <= kLevelsAboveClasses; level++, entry /= "..")
      for (const char* folder : kSourceFolders) roots.push_back(entry / folder);
  }
  roots.insert(roots.end(), std::begin(kSourceFolders), std::end(kSourceFolders));
  roots.push_back(home / "lib/src.zip");
  return roots;
}

Words names_within_root(const inspect::MethodDetails& method) {
  if (method.module.empty()) return {method.source_file};
  return {method.source_file, method.module + '/' + method.source_file};
}

std::vector<SourceLine> lines_of(const inspect::MethodDetails& method, std::string_view text) {
  const auto [first, last] =
      std::minmax_element(method.bytecode.begin(), method.bytecode.end(),
                          [](const auto& a, const auto& b) { return a.line < b.line; });
  std::vector<SourceLine> lines;
  for (int number = 1; !text.empty() && number <= last->line + kContextLines; number++) {
    std::string_view line = take_until(text, "\n");
    if (number >= first->line - kContextLines) lines.push_back({number, std::string(take_until(line, "\r"))});
  }
  return lines;
}

class SourceFinder {
 public:
  SourceFinder(Comparison& comparison, fs::path home, SharedInput& input)
      : comparison_(comparison), home_(std::move(home)), input_(input) {
    for (const Mode& mode : comparison.modes) {
      if (!mode.profile) continue;
      for (const inspect::MethodDetails& method : mode.profile->details)
        if (is_findable(method)) missing_.push_back(&method);
    }
  }

  void search(const fs::path& root) {
    if (missing_.empty()) return;
    is_file(root) ? search_archive(root) : search_folder(root);
  }

  // A program run from its source may be outside its package's folder.
  void search_file(const fs::path& file) {
    std::erase_if(missing_, [&](const inspect::MethodDetails* method) {
      return method->module.empty() && fs::path(method->source_file).filename() == file.filename() &&
             take(*method, file);
    });
  }

 private:
  static bool is_findable(const inspect::MethodDetails& method) {
    return !method.bytecode.empty() && is_plain_path(method.source_file) &&
           is_plain_path(names_within_root(method).back());
  }

  bool take(const inspect::MethodDetails& method, const fs::path& file) {
    const std::optional<std::string> text = is_file(file) ? read_file(file.string()) : std::nullopt;
    if (text) comparison_.sources[method.name] = lines_of(method, *text);
    return text.has_value();
  }

  void search_folder(const fs::path& folder) {
    std::erase_if(missing_, [&](const inspect::MethodDetails* method) {
      const Words names = names_within_root(*method);
      return std::any_of(names.begin(), names.end(),
                         [&](const std::string& name) { return take(*method, folder / name); });
    });
  }

  void search_archive(const fs::path& archive) {
    if (!is_file(home_ / "bin/jar")) return;  // as in a runtime from jlink
    const HeldSignals held;                   // until the folder is gone again
    std::string folder = fs::temp_directory_path() / "tamp-sources-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) give_up("create a temporary folder", errno);
    // The user's options could have `jar` write a page too, and so on without end.
    Words command = {"env",
                     "-u",
                     "JAVA_TOOL_OPTIONS",
                     "-u",
                     "_JAVA_OPTIONS",
                     home_ / "bin/jar",
                     "xf",
                     fs::absolute(archive)};
    for (const inspect::MethodDetails* method : missing_)
      for (const std::string& name : names_within_root(*method)) command.push_back(name);
    run_program(command, input_, folder.c_str());
    search_folder(folder);
    fs::remove_all(folder);
  }

  Comparison& comparison_;
  const fs::path home_;
  SharedInput& input_;
  Methods missing_;
};

}  // namespace

void add_sources(Comparison& comparison, const std::string& source_path, const std::string& home,
                 SharedInput& input) {
  const std::optional<inspect::RunProfile>& profile = comparison.modes.front().profile;
  if (!profile) return;
  SourceFinder finder(comparison, home, input);
  for (const std::string& word : comparison.arguments)
    if (word.ends_with(".java")) finder.search_file(word);
  for (const fs::path& root : source_roots(source_path, profile->class_path, home)) finder.search(root);
}

}  // namespace tamp::compare
