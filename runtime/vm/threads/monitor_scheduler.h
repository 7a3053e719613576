// From Java 25 a virtual thread leaves its carrier while it waits for a monitor (JEP 491). The class library
// then decides when it runs again, and this is how the VM tells it why.
#pragma once

#include "runtime/base/java_types.h"

namespace tamp {

struct Object;

// Each takes a java.lang.VirtualThread. None runs Java code or comes to a safepoint.
class MonitorScheduler {
 public:
  virtual bool is_running(Object& virtual_thread) = 0;  // and not on its way to or from a carrier

  // The thread yields right after either of these. It may be resumed for no reason.
  virtual void prepare_to_block(Object& virtual_thread) = 0;
  virtual void prepare_to_wait(Object& virtual_thread, jlong timeout_millis) = 0;

  // These may come before it has yielded.
  virtual void unblock(Object& virtual_thread) = 0;
  virtual void notify(Object& virtual_thread) = 0;

 protected:
  ~MonitorScheduler() = default;
};

inline MonitorScheduler* monitor_scheduler = nullptr;

}  // namespace tamp
