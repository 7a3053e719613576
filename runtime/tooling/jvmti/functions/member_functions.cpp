// JVMTI's functions that describe fields and methods.

#include "runtime/meta/attributes.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"
#include "runtime/tooling/jvmti/functions.h"

namespace tamp::jvmti {
namespace {

// --- For both ---

template <typename Member>
Status get_name(Call /*call*/, Member& member, char** name, char** signature, char** generic) {
  if (name != nullptr) *name = give_text(member.name);
  if (signature != nullptr) *signature = give_text(member.descriptor);
  if (generic != nullptr) *generic = give_text(generic_signature(member));
  return kOk;
}

template <typename Member>
Status get_holder(Call call, Member& member, jclass& holder) {
  holder = call.local(*member.holder);
  return kOk;
}

template <typename Member>
Status get_modifiers(Call /*call*/, Member& member, jint& bits) {
  bits = member.flags.bits;
  return kOk;
}

template <typename Member>
Status is_synthetic(Call /*call*/, Member& member, jboolean& answer) {
  answer = member.flags.has(AccessFlags::kSynthetic) || find_attribute(member, "Synthetic");
  return kOk;
}

// A function for a field is also given its class.
template <auto kFunction, typename... Outputs>
Status of_field(Call call, Class& /*type*/, Field& field, Outputs... outputs) {
  return kFunction(call, field, outputs...);
}

// --- For methods ---

Status check_not_native(const Method& method) {
  return method.flags.is_native() ? JVMTI_ERROR_NATIVE_METHOD : kOk;
}

template <uint16_t Method::*kSlots>
Status count_slots(Call /*call*/, Method& method, jint& count) {
  count = method.*kSlots;
  return check_not_native(method);
}

Status get_line_numbers(Call /*call*/, Method& method, jint& count, jvmtiLineNumberEntry*& table) {
  TRY_STATUS(check_not_native(method));
  std::vector<jvmtiLineNumberEntry> rows;
  for_each_line_start(method, method.constants(), [&](LineStart start) {
    rows.push_back({start.bci, start.line});
  });
  return rows.empty() ? JVMTI_ERROR_ABSENT_INFORMATION : give_list(count, table, rows, std::identity());
}

Status get_location(Call /*call*/, Method& method, jlocation& start, jlocation& end) {
  start = method.has_code() ? 0 : -1;
  end = std::ssize(method.code) - 1;
  return check_not_native(method);
}

Status get_local_variables(Call /*call*/, Method& method, jint& count, jvmtiLocalVariableEntry*& table) {
  TRY_STATUS(check_not_native(method));
  const std::vector<LocalVariable> variables = local_variables(method);
  if (variables.empty()) return JVMTI_ERROR_ABSENT_INFORMATION;
  const std::vector<LocalVariable> generic_ones = local_variables(method, "LocalVariableTypeTable");
  return give_list(count, table, variables, [&](const LocalVariable& variable) {
    Symbol generic;
    for (const LocalVariable& other : generic_ones)
      if (other.slot == variable.slot && other.start == variable.start) generic = other.descriptor;
    return jvmtiLocalVariableEntry{variable.start,           variable.end - variable.start,
                                   give_text(variable.name), give_text(variable.descriptor),
                                   give_text(generic),       variable.slot};
  });
}

Status get_bytecodes(Call /*call*/, Method& method, jint& count, unsigned char*& bytes) {
  TRY_STATUS(check_not_native(method));
  return give_list(count, bytes, method.code, std::identity());
}

bool is_native(const Method& method) { return method.flags.is_native(); }

template <bool (*kTest)(const Method&)>
Status test_method(Call /*call*/, Method& method, jboolean& answer) {
  answer = kTest(method);
  return kOk;
}

}  // namespace

void add_member_functions(FunctionTable& table) {
  using enum Capability;
  jvmtiInterface_1_& named = table.named;
  named.GetFieldName = from_start<of_field<get_name<Field>, char**, char**, char**>>;
  named.GetFieldDeclaringClass = from_start<of_field<get_holder<Field>, jclass&>>;
  named.GetFieldModifiers = from_start<of_field<get_modifiers<Field>, jint&>>;
  named.IsFieldSynthetic = from_start<of_field<is_synthetic<Field>, jboolean&>, GetSyntheticAttribute>;

  named.GetMethodName = from_start<get_name<Method>>;
  named.GetMethodDeclaringClass = from_start<get_holder<Method>>;
  named.GetMethodModifiers = from_start<get_modifiers<Method>>;
  named.IsMethodSynthetic = from_start<is_synthetic<Method>, GetSyntheticAttribute>;
  named.GetMaxLocals = from_start<count_slots<&Method::max_locals>>;
  named.GetArgumentsSize = from_start<count_slots<&Method::argument_slots>>;
  named.GetLineNumberTable = from_start<get_line_numbers, GetLineNumbers>;
  named.GetMethodLocation = from_start<get_location>;
  named.GetLocalVariableTable = when_live<get_local_variables, AccessLocalVariables>;
  named.GetBytecodes = from_start<get_bytecodes, GetBytecodes>;
  named.IsMethodNative = from_start<test_method<is_native>>;
  named.IsMethodObsolete = from_start<test_method<is_obsolete>>;
}

}  // namespace tamp::jvmti
