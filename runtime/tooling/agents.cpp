#include "runtime/tooling/agents.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <jni.h>

#include <algorithm>
#include <mutex>

#include "runtime/base/java_version.h"
#include "runtime/classlib/boot/boot.h"
#include "runtime/jni/environment.h"
#include "runtime/tooling/library_calls.h"

namespace tamp {
namespace {

using EntryPoint = jint(JavaVM*, char* arguments, void* reserved);

std::mutex libraries_lock;
auto& libraries = *new std::vector<void*>();

std::vector<void*> loaded_libraries() {
  const std::lock_guard guard(libraries_lock);
  return libraries;
}

// The JDK's own come before the system's.
void* open_library(const AgentOption& agent) {
  if (agent.is_path) return dlopen(agent.library.c_str(), RTLD_LAZY);
  const std::string file = fmt::format("lib{}.so", agent.library);
  void* library = dlopen(fmt::format("{}/lib/{}", options.java_home, file).c_str(), RTLD_LAZY);
  return library != nullptr ? library : dlopen(file.c_str(), RTLD_LAZY);
}

// The agent may keep its arguments. Its library stays even if it fails, since it may have left callbacks.
std::optional<jint> enter(void* library, const char* entry_point, const AgentOption& agent) {
  auto* function = reinterpret_cast<EntryPoint*>(dlsym(library, entry_point));
  if (function == nullptr) return std::nullopt;
  if (const std::lock_guard guard(libraries_lock); std::ranges::count(libraries, library) == 0)
    libraries.push_back(library);
  return function(java_vm, agent.arguments ? strdup(agent.arguments->c_str()) : nullptr, nullptr);
}

}  // namespace

void load_agents() {
  for (const AgentOption& agent : options.tools.agents) {
    void* library = open_library(agent);
    if (library == nullptr) {
      fail_to_start(fmt::format("Could not find agent library {} {}, with error: {}\n", agent.library,
                                agent.is_path ? "in absolute path" : "on the library path", dlerror()));
    }
    const std::optional<jint> status = enter(library, "Agent_OnLoad", agent);
    if (!status)
      fail_to_start(
          fmt::format("Could not find Agent_OnLoad function in the agent library: {}\n", agent.library));
    if (status != JNI_OK) fail_to_start(fmt::format("agent library failed to init: {}\n", agent.library));
  }
}

Result<std::string> load_later_agent(Thread& thread, const AgentOption& agent) {
  if (options.tools.allows_later_agents == false)
    return "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.\n";
  const bool is_java_agent = agent.library == "instrument";
  if (is_java_agent) TRY(load_module(thread, "java.instrument"));
  const NativeCall call(thread);
  void* library = open_library(agent);
  if (library == nullptr) return fmt::format("{} was not loaded.\n{}\n", agent.library, dlerror());
  // The class library gives this warning for a Java agent.
  if (java_version >= 21 && !options.tools.allows_later_agents && !is_java_agent &&
      std::ranges::count(loaded_libraries(), library) == 0) {
    fmt::print(stderr,
               "WARNING: A JVM TI agent has been loaded dynamically ({})\n"
               "WARNING: If a serviceability tool is in use, please run with -XX:+EnableDynamicAgentLoading "
               "to hide this warning\n",
               agent.library);
  }
  const std::optional<jint> status = enter(library, "Agent_OnAttach", agent);
  return status ? fmt::format("return code: {}\n", *status)
                : fmt::format("Agent_OnAttach is not available in {}\n", agent.library);
}

void unload_agents() {
  for (void* library : loaded_libraries())
    if (auto* unload = reinterpret_cast<void (*)(JavaVM*)>(dlsym(library, "Agent_OnUnload"))) unload(java_vm);
}

void* find_in_agents(const std::string& symbol) {
  for (void* library : loaded_libraries())
    if (void* function = dlsym(library, symbol.c_str())) return function;
  return nullptr;
}

}  // namespace tamp
