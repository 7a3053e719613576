#include "runtime/classlib/boot_class_path.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdio>
#include <vector>

#include "runtime/base/check.h"
#include "runtime/base/options.h"
#include "runtime/classlib/module_image.h"
#include "runtime/object/class_loader.h"
#include "runtime/vm/loading.h"
#include "runtime/vm/modules.h"

namespace tamp::classlib {
namespace {

// A folder or a jar.
struct PathEntry {
  Symbol module;  // the one that it patches; absent on the appended path
  Symbol path;
  bool is_folder;
  void* jar = nullptr;  // libzip's handle, once it is open
};

struct BootClassPath {
  ModuleImage image;
  std::vector<PathEntry> entries;
};
BootClassPath* boot_class_path = nullptr;

constinit SpinLock jars_lock;

template <typename Function>
Function* libzip(const char* name) {
  static void* const library = dlopen((options.java_home + "/lib/libzip.so").c_str(), RTLD_NOW);
  if (!library) fatal(dlerror());
  return reinterpret_cast<Function*>(dlsym(library, name));
}

uint8_t* new_buffer(size_t size) { return static_cast<uint8_t*>(boot_loader().metadata.allocate(size)); }

Bytes read_from_jar(PathEntry& entry, std::string file_name) {
  const SpinLock::Guard guard(jars_lock);
  char* error = nullptr;
  if (!entry.jar) entry.jar = libzip<void*(const char*, char**)>("ZIP_Open")(entry.path.c_str(), &error);
  if (!entry.jar) return {};
  jint size = 0;
  jint name_length = 0;
  void* found = libzip<void*(void*, const char*, jint*, jint*)>("ZIP_FindEntry")(entry.jar, file_name.c_str(),
                                                                                 &size, &name_length);
  if (!found || size < 0) return {};
  uint8_t* buffer = new_buffer(size);
  file_name.resize(name_length);  // libzip writes the entry's name here
  const bool was_read = libzip<jboolean(void*, void*, uint8_t*, char*)>("ZIP_ReadEntry")(
      entry.jar, found, buffer, file_name.data());
  return {buffer, was_read ? static_cast<size_t>(size) : 0};
}

Bytes read_file(const std::string& path) {
  struct stat status = {};
  std::FILE* file = stat(path.c_str(), &status) == 0 ? std::fopen(path.c_str(), "rbe") : nullptr;
  if (!file) return {};
  uint8_t* buffer = new_buffer(status.st_size);
  const size_t size = std::fread(buffer, 1, status.st_size, file);
  std::fclose(file);
  return {buffer, size};
}

BootClassFile search_entries(Symbol module, Symbol name) {
  for (PathEntry& entry : boot_class_path->entries) {
    if (entry.module != module) continue;
    const Bytes bytes = entry.is_folder
                            ? read_file(fmt::format("{}/{}.class", entry.path.text(), name.text()))
                            : read_from_jar(entry, fmt::format("{}.class", name.text()));
    if (bytes.data()) return {bytes, entry.path.text()};
  }
  return {};
}

void add_entries(Symbol module, std::string_view path) {
  while (!path.empty()) {
    const Symbol first = Symbol::intern(path.substr(0, path.find(':')));
    path.remove_prefix(std::min(path.size(), first.text().size() + 1));
    struct stat status = {};
    if (stat(first.c_str(), &status) == 0)
      boot_class_path->entries.push_back({module, first, S_ISDIR(status.st_mode)});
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

BootClassFile find_boot_class(Symbol name) {
  const Module* module = module_of(name);
  const BootClassFile outside = search_entries(module ? module->name : Symbol(), name);
  if (outside.bytes.data() && !module) {
    Package& package = package_of(boot_loader(), name);
    if (!package.source) package.source = Symbol::intern(outside.source);
  }
  if (outside.bytes.data() || !module) return outside;
  return {.bytes = boot_class_path->image.find_class(module->name.text(), name.text()),
          .source = module->location ? module->location.text() : "jrt:/java.base",
          .is_from_image = true};
}

}  // namespace tamp::classlib
