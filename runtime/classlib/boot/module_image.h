// Reads the JDK's `lib/modules` file. It is mapped, so a class file is used where it lies. Only a compressed
// one goes through libjimage, which copies.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/classfile/bytecode.h"

namespace tamp::classlib {

class ModuleImage {
 public:
  explicit ModuleImage(const std::string& path);  // ends the process if that is no image

  // `name` is like "java/lang/Object". Empty if the module has no such class.
  Bytes find_class(std::string_view module, std::string_view name) const;

 private:
  struct Location;
  Location location_at(uint32_t offset) const;
  std::string_view string_at(uint64_t offset) const { return strings_ + offset; }

  Bytes decompress(uint32_t location_offset, size_t size) const;

  std::string path_;
  std::span<const int32_t> redirects_;
  const uint32_t* location_offsets_;
  const uint8_t* locations_;
  const char* strings_;
  const uint8_t* resources_;
};

}  // namespace tamp::classlib
