// Heap dumps in HPROF. A dump collects first, and so shows only what is alive.
#pragma once

#include <string>

namespace tamp {

struct Thread;

struct HeapDumpRequest {
  std::string path;
  bool overwrites = false;
  int compression = 0;  // gzip's level, or 0
};

struct HeapDumpOutcome {
  std::string error;   // empty if the dump is complete
  std::string report;  // the lines that HotSpot prints
};

// Only the process's user can read the file, and a link in its place is not followed.
HeapDumpOutcome dump_heap(Thread& thread, const HeapDumpRequest& request);

// For -XX:+HeapDumpOnOutOfMemoryError. Only the first call acts.
void dump_full_heap_if_wanted(Thread& thread, std::string_view message);

}  // namespace tamp
