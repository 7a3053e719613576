#include "runtime/tooling/attach/vm_commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "runtime/base/event_log.h"
#include "runtime/base/system/machine.h"
#include "runtime/base/unicode.h"
#include "runtime/classlib/boot/properties.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/management/flags.h"
#include "runtime/classlib/threads/thread_dump.h"
#include "runtime/heap/heap.h"
#include "runtime/meta/metadata.h"
#include "runtime/meta/module.h"
#include "runtime/meta/object_shape.h"
#include "runtime/tooling/agents.h"
#include "runtime/tooling/heap_dump.h"
#include "runtime/tooling/library_calls.h"
#include "runtime/vm/execution/collecting.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/threads/safepoints.h"

namespace tamp {
namespace {

using enum CommandParameter::Form;
using Arguments = CommandArguments;
using Output = Result<std::string>;

// --- Threads ---

Output print_threads(Thread& thread, Arguments& arguments) {
  return thread_dump(thread,
                     arguments.contains("-l") ? LockKinds::MonitorsAndSynchronizers : LockKinds::Monitors);
}

Output dump_threads_to_file(Thread& thread, Arguments& arguments) {
  static constexpr KnownClass kDumper = {"jdk/internal/vm/ThreadDumper"};
  static constexpr KnownMethod kAsText = {kDumper, "dumpThreads", "(Ljava/lang/String;Z)[B"};
  static constexpr KnownMethod kAsJson = {kDumper, "dumpThreadsToJson", "(Ljava/lang/String;Z)[B"};
  Object* path = TRY(new_string(thread, with_process_id(arguments["filepath"])));
  return text_of_bytes(TRY((arguments["-format"] == "json" ? kAsJson : kAsText)
                               .call(thread, path, arguments.contains("-overwrite"))));
}

// --- The heap ---

Output collect(Thread& thread, Arguments& /*arguments*/) {
  collect_garbage(thread);
  return "";
}

Output run_finalization(Thread& thread, Arguments& /*arguments*/) {
  static constexpr KnownMethod kRunFinalization = {known::kSystem, "runFinalization", "()V"};
  TRY(kRunFinalization.call(thread));
  return "";
}

Output describe_heap(Thread& /*thread*/, Arguments& /*arguments*/) {
  const heap::Usage heap = heap::usage();
  return fmt::format(
      " heap   total {}K, used {}K, limit {}K\n  young total {}K, used {}K\n Metaspace       used {}K\n",
      heap.capacity >> 10, heap.used >> 10, heap.limit >> 10, heap.young_capacity >> 10,
      heap.young_used >> 10, MetadataArena::bytes_in_use() >> 10);
}

Output class_histogram(Thread& thread, Arguments& /*arguments*/) {
  struct Row {
    const Class* type;
    size_t count = 0, bytes = 0;
  };
  const Safepoint safepoint(thread);
  std::unordered_map<const Class*, size_t> places;
  std::vector<Row> rows;
  Row total = {};
  heap::for_each_object([&](Object& object) {
    const auto [place, is_new] = places.try_emplace(&object.type(), rows.size());
    for (Row* row : {is_new ? &rows.emplace_back(Row{&object.type()}) : &rows[place->second], &total}) {
      row->count++;
      row->bytes += object_bytes(object);
    }
  });
  std::ranges::stable_sort(rows, std::greater(), &Row::bytes);
  std::string text = fmt::format(" num     #instances         #bytes  class name (module)\n{:-<55}\n", "");
  for (int rank = 1; const auto& [type, count, bytes] : rows) {
    const Module& module = type->module();
    const std::string origin = module.is_named()
                                   ? fmt::format(" ({}{}{})", module.name.text(), module.version ? "@" : "",
                                                 module.version ? module.version.text() : "")
                                   : "";
    text += fmt::format("{:4}: {:13}  {:13}  {}{}\n", rank++, count, bytes, type->java_name(), origin);
  }
  return to_standard_utf8(text + fmt::format("Total {:13}  {:13}\n", total.count, total.bytes));
}

Output write_heap_dump(Thread& thread, Arguments& arguments) {
  const std::string level = arguments.contains("-gz") ? arguments["-gz"] : "0";
  if (level.size() != 1 || std::isdigit(static_cast<unsigned char>(level[0])) == 0)
    return fmt::format("Compression level out of range (1-9): {}\n", level);
  return dump_heap(thread,
                   {with_process_id(arguments["filename"]), arguments.contains("-overwrite"), level[0] - '0'})
      .report;
}

// --- The VM ---

Output print_version(Thread& thread, Arguments& /*arguments*/) {
  static constexpr KnownClass kVersion = {"java/lang/VersionProps"};
  Object& library_version = *static_field<Object*>(*TRY(kVersion.initialize(thread)), "VERSION_NUMBER");
  const auto properties = vm_properties();
  return fmt::format("{} version {}\nJDK {}\n", properties.at("java.vm.name"),
                     properties.at("java.vm.version"), to_utf8(library_version));
}

Output print_flags(Thread& /*thread*/, Arguments& arguments) {
  std::string text;
  for (const VmFlag& flag : vm_flags())
    if (!flag.as_option().ends_with('='))
      text += flag.as_option() + (arguments.contains("-all") ? '\n' : ' ');
  return text + '\n';
}

Output set_flag(Thread& /*thread*/, Arguments& arguments) {
  const std::optional<std::string> refusal = set_vm_flag(arguments["flag name"], arguments["string value"]);
  return refusal ? *refusal + '\n' : "";
}

Output print_properties(Thread& thread, Arguments& /*arguments*/) { return system_properties_text(thread); }

Output print_command_line(Thread& /*thread*/, Arguments& /*arguments*/) {
  const auto property = [](std::string_view name, const char* otherwise) {
    const std::string* value = options.find_property(name);
    return value != nullptr && !value->empty() ? *value : otherwise;
  };
  const std::string arguments = options.vm_arguments.empty()
                                    ? ""
                                    : fmt::format("jvm_args: {} \n", fmt::join(options.vm_arguments, " "));
  return fmt::format("VM Arguments:\n{}java_command: {}\njava_class_path (initial): {}\nLauncher Type: {}\n",
                     arguments, property("sun.java.command", "<unknown>"),
                     property("java.class.path", "<not set>"), property("sun.java.launcher", "generic"));
}

Output print_uptime(Thread& /*thread*/, Arguments& /*arguments*/) {
  return fmt::format("{:.3f} s\n", static_cast<double>(uptime_nanos()) / kNanosPerSecond);
}

// --- Agents ---

Output load_agent(Thread& thread, Arguments& arguments) {
  const std::string& path = arguments["library path"];
  const std::optional<std::string> given =
      arguments.contains("agent option") ? std::optional(arguments["agent option"]) : std::nullopt;
  if (!path.ends_with(".jar")) return load_later_agent(thread, {path, /*is_path=*/true, given});
  return load_later_agent(thread, {.library = "instrument", .arguments = given ? path + '=' + *given : path});
}

Output start_remote_management(Thread& thread, Arguments& arguments) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : arguments)
    settings.push_back(fmt::format("com.sun.management.{}={}", name, value));
  TRY(call_management_agent(thread, "startRemoteManagementAgent",
                            fmt::format("{}", fmt::join(settings, ","))));
  return "";
}

