#include "runtime/base/system/cgroup.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>

namespace tamp {
namespace {

namespace fs = std::filesystem;

class CgroupFiles : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder_); }

  void write(const std::string& name, const std::string& text) {
    fs::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name) << text << '\n';
  }

  Cgroup cgroup() const { return {folder_ / "membership", folder_}; }

 private:
  fs::path folder_ = fs::temp_directory_path() / ("tamp-cgroup-" + std::to_string(getpid()));
};

TEST_F(CgroupFiles, LimitNothingWhereAbsentOrOpen) {
  EXPECT_TRUE(std::isinf(cgroup().memory_bytes()) && std::isinf(cgroup().processors()));
  write("membership", "1:cpu:/\n0::/");
  write("memory.max", "max");
  write("cpu.max", "max 100000");
  write("cpu/cpu.cfs_quota_us", "-1");
  write("cpu/cpu.cfs_period_us", "100000");
  EXPECT_TRUE(std::isinf(cgroup().memory_bytes()) && std::isinf(cgroup().processors()));
}

TEST_F(CgroupFiles, GiveTheTightestAncestorInVersion2) {
  write("membership", "0::/a.slice/b:c.scope");
  write("a.slice/memory.max", "8589934592");
  write("a.slice/cpu.max", "400000 100000");
  write("a.slice/b:c.scope/memory.max", "max");
  write("a.slice/b:c.scope/cpu.max", "75000 50000");
  write("other.slice/memory.max", "4096");
  EXPECT_EQ(cgroup().memory_bytes(), 8589934592);
  EXPECT_EQ(cgroup().processors(), 1.5);
}

TEST_F(CgroupFiles, FollowEachControllersOwnGroupInVersion1) {
  write("membership", "5:memory:/m/n\n4:cpu,cpuacct:/c\n3:cpuset:/other\n0::/");
  write("memory/memory.limit_in_bytes", "9223372036854771712");
  write("memory/m/memory.limit_in_bytes", "2000");
  write("memory/m/n/memory.limit_in_bytes", "1000");
  write("cpu/c/cpu.cfs_quota_us", "25000");
  write("cpu/c/cpu.cfs_period_us", "50000");
  EXPECT_EQ(cgroup().memory_bytes(), 1000);
  EXPECT_EQ(cgroup().processors(), 0.5);
}

TEST_F(CgroupFiles, FindAContainersGroupMountedAsTheRoot) {
  write("membership", "5:memory:/docker/3f2a");
  write("memory/memory.limit_in_bytes", "268435456");
  EXPECT_EQ(cgroup().memory_bytes(), 268435456);
}

}  // namespace
}  // namespace tamp
