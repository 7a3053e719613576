// minizip does the reading. The JDK's libzip would never return from an entry that is corrupt.
#include "runtime/classlib/boot/jar_file.h"

#include <minizip/unzip.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <unordered_map>

#include <memory>
#include "runtime/base/system/shared_library.h"

namespace tamp::classlib {
namespace {

struct Minizip : SharedLibrary {
  Minizip() : SharedLibrary("libminizip.so.1") {}
  TAMP_IMPORT(open, unzOpen64);
  TAMP_IMPORT(close, unzClose);
  TAMP_IMPORT(go_to_first, unzGoToFirstFile);
  TAMP_IMPORT(go_to_next, unzGoToNextFile);
  TAMP_IMPORT(go_to, unzGoToFilePos64);
  TAMP_IMPORT(position, unzGetFilePos64);
  TAMP_IMPORT(describe, unzGetCurrentFileInfo64);
  TAMP_IMPORT(describe_whole, unzGetGlobalInfo64);
  TAMP_IMPORT(open_entry, unzOpenCurrentFile);
  TAMP_IMPORT(read_entry, unzReadCurrentFile);
  TAMP_IMPORT(close_entry, unzCloseCurrentFile);
};

const Minizip& minizip() {
  static const Minizip library;
  return library;
}

}  // namespace

struct JarFile::Archive {
  struct Place {
    unz64_file_pos position;
    uint64_t bytes;
  };

  unzFile file;
  std::unordered_map<std::string, Place> directory;
  std::mutex lock;  // over the position in the file

  bool read_directory() {
    std::string name(UINT16_MAX, 0);
    int status = minizip().go_to_first(file);
    for (unz_file_info64 entry; status == UNZ_OK; status = minizip().go_to_next(file)) {
      if (minizip().describe(file, &entry, name.data(), name.size(), nullptr, 0, nullptr, 0) != UNZ_OK)
        return false;
      Place& place = directory[name.substr(0, entry.size_filename)] = {.bytes = entry.uncompressed_size};
      minizip().position(file, &place.position);
    }
    return status == UNZ_END_OF_LIST_OF_FILE || has_no_entries();
  }

  bool has_no_entries() const {
    unz_global_info64 whole = {};
    return minizip().describe_whole(file, &whole) == UNZ_OK && whole.number_entry == 0;
  }

  // Gives the reason if it fails. It reads in steps, since a damaged size must not decide how much memory is
  // taken.
  const char* extract(const Place& place, std::vector<uint8_t>& bytes) {
    constexpr unsigned kStepBytes = 16 << 10;
    if (place.bytes >= INT32_MAX) return "the directory gives it an impossible size";
    const std::lock_guard guard(lock);
    if (minizip().go_to(file, &place.position) != UNZ_OK || minizip().open_entry(file) != UNZ_OK)
      return "its local header is damaged, or differs from the directory";
    int count = 0;
    do {
      const size_t size = bytes.size();
      bytes.resize(size + kStepBytes);
      count = minizip().read_entry(file, &bytes[size], kStepBytes);
      bytes.resize(size + std::max(count, 0));
    } while (count > 0);
    if (minizip().close_entry(file) == UNZ_CRCERROR && count == 0) return "its checksum is wrong";
    return count < 0 || bytes.size() != place.bytes ? "its compressed data are corrupt" : nullptr;
  }
};

JarFile::JarFile(const char* path) {
  if (!minizip().is_complete() || access(path, R_OK) != 0) {
    damage_ =
        minizip().is_complete() ? std::strerror(errno) : "that takes libminizip.so.1, which is not installed";
    return;
  }
  auto archive = std::make_unique<Archive>();
  archive->file = minizip().open(path);
  if (archive->file != nullptr && archive->read_directory()) {
    archive_ = archive.release();
    return;
  }
  if (archive->file != nullptr) minizip().close(archive->file);
  damage_ = "its directory is damaged or missing";
}

JarFile::Entry JarFile::read(const std::string& name) const {
  if (archive_ == nullptr) return {};
  const auto found = archive_->directory.find(name);
  if (found == archive_->directory.end()) return {};
  Entry entry = {.exists = true};
  entry.damage = archive_->extract(found->second, entry.bytes);
  return entry;
}

}  // namespace tamp::classlib