Output start_local_management(Thread& thread, Arguments& /*arguments*/) {
  TRY(call_management_agent(thread, "startLocalManagementAgent"));
  return "";
}

Output stop_remote_management(Thread& thread, Arguments& /*arguments*/) {
  TRY(call_management_agent(thread, "stopRemoteManagementAgent"));
  return "";
}

Output print_management_status(Thread& thread, Arguments& /*arguments*/) {
  return to_utf8(*TRY(call_management_agent(thread, "getManagementAgentStatus")).as<Object*>()) + '\n';
}

// --- The table ---

constexpr CommandParameter kOverwrite = {"-overwrite", Switch, "Replace the file if it exists"};
constexpr CommandParameter kAllObjects = {"-all", Switch, "Has no effect: only live objects are shown"};
constexpr CommandParameter kParallel = {"-parallel", Option, "Has no effect"};

constexpr CommandParameter kOfHelp[] = {{"-all", Switch, "Describe every command"},
                                        {"command", Argument, "The command to describe"}};
constexpr CommandParameter kOfPrint[] = {
    {"-l", Switch, "List the java.util.concurrent locks that each thread holds"},
    {"-e", Switch, "Has no effect"}};
constexpr CommandParameter kOfThreadDump[] = {
    kOverwrite, {"-format", Option, "plain or json"}, {"filepath", RequiredArgument, "The file to write"}};
