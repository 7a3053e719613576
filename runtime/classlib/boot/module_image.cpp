// The format is that of jdk.internal.jimage: a header, a perfect hash table from resource names to locations,
// the locations, their strings, and then the resources.
#include "runtime/classlib/boot/module_image.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/base/check.h"
#include "runtime/base/system/machine.h"
#include "runtime/classlib/boot/jdk_libraries.h"

namespace tamp::classlib {
namespace {

struct Header {
  static constexpr uint32_t kMagic = 0xcafedada, kVersion = 0x10000;

  uint32_t magic;
  uint32_t version;
  uint32_t flags;
  uint32_t resource_count;
  uint32_t table_length;
  uint32_t locations_size;
  uint32_t strings_size;
};

constexpr uint32_t kHashMultiplier = 0x01000193;

// Of "/module/name.class".
uint32_t hash_resource(uint32_t seed, std::string_view module, std::string_view name) {
  for (const std::string_view part :
       {std::string_view("/"), module, std::string_view("/"), name, std::string_view(".class")})
    for (const char letter : part) seed = seed * kHashMultiplier ^ static_cast<uint8_t>(letter);
  return seed & 0x7fffffff;
}

const Header* map_image(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const void* image =
      file < 0 ? MAP_FAILED : mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ, MAP_SHARED, file, 0);
  if (image == MAP_FAILED && errno == ENOMEM) exit_for_lack_of_memory("the JDK's classes");
  if (image == MAP_FAILED) fatal("cannot read the JDK's classes in " + path);
  close(file);
  const auto* header = static_cast<const Header*>(image);
  if (header->magic != Header::kMagic || header->version != Header::kVersion)
    fatal(path + " is not a module image");
  return header;
}

}  // namespace

struct ModuleImage::Location {
  enum Kind { kEnd, kModule, kParent, kBase, kExtension, kOffset, kCompressedSize, kSize, kKinds };
  uint64_t values[kKinds] = {};
};

ModuleImage::ModuleImage(const std::string& path) : path_(path) {
  const Header* header = map_image(path);
  redirects_ = {reinterpret_cast<const int32_t*>(header + 1), header->table_length};
  location_offsets_ = reinterpret_cast<const uint32_t*>(header + 1) + header->table_length;
  locations_ = reinterpret_cast<const uint8_t*>(location_offsets_ + header->table_length);
  strings_ = reinterpret_cast<const char*>(locations_ + header->locations_size);
  resources_ = locations_ + header->locations_size + header->strings_size;
}

// Each value follows a byte that holds its kind and its length less one.
ModuleImage::Location ModuleImage::location_at(uint32_t offset) const {
  Location location;
  for (const uint8_t* at = locations_ + offset; *at >> 3 != Location::kEnd;) {
    const uint8_t head = *at++;
    uint64_t& value = location.values[(head >> 3) % Location::kKinds];
    for (int i = 0; i <= (head & 7); i++) value = value << 8 | *at++;
  }
  return location;
}

// The result stays for good, as do the boot loader's classes.
Bytes ModuleImage::decompress(uint32_t location_offset, size_t size) const {
  jint error = 0;
  static void* const image =
      jdk_function<void*(const char*, jint*)>("jimage", "JIMAGE_Open")(path_.c_str(), &error);
  static auto* const read =
      jdk_function<jlong(void*, jlong, uint8_t*, jlong)>("jimage", "JIMAGE_GetResource");
  if (image == nullptr) fatal("cannot read the JDK's classes in " + path_);
  auto* bytes = new uint8_t[size];
  read(image, location_offset, bytes, static_cast<jlong>(size));
  return {bytes, size};
}

Bytes ModuleImage::find_class(std::string_view module, std::string_view name) const {
  // A redirect is the index, complemented, or else the seed of a second hash that gives it.
  const int32_t redirect = redirects_[hash_resource(kHashMultiplier, module, name) % redirects_.size()];
  if (redirect == 0) return {};
  const size_t index = redirect < 0 ? ~redirect : hash_resource(redirect, module, name) % redirects_.size();

  const auto [values] = location_at(location_offsets_[index]);
  const size_t slash = name.rfind('/');
  const bool is_match =
      slash != std::string_view::npos && string_at(values[Location::kBase]) == name.substr(slash + 1) &&
      string_at(values[Location::kParent]) == name.substr(0, slash) &&
      string_at(values[Location::kModule]) == module && string_at(values[Location::kExtension]) == "class";
  if (!is_match) return {};
  if (values[Location::kCompressedSize] != 0)
    return decompress(location_offsets_[index], values[Location::kSize]);
  return {resources_ + values[Location::kOffset], values[Location::kSize]};
}

}  // namespace tamp::classlib
