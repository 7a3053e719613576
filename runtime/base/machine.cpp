#include "runtime/base/machine.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>
#include <string>

#include "runtime/base/options.h"

namespace tamp {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// A cgroup file holds an amount, or a quota and its period. "max" and negative amounts mean no limit.
double read_limit(const std::string& path) {
  FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return kUnlimited;
  double amount = 0;
  double period = 1;
  const bool is_limited = std::fscanf(file, "%lf %lf", &amount, &period) >= 1 && amount > 0;
  std::fclose(file);
  return is_limited ? amount / period : kUnlimited;
}

// "/user.slice/app.scope" under cgroup version 2; otherwise empty.
std::string own_cgroup() {
  char path[1024] = "";
  if (FILE* file = std::fopen("/proc/self/cgroup", "re")) {
    if (std::fscanf(file, "0::%1023[^\n]", path) != 1) path[0] = '\0';
    std::fclose(file);
  }
  return path;
}

// The tightest limit in the files of this name, from the process's own group up to the root.
double cgroup_limit(const char* file_name) {
  double limit = kUnlimited;
  for (std::string group = own_cgroup();; group.resize(group.rfind('/'))) {
    limit = std::min(limit, read_limit("/sys/fs/cgroup" + group + "/" + file_name));
    if (group.size() <= 1) return limit;
  }
}

double processor_quota() {
  const double version_1_quota = read_limit("/sys/fs/cgroup/cpu/cpu.cfs_quota_us");
  if (version_1_quota == kUnlimited) return cgroup_limit("cpu.max");
  return version_1_quota / read_limit("/sys/fs/cgroup/cpu/cpu.cfs_period_us");
}

}  // namespace

int64_t read_clock(clockid_t clock) {
  timespec time = {};
  return clock_gettime(clock, &time) == 0 ? time.tv_sec * kNanosPerSecond + time.tv_nsec : -1;
}

int available_processors() {
  if (options.processor_count > 0) return options.processor_count;
  static const double quota = std::ceil(processor_quota());
  cpu_set_t allowed;
  const long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                         : sysconf(_SC_NPROCESSORS_ONLN);
  return static_cast<int>(std::min(quota, static_cast<double>(count)));
}

size_t available_memory() {
  const auto physical = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  rlimit address_space = {};
  getrlimit(RLIMIT_AS, &address_space);  // half of it goes to reservations that are never touched
  return static_cast<size_t>(
      std::min({physical, static_cast<double>(address_space.rlim_cur) / 2, cgroup_limit("memory.max"),
                read_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes")}));
}

void* map_lazily(size_t bytes) {
  void* pages =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

void unmap(void* pages, size_t bytes) { munmap(pages, bytes); }

}  // namespace tamp
