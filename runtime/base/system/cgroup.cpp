#include "runtime/base/system/cgroup.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <limits>

namespace tamp {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
constexpr const char* kVersion2 = "";  // it has one tree, whose controller has no name

// A file holds an amount, or a quota and its period. "max" and negative amounts mean no limit.
double read_limit(const std::string& path) {
  FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return kUnlimited;
  double amount = 0;
  double period = 1;
  const bool is_limited = std::fscanf(file, "%lf %lf", &amount, &period) >= 1 && amount > 0;
  std::fclose(file);
  return is_limited ? amount / period : kUnlimited;
}

// Such as "/user.slice/app.scope".
std::string own_group(const Cgroup& cgroup, const std::string& controller) {
  FILE* file = std::fopen(cgroup.membership_file.c_str(), "re");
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

// The least that `read` finds in a folder, from that of the process's own group up to the root. A container
// may have its own group mounted as the root, and then the folders below are absent.
template <typename Read>
double tightest_limit(const Cgroup& cgroup, const std::string& controller, Read read) {
  const std::string root = cgroup.mount_point + "/" + controller;
  double limit = kUnlimited;
  for (std::string group = own_group(cgroup, controller);; group.resize(group.rfind('/'))) {
    limit = std::min(limit, read(root + group));
    if (group.size() <= 1) return limit;
  }
}

auto limit_in(const char* file) {
  return [file](const std::string& folder) { return read_limit(folder + file); };
}

double version_1_quota(const std::string& folder) {
  const double quota = read_limit(folder + "/cpu.cfs_quota_us");
  return quota == kUnlimited ? quota : quota / read_limit(folder + "/cpu.cfs_period_us");
}

}  // namespace

double Cgroup::memory_bytes() const {
  return std::min(tightest_limit(*this, kVersion2, limit_in("/memory.max")),
                  tightest_limit(*this, "memory", limit_in("/memory.limit_in_bytes")));
}

double Cgroup::processors() const {
  return std::min(tightest_limit(*this, kVersion2, limit_in("/cpu.max")),
                  tightest_limit(*this, "cpu", version_1_quota));
}

}  // namespace tamp
