// What the VM tells agents, whether or not they debug. runtime/tooling implements it for JVMTI.
// Each call comes on the thread concerned, inside Java, and may run Java code. None throws.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/java_types.h"
#include "runtime/classfile/bytecode.h"

namespace tamp {

struct Class;
struct ClassDefinition;
struct ClassLoader;
struct Object;
struct Thread;

// What agents have made of a class file. Each is there only if it differs from what they were given.
struct Transformation {
  std::optional<std::vector<uint8_t>> first;  // by those that cannot retransform, which come first
  std::optional<std::vector<uint8_t>> last;   // by the others, from that

  bool has_changed() const { return first || last; }
  Bytes to_retransform(Bytes given) const { return first ? *first : given; }
  Bytes result(Bytes given) const { return last ? *last : to_retransform(given); }
};

class ToolEvents {
 public:
  // Of a platform or a virtual thread.
  virtual void thread_started(Thread& thread) = 0;
  virtual void thread_ending(Thread& thread) = 0;

  virtual Transformation transform(Thread& thread, ClassLoader& loader,
                                   const ClassDefinition& definition) = 0;
  virtual void class_loaded(Thread& thread, Class& type) = 0;
  virtual void class_linked(Thread& thread, Class& type) = 0;

  virtual void monitor_contended(Thread& thread, Object& monitor) = 0;
  virtual void monitor_acquired(Thread& thread, Object& monitor) = 0;
  virtual void monitor_waiting(Thread& thread, Object& monitor, jlong timeout_millis) = 0;
  virtual void monitor_waited(Thread& thread, Object& monitor, bool has_timed_out) = 0;

  // For linking native methods: what agents put before the names of those that they wrap, in the order in
  // which they do so, and a function in an agent's own library, or null.
  virtual std::vector<std::string> native_method_prefixes() = 0;
  virtual void* find_native_function(const std::string& symbol) = 0;

 protected:
  ~ToolEvents() = default;
};

inline std::atomic<ToolEvents*> tool_events = nullptr;  // null until an agent is loaded

}  // namespace tamp
