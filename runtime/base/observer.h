// How runtime/inspect learns what the parts below it do. Each call comes on the thread concerned.
#pragma once

namespace tamp {

class Observer {
 public:
  // Between these two the thread has a Java stack.
  virtual void thread_started() = 0;
  virtual void thread_ending() = 0;
  // Under the HeapLock. At the end, `heap::statistics` describes this collection.
  virtual void collection_starting() = 0;
  virtual void collection_ended() = 0;

 protected:
  ~Observer() = default;
};

inline Observer* observer = nullptr;  // null unless the run is being recorded

}  // namespace tamp
