// Run-time modules and packages (JVMS 5.3.6). runtime/vm/linking/modules.h defines and changes them.
#pragma once

#include <atomic>
#include <string>

#include "runtime/classfile/symbol.h"

namespace tamp {

struct ClassLoader;
struct Module;
struct Object;

// A list that only grows, so it is read without a lock.
struct ModuleSet {
  struct Node {
    std::atomic<const Module*> module;  // null once that is unloaded, and then free for another
    Node* next;
  };
  std::atomic<Node*> first = nullptr;

  bool contains(const Module& module) const {
    for (const Node* node = first.load(std::memory_order_acquire); node; node = node->next)
      if (node->module == &module) return true;
    return false;
  }
};

struct Module {
  // The java.lang.Module. Null for java.base and the boot loader's unnamed module until boot defines them.
  Object* object = nullptr;
  ClassLoader* loader = nullptr;
  Symbol name;      // absent in an unnamed module
  Symbol version;   // may be absent
  Symbol location;  // may be absent
  bool is_open = false;
  std::atomic<bool> reads_all_unnamed = false;
  std::atomic<bool> reads_agents = false;  // one of its classes has been transformed
  ModuleSet reads;

  bool is_named() const { return static_cast<bool>(name); }
  std::string description() const;  // "module java.base", "unnamed module @0x1b6d3586"
};

// There is one for each loader and name, so classes share a run-time package if they share this.
struct Package {
  Symbol name;  // "java/lang"; empty for the unnamed package
  Module* module = nullptr;
  std::atomic<bool> has_classes = false;
  std::atomic<bool> is_exported_to_all = false;
  std::atomic<bool> is_exported_to_all_unnamed = false;
  ModuleSet exported_to;
  Symbol source;  // for the boot loader's appended class path: where its first class came from
  Package* next_in_loader = nullptr;
};

}  // namespace tamp
