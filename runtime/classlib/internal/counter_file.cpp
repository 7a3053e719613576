#include "runtime/classlib/internal/counter_file.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <glob.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <mutex>
#include <string>

#include <atomic>
#include "runtime/base/arithmetic.h"
#include "runtime/base/system/machine.h"

namespace tamp::counter_file {
namespace {

constexpr size_t kFileBytes = size_t{32} << 10;

struct Prologue {
  uint8_t magic[4] = {0xca, 0xfe, 0xc0, 0xc0};
  uint8_t is_little_endian = 1;
  uint8_t major_version = 2, minor_version = 0;
  std::atomic<uint8_t> is_accessible = 0;
  int32_t used_bytes = sizeof(Prologue);
  int32_t overflow_bytes = 0;
  int64_t modified_at = 0;
  int32_t first_entry = sizeof(Prologue);
  std::atomic<int32_t> entry_count = 0;
};

// Its name and its value follow.
struct Entry {
  int32_t bytes;
  int32_t name_offset;
  int32_t vector_length;  // 0 for a number
  char type;
  uint8_t is_supported;
  Units units;
  Variability variability;
  int32_t value_offset;
};

Prologue* prologue = nullptr;
std::mutex lock;                        // over changes to that, and over the next two
auto& own_folder = *new std::string();  // empty unless there is a file
bool is_ending = false;

// Another user may have put a link or a folder of their own in its place.
int open_private_folder(const std::string& path) {
  mkdir(path.c_str(), S_IRWXU);
  const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  struct stat status = {};
  if (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
      (status.st_mode & (S_IWGRP | S_IWOTH)) == 0)
    return folder;
  close(folder);
  return -1;
}

// A process of another container may share the folder, and have any number. It keeps its file locked.
void remove_unless_locked(int folder, const char* name) {
  const int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0) unlinkat(folder, name, 0);
  close(file);
}

// The file takes the place of the private pages. A count that Java code makes just then may be lost.
void move_into_new_file() {
  const passwd* user = getpwuid(geteuid());
  const std::string path = "/tmp/hsperfdata_" + (user != nullptr ? user->pw_name : std::to_string(geteuid()));
  const int folder = open_private_folder(path);
  if (folder < 0) return;
  const std::string name = std::to_string(getpid());
  remove_unless_locked(folder, name.c_str());
  const int file = openat(folder, name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  const bool has_room =
      file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0 && write(file, prologue, kFileBytes) == kFileBytes;
  void* memory = has_room
                     ? mmap(prologue, kFileBytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0)
                     : MAP_FAILED;
  if (memory == MAP_FAILED && file >= 0) unlinkat(folder, name.c_str(), 0);
  close(file);  // the mapping keeps the lock
  close(folder);
  if (memory != MAP_FAILED) own_folder = path;
}

// Those of processes that were killed.
void remove_stale_files() {
  DIR* listing = fdopendir(open_private_folder(own_folder));
  if (listing == nullptr) return;
  while (const dirent* entry = readdir(listing)) {
    const int process = std::atoi(entry->d_name);
    if (process > 0 && kill(process, 0) != 0) remove_unless_locked(dirfd(listing), entry->d_name);
  }
  closedir(listing);
}

std::span<char> add(std::string_view name, char type, Units units, Variability variability,
                    std::string_view value, size_t value_bytes) {
  const size_t value_offset = align_up(sizeof(Entry) + name.size() + 1, sizeof(int64_t));
  const size_t bytes = align_up(value_offset + value_bytes, sizeof(int64_t));
  const std::lock_guard guard(lock);
  const bool fits = prologue != nullptr && prologue->used_bytes + bytes <= kFileBytes;
  char* start = fits ? reinterpret_cast<char*>(prologue) + prologue->used_bytes : new char[bytes]();
  new (start) Entry{static_cast<int32_t>(bytes),
                    sizeof(Entry),
                    static_cast<int32_t>(type == 'B' ? value_bytes : 0),
                    type,
                    !name.starts_with("sun."),
                    units,
                    variability,
                    static_cast<int32_t>(value_offset)};
  std::ranges::copy(name, start + sizeof(Entry));
  std::ranges::copy(value, start + value_offset);
  if (fits) {
    prologue->used_bytes += static_cast<int32_t>(bytes);
    prologue->entry_count++;
  }
  return {start + value_offset, value_bytes};
}

}  // namespace

void create() {
  if (void* memory = map_lazily(kFileBytes)) prologue = new (memory) Prologue();
}

void publish() {
  const std::lock_guard guard(lock);
  if (prologue == nullptr || is_ending) return;
  prologue->is_accessible = 1;
  move_into_new_file();
  if (!own_folder.empty()) remove_stale_files();
}

void remove() {
  const std::lock_guard guard(lock);
  is_ending = true;
  if (!own_folder.empty()) unlink(fmt::format("{}/{}", own_folder, getpid()).c_str());
}

int64_t& add_number(std::string_view name, Units units, Variability variability, int64_t value) {
  const std::string_view bytes(reinterpret_cast<const char*>(&value), sizeof value);
  return *reinterpret_cast<int64_t*>(add(name, 'J', units, variability, bytes, sizeof value).data());
}

std::span<char> add_text(std::string_view name, Variability variability, std::string_view text,
                         size_t capacity) {
  return add(name, 'B', Units::Text, variability, text.substr(0, capacity), capacity + 1);
}

std::span<char> map_counters_of(int process) {
  if (process == 0 || process == getpid())
    return {reinterpret_cast<char*>(prologue), prologue != nullptr ? kFileBytes : 0};
  glob_t found = {};
  glob(fmt::format("/tmp/hsperfdata_*/{}", process).c_str(), 0, nullptr, &found);
  const int file =
      found.gl_pathc != 0 ? open(found.gl_pathv[0], O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC) : -1;
  globfree(&found);
  struct stat status = {};
  void* memory =
      fstat(file, &status) == 0 ? mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return memory != MAP_FAILED ? std::span(static_cast<char*>(memory), status.st_size) : std::span<char>();
}

void unmap_counters(std::span<char> counters) {
  if (counters.data() != reinterpret_cast<char*>(prologue)) munmap(counters.data(), counters.size());
}

}  // namespace tamp::counter_file
