#include "runtime/tooling/attach/requests.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/classlib/management/flags.h"
#include "runtime/tooling/agents.h"
#include "runtime/tooling/attach/command.h"
#include "runtime/tooling/library_calls.h"
#include "runtime/vm/linking/linkage_errors.h"

namespace tamp {
namespace {

constexpr int kDone = 0, kFailed = -1, kBadVersion = 101;

struct Answer {
  int status;
  std::string text;
};

Result<Answer> done(const Result<std::string>& text) { return Answer{kDone, TRY(text)}; }

// The older tools have requests of their own for what `jcmd` can do too.
Result<Answer> run(Thread& thread, std::string_view command, CommandArguments arguments) {
  return done(find_command(command)->run(thread, arguments));
}

Result<Answer> load(Thread& thread, const AgentOption& agent) {
  const std::string text = TRY(load_later_agent(thread, agent));
  return Answer{text.starts_with("return code") ? kDone : kFailed, text};
}

Answer print_flag(const std::string& name) {
  const std::vector<VmFlag> flags = vm_flags();
  const auto flag = std::ranges::find(flags, name, &VmFlag::name);
  return {kDone, flag != flags.end() ? flag->as_option() + '\n' : fmt::format("no such flag '{}'\n", name)};
}

Result<Answer> serve(Thread& thread, const std::string& name, const std::array<std::string, 3>& arguments) {
  const auto& [first, second, third] = arguments;
  if (name == "jcmd") return done(run_commands(thread, first));
  if (name == "properties") return done(system_properties_text(thread));
  if (name == "agentProperties") return done(agent_properties_text(thread));
  if (name == "load") return load(thread, {first, second == "true", third});
  if (name == "threaddump")
    return run(thread, "Thread.print",
               first.find('l') != std::string::npos ? CommandArguments{{"-l", ""}} : CommandArguments());
  if (name == "inspectheap") return run(thread, "GC.class_histogram", {});
  if (name == "dumpheap")
    return run(thread, "GC.heap_dump", {{"filename", first}, {"-gz", third.empty() ? "0" : third}});
  if (name == "printflag") return print_flag(first);
  if (name != "setflag") return Answer{kFailed, fmt::format("Operation {} not recognized!", name)};
  const std::optional<std::string> refusal = set_vm_flag(first, second);
  return Answer{refusal ? kFailed : kDone, refusal.value_or("")};
}

}  // namespace

std::string answer_attach_request(Thread& thread, const AttachRequest& request) {
  if (request.version != "1") return fmt::format("{}\n", kBadVersion);
  const Result<Answer> answer = serve(thread, request.name, request.arguments);
  Object* exception = thread.take_exception();
  if (!answer.ok()) return fmt::format("{}\n{}\n", kFailed, class_and_message(*exception));
  return fmt::format("{}\n{}", answer.value().status, answer.value().text);
}

}  // namespace tamp
