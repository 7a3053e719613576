// Checks the attributes that JVMS 4.7 defines, from one table. Others are skipped, as are the bodies of
// annotations and stack maps, which those who read them check (JVMS 4.8).
#include <algorithm>

#include "runtime/classfile/format_context.h"
#include "runtime/classfile/syntax.h"

namespace tamp {
namespace {

using namespace class_version;
using Owner = AttributeOwner;

constexpr uint32_t kMaxCodeLength = 0xffff;

// --- Fields ---

Tag constant_tag_for(std::string_view descriptor) {
  switch (kind_of(type_of(descriptor[0]))) {
    case Kind::Int: return Tag::Integer;
    case Kind::Long: return Tag::Long;
    case Kind::Float: return Tag::Float;
    case Kind::Double: return Tag::Double;
    default: return Tag::String;
  }
}

Result<void> check_constant_value(FormatContext& context, ByteReader& body, const Owner& field) {
  const int index = body.u2();
  if (index == 0 || index >= context.constants.size())
    return context.fail("Bad initial value index {1} in ConstantValue attribute in class file {0}", index);
  const Tag tag = constant_tag_for(field.descriptor);
  if (tag != Tag::String)
    return context.expect(index, tag, "Inconsistent constant value type in class file {0}");
  return context.expect(field.descriptor == "Ljava/lang/String;" ? index : 0, tag,
                        "Bad string initial value in class file {0}");
}

// --- Methods ---

Result<void> check_handlers(FormatContext& context, ByteReader& body, int code_length) {
  for (int count = body.u2(); count > 0 && !body.ran_out(); count--) {
    const ExceptionHandler handler = {body.u2(), body.u2(), body.u2(), body.u2()};
    if (handler.start >= handler.end || handler.end > code_length)
      return context.fail("Illegal exception table range in class file {0}");
    if (handler.target >= code_length)
      return context.fail("Illegal exception table handler in class file {0}");
    if (handler.catch_type != 0)
      TRY(context.expect(handler.catch_type, Tag::Class,
                         "Catch type in exception table has bad constant type in class file {0}"));
  }
  return {};
}

// Four numbers of two bytes each as one, which sorts quickly.
uint64_t pack_row(uint64_t first, uint64_t second, uint64_t third, uint64_t last) {
  return first << 48 | second << 32 | third << 16 | last;
}

Result<void> check_variables_agree(FormatContext& context) {
  std::vector<uint64_t>& variables = context.variables;
  if (variables.empty() || !context.is_since(kJava5)) return {};
  const auto name_in = [&](uint64_t row) { return context.constants.text(static_cast<uint16_t>(row)); };
  std::sort(variables.begin(), variables.end());
  if (const auto twice = std::adjacent_find(variables.begin(), variables.end()); twice != variables.end())
    return context.fail("Duplicated LocalVariableTable attribute entry for '{1}' in class file {0}",
                        name_in(*twice));
  for (const uint64_t row : context.generic_variables) {
    if (!std::binary_search(variables.begin(), variables.end(), row))
      return context.fail("LVTT entry for '{1}' in class file {0} does not match any LVT entry",
                          name_in(row));
  }
  return {};
}

Result<void> check_code(FormatContext& context, ByteReader& body, const Owner& method) {
  if (method.flags.is_native() || method.flags.is_abstract())
    return context.fail("Code attribute in native or abstract methods in class file {0}");
  body.u2();  // max_stack
  const int max_locals = body.u2();
  const uint32_t length = body.u4();
  if (method.argument_slots > max_locals)
    return context.fail("Arguments can't fit into locals in class file {0}");
  if (length == 0 || length > kMaxCodeLength)
    return context.fail("Invalid method Code length {1} in class file {0}", length);
  body.take(length);
  const Owner code = {
      .place = Owner::kCode, .code_length = static_cast<int>(length), .max_locals = max_locals};
  TRY(check_handlers(context, body, code.code_length));
  context.variables.clear();
  context.generic_variables.clear();
  TRY(check_attributes(context, body, code));
  return check_variables_agree(context);
}

Result<void> check_line_numbers(FormatContext& context, ByteReader& body, const Owner& code) {
  for (int count = body.u2(); count > 0 && !body.ran_out(); count--) {
    if (body.u2() >= code.code_length) return context.fail("Invalid pc in LineNumberTable in class file {0}");
    body.u2();
  }
  return {};
}

Result<void> check_variable(FormatContext& context, ByteReader& body, const Owner& code,
                            bool has_descriptor) {
  const std::string_view table = has_descriptor ? "LocalVariableTable" : "LocalVariableTypeTable";
  const int start = body.u2(), length = body.u2(), name_index = body.u2(), type_index = body.u2(),
            slot = body.u2();
  if (start >= code.code_length)
    return context.fail("Invalid start_pc {1} in {2} in class file {0}", start, table);
  if (start + length > code.code_length)
    return context.fail("Invalid length {1} in {2} in class file {0}", length, table);
  if (!context.constants.has(name_index, Tag::Utf8))
    return context.fail("Name index {1} in {2} has bad constant type in class file {0}", name_index, table);
  if (!context.constants.has(type_index, Tag::Utf8))
    return context.fail("Signature index {1} in {2} has bad constant type in class file {0}", type_index,
                        table);
  const std::string_view descriptor = has_descriptor ? context.constants.text(type_index) : "I";
  TRY(context.check_field_signature(context.constants.text(name_index), descriptor));
  if (slot + slot_count(type_of(descriptor[0])) > code.max_locals)
    return context.fail("Invalid index {1} in {2} in class file {0}", slot, table);
  (has_descriptor ? context.variables : context.generic_variables)
      .push_back(pack_row(start, length, slot, name_index));
  return {};
}

template <bool HasDescriptor>
Result<void> check_variables(FormatContext& context, ByteReader& body, const Owner& code) {
  for (int count = body.u2(); count > 0; count--) TRY(check_variable(context, body, code, HasDescriptor));
  return {};
}

Result<void> check_class_list(FormatContext& context, ByteReader& body, std::string_view message) {
  for (int count = body.u2(); count > 0; count--) TRY(context.expect(body.u2(), Tag::Class, message));
  return {};
}

Result<void> check_exceptions(FormatContext& context, ByteReader& body, const Owner& /*method*/) {
  return check_class_list(context, body,
                          "Exception name has bad type at constant pool {1} in class file {0}");
}

Result<void> check_parameters(FormatContext& /*context*/, ByteReader& body, const Owner& /*method*/) {
  body.take(4 * body.u1());
  return {};
}

// --- Classes ---

Result<void> check_source_file(FormatContext& context, ByteReader& body, const Owner& /*type*/) {
  return context.expect(body.u2(), Tag::Utf8,
                        "Invalid SourceFile attribute at constant pool index {1} in class file {0}");
}

Result<uint64_t> check_inner_class(FormatContext& context, ByteReader& body) {
  const int inner = body.u2(), outer = body.u2(), name = body.u2(), flags = body.u2();
  TRY(context.expect(inner, Tag::Class,
                     "inner_class_info_index {1} has bad constant type in class file {0}"));
  if (outer != 0) {
    TRY(context.expect(outer, Tag::Class,
                       "outer_class_info_index {1} has bad constant type in class file {0}"));
    if (context.constants.class_text(outer).starts_with('['))
      return context.fail("Outer class is an array class in class file {0}");
  }
  if (name != 0)
    TRY(context.expect(name, Tag::Utf8, "inner_name_index {1} has bad constant type in class file {0}"));
  if (inner == outer) return context.fail("Class is both outer and inner class in class file {0}");
  TRY(context.check_class_flags(flags));
  return pack_row(inner, outer, name, flags);
}

Result<void> check_inner_classes(FormatContext& context, ByteReader& body, const Owner& /*type*/) {
  std::vector<uint64_t> rows;
  for (int count = body.u2(); count > 0; count--) rows.push_back(TRY(check_inner_class(context, body)));
  if (!context.is_since(kJava5)) {  // old compilers were less exact
    body.take(body.remaining());
    return {};
  }
  std::sort(rows.begin(), rows.end());
  if (std::adjacent_find(rows.begin(), rows.end()) == rows.end()) return {};
  return context.fail("Duplicate entry in InnerClasses attribute in class file {0}");
}

Result<void> check_enclosing_method(FormatContext& context, ByteReader& body, const Owner& /*type*/) {
  const int class_index = body.u2(), method_index = body.u2();
  if (class_index == 0)
    return context.fail("Invalid class index in EnclosingMethod attribute in class file {0}");
  TRY(context.expect(class_index, Tag::Class,
                     "Invalid or out-of-bounds class index in EnclosingMethod attribute in class file {0}"));
  if (method_index == 0) return {};
  return context.expect(
      method_index, Tag::NameAndType,
      "Invalid or out-of-bounds method index in EnclosingMethod attribute in class file {0}");
}

bool is_loadable(const ConstantTable& constants, int index) {
  for (const Tag tag : {Tag::MethodType, Tag::MethodHandle, Tag::String, Tag::Class, Tag::Integer, Tag::Float,
                        Tag::Long, Tag::Double, Tag::Dynamic})
    if (constants.has(index, tag)) return true;
  return false;
}

Result<void> check_bootstrap_methods(FormatContext& context, ByteReader& body, const Owner& /*type*/) {
  int count = body.u2();
  if (count < context.bootstrap_methods_needed)
    return context.fail("Short length on BootstrapMethods in class file {0}");
  for (; count > 0; count--) {
    TRY(context.expect(body.u2(), Tag::MethodHandle,
                       "bootstrap_method_index {1} has bad constant type in class file {0}"));
    for (int arguments = body.u2(); arguments > 0; arguments--) {
      const int index = body.u2();
      if (!is_loadable(context.constants, index))
        return context.fail("argument_index {1} has bad constant type in class file {0}", index);
    }
  }
  return {};
}

Result<void> check_nest_host(FormatContext& context, ByteReader& body, const Owner& /*type*/) {
  return context.expect(body.u2(), Tag::Class,
                        "Nest-host class_info_index {1} has bad constant type in class file {0}");
}

Result<void> check_nest_members(FormatContext& context, ByteReader& body, const Owner& /*type*/) {
  return check_class_list(context, body,
                          "Nest member class_info_index {1} has bad constant type in class file {0}");
}

Result<void> check_permitted_subclasses(FormatContext& context, ByteReader& body, const Owner& type) {
  if (type.flags.is_final()) return context.fail("PermittedSubclasses attribute in final class file {0}");
  return check_class_list(context, body,
                          "Permitted subclass class_info_index {1} has bad constant type in class file {0}");
}

Result<void> check_record(FormatContext& context, ByteReader& body, const Owner& /*type*/) {
  for (int count = body.u2(); count > 0; count--) {
    const std::string_view name = TRY(context.expect_text(
        body.u2(), "Invalid constant pool index {1} for name in Record attribute in class file {0}"));
    const std::string_view descriptor = TRY(context.expect_text(
        body.u2(), "Invalid constant pool index {1} for descriptor in Record attribute in class file {0}"));
    TRY(context.check_field_signature(name, descriptor));
    TRY(check_attributes(context, body, {.place = Owner::kComponent}));
  }
  return {};
}

// --- Anywhere ---

Result<void> check_signature(FormatContext& context, ByteReader& body, const Owner& /*owner*/) {
  return context.expect(body.u2(), Tag::Utf8,
                        "Invalid constant pool index {1} in Signature attribute in class file {0}");
}

Result<void> check_empty(FormatContext& /*context*/, ByteReader& /*body*/, const Owner& /*owner*/) {
  return {};
}

Result<void> skip(FormatContext& /*context*/, ByteReader& body, const Owner& /*owner*/) {
  body.take(body.remaining());
  return {};
}

struct Rule {
  std::string_view name;
  int places;
  int since;
  bool may_repeat;
  Result<void> (*check)(FormatContext&, ByteReader& body, const Owner&);
  std::string_view wrong_length = "Wrong {1} attribute length in class file {0}";  // {2} is the length
};

constexpr int kDeclarations = Owner::kClass | Owner::kField | Owner::kMethod;
constexpr int kAnnotated = kDeclarations | Owner::kComponent;
constexpr bool kOnce = false, kRepeats = true;

constexpr Rule kRules[] = {
    {"Code", Owner::kMethod, kOldest, kOnce, check_code, "Code segment has wrong length in class file {0}"},
    {"LineNumberTable", Owner::kCode, kOldest, kRepeats, check_line_numbers,
     "{1} attribute has wrong length in class file {0}"},
    {"StackMapTable", Owner::kCode, kJava6, kOnce, skip},
    {"LocalVariableTable", Owner::kCode, kOldest, kRepeats, check_variables<true>,
     "{1} has wrong length in class file {0}"},
    {"LocalVariableTypeTable", Owner::kCode, kJava5, kRepeats, check_variables<false>,
     "{1} has wrong length in class file {0}"},
    {"Exceptions", Owner::kMethod, kOldest, kOnce, check_exceptions,
     "{1} attribute has wrong length in class file {0}"},
    {"Signature", kAnnotated, kJava5, kOnce, check_signature,
     "Wrong {1} attribute length {2} in class file {0}"},
    {"ConstantValue", Owner::kField, kOldest, kOnce, check_constant_value,
     "Invalid {1} field attribute length {2} in class file {0}"},
    {"MethodParameters", Owner::kMethod, kOldest, kOnce, check_parameters,
     "Invalid {1} method attribute length {2} in class file {0}"},
    {"SourceFile", Owner::kClass, kOldest, kOnce, check_source_file},
    {"SourceDebugExtension", Owner::kClass, kOldest, kOnce, skip},
    {"InnerClasses", Owner::kClass, kOldest, kOnce, check_inner_classes},
    {"EnclosingMethod", Owner::kClass, kJava5, kOnce, check_enclosing_method,
     "Wrong {1} attribute length {2} in class file {0}"},
    {"BootstrapMethods", Owner::kClass, kJava7, kOnce, check_bootstrap_methods,
     "Bad length on {1} in class file {0}"},
    {"NestHost", Owner::kClass, kJava11, kOnce, check_nest_host},
    {"NestMembers", Owner::kClass, kJava11, kOnce, check_nest_members},
    {"Record", Owner::kClass, kJava16, kOnce, check_record,
     "{1} attribute has wrong length in class file {0}"},
    {"PermittedSubclasses", Owner::kClass, kJava17, kOnce, check_permitted_subclasses},
    {"Synthetic", kDeclarations, kOldest, kRepeats, check_empty},
    {"Deprecated", kDeclarations, kOldest, kRepeats, check_empty},
    {"RuntimeVisibleAnnotations", kAnnotated, kJava5, kOnce, skip},
    {"RuntimeInvisibleAnnotations", kAnnotated, kJava5, kOnce, skip},
    {"RuntimeVisibleTypeAnnotations", kAnnotated, kJava5, kOnce, skip},
    {"RuntimeInvisibleTypeAnnotations", kAnnotated, kJava5, kOnce, skip},
    {"RuntimeVisibleParameterAnnotations", Owner::kMethod, kJava5, kOnce, skip},
    {"RuntimeInvisibleParameterAnnotations", Owner::kMethod, kJava5, kOnce, skip},
    {"AnnotationDefault", Owner::kMethod, kJava5, kOnce, skip},
};

// A set of rules is a mask of these.
constexpr uint32_t bit(const Rule& rule) { return uint32_t{1} << (&rule - kRules); }
consteval uint32_t bit(std::string_view name) {
  return bit(*std::find_if(kRules, std::end(kRules), [&](const Rule& rule) { return rule.name == name; }));
}

const Rule* find_rule(const FormatContext& context, std::string_view name, const Owner& owner) {
  if (name == "ConstantValue" && !owner.flags.is_static()) return nullptr;  // JVMS 4.7.2
  for (const Rule& rule : kRules)
    if (rule.name == name && (rule.places & owner.place) != 0 && context.is_since(rule.since)) return &rule;
  return nullptr;
}

std::string_view bad_name_message(Owner::Place place) {
  switch (place) {
    case Owner::kField: return "Invalid field attribute index {1} in class file {0}";
    case Owner::kMethod: return "Invalid method attribute name index {1} in class file {0}";
    case Owner::kCode: return "Invalid code attribute name index {1} in class file {0}";
    case Owner::kComponent: return "Invalid Record attribute name index {1} in class file {0}";
    case Owner::kClass: break;
  }
  return "Attribute name has bad constant pool index {1} in class file {0}";
}

Result<void> check_body(FormatContext& context, const Rule& rule, Bytes bytes, const Owner& owner) {
  ByteReader body(bytes);
  const Result<void> checked = rule.check(context, body, owner);
  // A complaint about what lies beyond the end would mislead.
  if (checked.ok() ? body.is_exactly_at_end() : !body.ran_out()) return checked;
  return context.fail(rule.wrong_length, rule.name, bytes.size());
}

Result<void> check_combination(FormatContext& context, const Owner& owner, uint32_t seen) {
  const bool needs_code =
      owner.place == Owner::kMethod && !owner.flags.is_native() && !owner.flags.is_abstract();
  if (needs_code && (seen & bit("Code")) == 0)
    return context.fail("Absent Code attribute in method that is not native or abstract in class file {0}");
  if ((seen & bit("NestHost")) != 0 && (seen & bit("NestMembers")) != 0)
    return context.fail("Conflicting NestHost and NestMembers attributes in class file {0}");
  if (owner.place == Owner::kClass && context.bootstrap_methods_needed > 0 &&
      (seen & bit("BootstrapMethods")) == 0)
    return context.fail("Missing BootstrapMethods attribute in class file {0}");
  return {};
}

}  // namespace

Result<void> check_attributes(FormatContext& context, ByteReader& reader, const AttributeOwner& owner) {
  uint32_t seen = 0;
  for (int count = reader.u2(); count > 0; count--) {
    const int name_index = reader.u2();
    const Bytes body = reader.take(reader.u4());
    TRY(context.expect_complete(reader));
    const Rule* rule =
        find_rule(context, TRY(context.expect_text(name_index, bad_name_message(owner.place))), owner);
    if (!rule) continue;
    if ((seen & bit(*rule)) != 0 && !rule->may_repeat)
      return context.fail("Multiple {1} attributes in class file {0}", rule->name);
    seen |= bit(*rule);
    TRY(check_body(context, *rule, body, owner));
  }
  TRY(context.expect_complete(reader));
  return check_combination(context, owner, seen);
}

}  // namespace tamp
