#include "runtime/classlib/boot/boot_class_path.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdio>
#include <optional>
#include <vector>

#include "runtime/classlib/boot/jar_file.h"
#include "runtime/classlib/boot/module_image.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/modules.h"

namespace tamp::classlib {
namespace {

// A folder or a jar.
struct PathEntry {
  Symbol module;  // the one that it patches; absent on the appended path
  Symbol path;
  std::optional<JarFile> jar;
};

struct BootClassPath {
  ModuleImage image;
  std::vector<PathEntry> entries;
};
BootClassPath* boot_class_path = nullptr;

using Contents = std::optional<std::vector<uint8_t>>;  // nothing if there is no such file

Contents read_file(const std::string& path) {
  struct stat status = {};
  std::FILE* file = stat(path.c_str(), &status) == 0 ? std::fopen(path.c_str(), "rbe") : nullptr;
  if (!file) return std::nullopt;
  std::vector<uint8_t> bytes(status.st_size);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  std::fclose(file);
  return bytes;
}

Result<Contents> read_from(Thread& thread, const PathEntry& entry, const std::string& file_name) {
  if (!entry.jar) return read_file(fmt::format("{}/{}", entry.path.text(), file_name));
  JarFile::Entry file = entry.jar->read(file_name);
  if (file.damage)
    return raise(thread, JavaError::ClassFormat, "Cannot read {} in {}: {}", file_name, entry.path.text(),
                 file.damage);
  return file.exists ? Contents(std::move(file.bytes)) : std::nullopt;
}

Result<BootClassFile> search_entries(Thread& thread, Symbol module, Symbol name) {
  for (const PathEntry& entry : boot_class_path->entries) {
    if (entry.module != module) continue;
    if (Contents bytes = TRY(read_from(thread, entry, fmt::format("{}.class", name.text()))))
      return BootClassFile{.source = entry.path.text(), .outside = std::move(*bytes)};
  }
  return BootClassFile();
}

// Nobody can tell which classes a jar without a directory was meant to hold, so it gets only a warning.
void add_entry(Symbol module, Symbol path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return;
  PathEntry& entry = boot_class_path->entries.emplace_back(PathEntry{module, path});
  if (S_ISDIR(status.st_mode)) return;
  const std::string& damage = entry.jar.emplace(path.c_str()).damage();
  if (!damage.empty())
    fmt::print(stderr, "tamp: warning: the boot loader cannot read {}: {}\n", path.text(), damage);
}

void add_entries(Symbol module, std::string_view path) {
  while (!path.empty()) {
    const std::string_view first = path.substr(0, path.find(':'));
    path.remove_prefix(std::min(path.size(), first.size() + 1));
    add_entry(module, Symbol::intern(first));
  }
}

// Null unless the class belongs to a named module of the boot loader.
const Module* module_of(Symbol name) {
  if (!java_base().object) return &java_base();
  const Symbol package_name = Symbol::find(name.text().substr(0, name.text().rfind('/')));
  const Package* package = package_name ? boot_loader().packages.find(package_name) : nullptr;
  return package && package->module->is_named() ? package->module : nullptr;
}

}  // namespace

void open_module_image(std::string_view java_home) {
  boot_class_path = new BootClassPath{ModuleImage(fmt::format("{}/lib/modules", java_home))};
}

void patch_boot_module(std::string_view module, std::string_view path) {
  add_entries(Symbol::intern(module), path);
}

void append_to_boot_class_path(std::string_view path) { add_entries({}, path); }

bool append_jar_to_boot_class_path(const std::string& path) {
  JarFile jar(path.c_str());
  if (!jar.damage().empty()) return false;
  boot_class_path->entries.push_back({{}, Symbol::intern(path), std::move(jar)});
  return true;
}

Result<BootClassFile> find_boot_class(Thread& thread, Symbol name) {
  const Module* module = module_of(name);
  BootClassFile file = TRY(search_entries(thread, module ? module->name : Symbol(), name));
  if (module && file.source.empty()) {
    file.in_image = boot_class_path->image.find_class(module->name.text(), name.text());
    if (!file.in_image.empty()) file.source = module->location ? module->location.text() : "jrt:/java.base";
  } else if (!module && !file.source.empty()) {
    Package& package = package_of(boot_loader(), name);
    if (!package.source) package.source = Symbol::intern(file.source);
  }
  return file;
}

}  // namespace tamp::classlib
