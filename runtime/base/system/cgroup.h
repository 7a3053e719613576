// Reads the limits of the process's control group, as a container or systemd sets them. Both versions count.
#pragma once

#include <string>

namespace tamp {

struct Cgroup {
  std::string membership_file = "/proc/self/cgroup";
  std::string mount_point = "/sys/fs/cgroup";

  // The tightest of the group's own limit and its ancestors'; infinity if there is none.
  double memory_bytes() const;
  double processors() const;
};

}  // namespace tamp
