// Reads files from a jar on the boot class path, before or without any Java code.
// Invariant: whatever the jar holds, a call returns at once, with exactly the stored bytes or with a reason.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tamp::classlib {

class JarFile {
 public:
  struct Entry {
    bool exists = false;
    const char* damage = nullptr;  // why it cannot be read
    std::vector<uint8_t> bytes;
  };

  explicit JarFile(const char* path);  // it stays open for good

  const std::string& damage() const { return damage_; }  // why the directory cannot be read, if it cannot
  Entry read(const std::string& name) const;             // safe on any thread

 private:
  struct Archive;

  Archive* archive_ = nullptr;
  std::string damage_;
};

}  // namespace tamp::classlib
