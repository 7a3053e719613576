// A processor may run stale machine code until it has executed a serialising instruction.
#pragma once

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace tamp {

// This takes microseconds while the process has one thread, and some ten milliseconds later, but only once.
inline void prepare_core_sync() {
  syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0);
}

// Makes every thread of the process execute one before it goes on.
inline void sync_cores() {
  prepare_core_sync();
  syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0);
}

}  // namespace tamp