constexpr CommandParameter kOfHistogram[] = {kAllObjects, kParallel};
constexpr CommandParameter kOfHeapDump[] = {
    kAllObjects,
    kParallel,
    kOverwrite,
    {"-gz", Option, "Compress with gzip, from 1 (fastest) to 9 (smallest)"},
    {"filename", RequiredArgument, "The file to write"}};
constexpr CommandParameter kOfFlags[] = {{"-all", Switch, "Give each flag a line"}};
constexpr CommandParameter kOfSetFlag[] = {
    {"flag name", RequiredArgument, "HeapDumpOnOutOfMemoryError or HeapDumpPath"},
    {"string value", Argument, "Its new value"}};
constexpr CommandParameter kOfAgentLoad[] = {{"library path", RequiredArgument, "The agent's library or jar"},
                                             {"agent option", Argument, "What to pass to it"}};

constexpr CommandParameter setting(std::string_view name) {
  return {name, Option, "As the property in com.sun.management"};
}
constexpr CommandParameter kOfManagement[] = {setting("config.file"),
                                              setting("jmxremote.host"),
                                              setting("jmxremote.port"),
                                              setting("jmxremote.rmi.port"),
                                              setting("jmxremote.ssl"),
                                              setting("jmxremote.registry.ssl"),
                                              setting("jmxremote.authenticate"),
                                              setting("jmxremote.password.file"),
                                              setting("jmxremote.login.config"),
                                              setting("jmxremote.access.file"),
                                              setting("jmxremote.ssl.enabled.cipher.suites"),
                                              setting("jmxremote.ssl.enabled.protocols"),
                                              setting("jmxremote.ssl.need.client.auth"),
                                              setting("jmxremote.ssl.config.file"),
                                              setting("jmxremote.autodiscovery")};

constexpr Command kTable[] = {
    {"help", "List the commands, or describe one.", kOfHelp, help},
    {"Thread.print", "Print the stacks and locks of all platform threads.", kOfPrint, print_threads},
    {"Thread.dump_to_file", "Write the stacks of all threads, virtual ones too, to a file.", kOfThreadDump,
     dump_threads_to_file, 21},
    {"GC.run", "Collect all of the heap.", {}, collect},
    {"GC.run_finalization", "Call java.lang.System.runFinalization().", {}, run_finalization},
    {"GC.heap_info", "Print how large the heap is.", {}, describe_heap},
    {"GC.class_histogram", "Count the live objects of each class.", kOfHistogram, class_histogram},
    {"GC.heap_dump", "Write the live objects to a file, in HPROF.", kOfHeapDump, write_heap_dump},
    {"VM.version", "Print the versions of the VM and of its class library.", {}, print_version},
    {"VM.flags", "Print the VM's flags.", kOfFlags, print_flags},
    {"VM.set_flag", "Change a flag.", kOfSetFlag, set_flag},
    {"VM.system_properties", "Print the system properties.", {}, print_properties},
    {"VM.command_line", "Print the command line that started the VM.", {}, print_command_line},
    {"VM.uptime", "Print how long the VM has run.", {}, print_uptime},
    {"JVMTI.agent_load", "Load a native or a Java agent.", kOfAgentLoad, load_agent},
    {"ManagementAgent.start", "Start the remote JMX agent.", kOfManagement, start_remote_management},
    {"ManagementAgent.start_local", "Start the local JMX agent.", {}, start_local_management},
    {"ManagementAgent.stop", "Stop the remote JMX agent.", {}, stop_remote_management},
    {"ManagementAgent.status", "Print the state of the JMX agents.", {}, print_management_status},
};

}  // namespace

constexpr std::span<const Command> kVmCommands = kTable;

}  // namespace tamp
