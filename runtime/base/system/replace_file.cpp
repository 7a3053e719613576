#include "runtime/base/system/replace_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "runtime/base/system/held_signals.h"

namespace tamp {
namespace {

// With its final slash.
std::string folder_of(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

bool write_and_close(std::FILE* file, std::string_view content) {
  if (file == nullptr) return false;
  const bool has_written = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  return std::fclose(file) == 0 && has_written;
}

bool write_in_place(const std::string& path, std::string_view content) {
  return write_and_close(std::fopen(path.c_str(), "we"), content);
}

}  // namespace

bool can_write_file(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return errno == ENOENT && access(folder_of(path).c_str(), W_OK) == 0;
  errno = EISDIR;
  return !S_ISDIR(status.st_mode) && access(path.c_str(), W_OK) == 0;
}

bool replace_file(const std::string& path, std::string_view content) {
  if (!can_write_file(path)) return false;
  struct stat status = {};
  const bool exists = lstat(path.c_str(), &status) == 0;
  if (exists && (!S_ISREG(status.st_mode) || status.st_nlink > 1)) return write_in_place(path, content);

  const HeldSignals held;
  const std::string draft = folder_of(path) + ".tamp-" + std::to_string(getpid());
  std::FILE* file = std::fopen(draft.c_str(), "wxe");
  if (file == nullptr) return errno != ENOSPC && write_in_place(path, content);
  if (exists) fchmod(fileno(file), status.st_mode & ACCESSPERMS);
  const bool is_drafted = write_and_close(file, content);
  if (is_drafted && std::rename(draft.c_str(), path.c_str()) == 0) return true;
  const int error = errno;
  unlink(draft.c_str());
  errno = error;
  return is_drafted &&
         write_in_place(path, content);  // a file that is mounted on its own cannot be renamed over
}

}  // namespace tamp
