#include "runtime/tooling/library_calls.h"

#include "runtime/classlib/known.h"
#include "runtime/meta/method.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {
namespace {

constexpr KnownClass kModules = {"jdk/internal/module/Modules"};
constexpr KnownMethod kLoadModule = {kModules, "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;"};
constexpr KnownClass kSupport = {"jdk/internal/vm/VMSupport"};
constexpr KnownMethod kSystemProperties = {kSupport, "serializePropertiesToByteArray", "()[B"};
constexpr KnownMethod kAgentProperties = {kSupport, "serializeAgentPropertiesToByteArray", "()[B"};
constexpr KnownClass kManagementAgent = {"jdk/internal/agent/Agent"};

}  // namespace

Result<void> load_module(Thread& thread, std::string_view name) {
  TRY(kLoadModule.call(thread, TRY(new_string(thread, name))));
  return {};
}

Result<std::string> system_properties_text(Thread& thread) {
  return text_of_bytes(TRY(kSystemProperties.call(thread)));
}
Result<std::string> agent_properties_text(Thread& thread) {
  return text_of_bytes(TRY(kAgentProperties.call(thread)));
}

Result<Slot> call_management_agent(Thread& thread, std::string_view method,
                                   std::optional<std::string_view> argument) {
  TRY(load_module(thread, "jdk.management.agent"));
  for (Method& candidate : TRY(kManagementAgent.initialize(thread))->methods) {
    if (candidate.name == method && candidate.argument_slots == (argument ? 1 : 0))
      return call(thread, candidate, argument ? TRY(new_string(thread, *argument)) : nullptr);
  }
  return thread.raise(JavaError::NoSuchMethod, method);
}

std::string text_of_bytes(Slot byte_array) {
  const std::span<char> bytes = byte_array.as<Array*>()->elements<char>();
  return {bytes.begin(), bytes.end()};
}

}  // namespace tamp
