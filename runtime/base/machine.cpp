#include "runtime/base/machine.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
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

// Such as "/user.slice/app.scope". Version 2 of cgroups has one tree, whose controller's name is empty.
std::string own_cgroup(const std::string& controller) {
  FILE* file = std::fopen("/proc/self/cgroup", "re");
  if (file == nullptr) return "";
  std::string group;
  for (char line[1024]; std::fgets(line, sizeof line, file) != nullptr;) {
    char* rest = line;  // "4:cpu,cpuacct:/group"
    strsep(&rest, ":");
    const char* names = strsep(&rest, ":");
    if (rest != nullptr && ("," + std::string(names) + ",").find("," + controller + ",") != std::string::npos)
      group = strsep(&rest, "\n");
  }
  std::fclose(file);
  return group;
}

// The tightest limit that `read` finds in a folder, from that of the process's own group up to the root.
template <typename Read>
double cgroup_limit(const std::string& controller, Read read) {
  const std::string root = "/sys/fs/cgroup/" + controller;
  double limit = kUnlimited;
  for (std::string group = own_cgroup(controller);; group.resize(group.rfind('/'))) {
    limit = std::min(limit, read(root + group));
    if (group.size() <= 1) return limit;
  }
}

auto limit_in(const char* file) {
  return [file](const std::string& folder) { return read_limit(folder + file); };
}

double processor_quota() {
  const auto version_1_quota = [](const std::string& folder) {
    const double quota = read_limit(folder + "/cpu.cfs_quota_us");
    return quota == kUnlimited ? quota : quota / read_limit(folder + "/cpu.cfs_period_us");
  };
  return std::min(cgroup_limit("", limit_in("/cpu.max")), cgroup_limit("cpu", version_1_quota));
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
  const double mappable = static_cast<double>(address_space_limit()) / 2;  // the rest is never touched
  return static_cast<size_t>(std::min({physical, mappable, cgroup_limit("", limit_in("/memory.max")),
                                       cgroup_limit("memory", limit_in("/memory.limit_in_bytes"))}));
}

size_t address_space_limit() {
  rlimit limit = {};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

void* map_lazily(size_t bytes) {
  void* pages =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

void unmap(void* pages, size_t bytes) { munmap(pages, bytes); }

void exit_for_lack_of_memory(const char* purpose) {
  std::fprintf(stderr, "Error: the system has no more memory for %s", purpose);
  if (const size_t limit = address_space_limit(); limit != SIZE_MAX)
    std::fprintf(stderr, " (ulimit -v is %zu MB)", limit >> 20);
  std::fputc('\n', stderr);
  _exit(1);
}

}  // namespace tamp
