// The VM's own counters, under the names that `jps` and `jstat` know from HotSpot.
#pragma once

namespace tamp {

// The first call adds them. One thread makes all calls, once the heap exists.
void refresh_counters();

}  // namespace tamp
