#include "runtime/tooling/diagnostic_beans.h"

#include "runtime/classlib/known.h"
#include "runtime/classlib/values.h"
#include "runtime/tooling/attach/command.h"
#include "runtime/tooling/heap_dump.h"
#include "runtime/vm/execution/strings.h"

namespace tamp {
namespace {

#define TEXT "Ljava/lang/String;"
constexpr KnownClass kCommandInfo = {"com/sun/management/internal/DiagnosticCommandInfo"};
constexpr KnownMethod kNewCommandInfo = {kCommandInfo, "<init>", "(" TEXT TEXT TEXT "ZLjava/util/List;)V"};
constexpr KnownMethod kNewGuardedCommandInfo = {kCommandInfo, "<init>",
                                                "(" TEXT TEXT TEXT TEXT TEXT TEXT "ZLjava/util/List;)V"};
constexpr KnownClass kParameterInfo = {"com/sun/management/internal/DiagnosticCommandArgumentInfo"};
constexpr KnownMethod kNewParameterInfo = {kParameterInfo, "<init>", "(" TEXT TEXT TEXT TEXT "ZZZI)V"};
#undef TEXT
constexpr KnownClass kArrays = {"java/util/Arrays"};
constexpr KnownMethod kAsList = {kArrays, "asList", "([Ljava/lang/Object;)Ljava/util/List;"};
constexpr KnownClass kIoException = {"java/io/IOException"};
constexpr KnownMethod kNewIoException = {kIoException, "<init>", "(Ljava/lang/String;)V"};

Result<void> write_heap_dump(Thread& thread, Object& /*bean*/, Object& path, bool /*only_live*/) {
  const HeapDumpOutcome outcome = dump_heap(thread, {to_utf8(path)});
  if (outcome.error.empty()) return {};
  return thread.raise(TRY(kNewIoException.construct(thread, TRY(new_string(thread, outcome.error)))));
}

// As on HotSpot, these are not among the operations of the bean.
bool is_offered(const Command& command) {
  return command.name != "GC.heap_dump" && !command.name.starts_with("ManagementAgent.");
}

Result<Array*> command_names(Thread& thread, Object& /*bean*/) {
  std::vector<std::string_view> names;
  for (const Command* command : all_commands())
    if (is_offered(*command)) names.push_back(command->name);
  return new_string_array(thread, names);
}

Result<Object*> parameter_list(Thread& thread, const Command& command) {
  using Form = CommandParameter::Form;
  Array* all = TRY(kParameterInfo.allocate_array(thread, command.parameters.size()));
  for (jint index = 0, position = 0; const CommandParameter& parameter : command.parameters) {
    element(*all, index++) = TRY(kNewParameterInfo.construct(
        thread, TRY(new_string(thread, parameter.name)), TRY(new_string(thread, parameter.description)),
        TRY(new_string(thread, parameter.form == Form::Switch ? "BOOLEAN" : "STRING")), /*default*/ nullptr,
        parameter.form == Form::RequiredArgument, parameter.is_named(), /*may be repeated*/ false,
        parameter.is_named() ? -1 : position++));
  }
  return TRY(kAsList.call(thread, all)).as<Object*>();
}

Result<Object*> describe_command(Thread& thread, Object& name) {
  const Command* command = find_command(to_utf8(name));
  if (command == nullptr) return thread.raise(JavaError::IllegalArgument, "Unknown diagnostic command");
  Object* description = TRY(new_string(thread, command->description));
  Object* impact = TRY(new_string(thread, ""));
  Object* parameters = TRY(parameter_list(thread, *command));
  if (java_version >= 25)
    return kNewCommandInfo.construct(thread, &name, description, impact, /*enabled=*/true, parameters);
  Object* permission = TRY(new_string(thread, "java.lang.management.ManagementPermission"));
  return kNewGuardedCommandInfo.construct(thread, &name, description, impact, permission,
                                          TRY(new_string(thread, "control")), nullptr, /*enabled=*/true,
                                          parameters);
}

Result<Array*> describe_commands(Thread& thread, Object& /*bean*/, Array& names) {
  Array* all = TRY(kCommandInfo.allocate_array(thread, names.length));
  for (jint i = 0; i < names.length; i++)
    element(*all, i) = TRY(describe_command(thread, *element(names, i)));
  return all;
}

// The arguments come from the client, and must not start another command.
Result<Object*> execute(Thread& thread, Object& /*bean*/, Object& text) {
  const std::string line = to_utf8(text);
  if (line.find('\n') != std::string::npos) return thread.raise(JavaError::IllegalArgument, "Invalid syntax");
  return new_string(thread, TRY(run_commands(thread, line)));
}

// The set of commands never changes.
void set_notifications(Object& /*bean*/, bool /*is_on*/) {}

constexpr Binding kTable[] = {
    in_class("com/sun/management/internal/HotSpotDiagnostic"),
    bind_instance<"dumpHeap0", "(Ljava/lang/String;Z)V", write_heap_dump>(),
    in_class("com/sun/management/internal/DiagnosticCommandImpl"),
    bind_instance<"getDiagnosticCommands", "()[Ljava/lang/String;", command_names>(),
    bind_instance<"getDiagnosticCommandInfo",
                  "([Ljava/lang/String;)[Lcom/sun/management/internal/DiagnosticCommandInfo;",
                  describe_commands>(),
    bind_instance<"executeDiagnosticCommand", "(Ljava/lang/String;)Ljava/lang/String;", execute>(),
    bind_instance<"setNotificationEnabled", "(Z)V", set_notifications>(),
};

}  // namespace

constexpr Bindings kDiagnosticBeanBindings = kTable;

}  // namespace tamp
