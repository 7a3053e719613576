// Checks a class file's header, flags and members. format_constants.cpp and format_attributes.cpp do the
// rest.
#include "runtime/classfile/format_check.h"

#include <algorithm>
#include <bit>

#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/format_context.h"
#include "runtime/classfile/syntax.h"

namespace tamp {
namespace {

using namespace class_version;
using Flags = AccessFlags;

constexpr uint32_t kMagic = 0xcafebabe;
constexpr int kPreviewMinorVersion = 0xffff;
constexpr std::string_view kObject = "java/lang/Object";
constexpr uint16_t kVisibility = Flags::kPublic | Flags::kPrivate | Flags::kProtected;

bool has_one_visibility(Flags flags) { return std::popcount<uint16_t>(flags.bits & kVisibility) <= 1; }

bool are_legal_field_flags(Flags flags, Flags class_flags, int version) {
  if (!class_flags.is_interface())
    return has_one_visibility(flags) && !(flags.is_final() && flags.is_volatile());
  const uint16_t relevant = kVisibility | Flags::kStatic | Flags::kFinal | Flags::kVolatile |
                            Flags::kTransient | (version >= kJava5 ? Flags::kEnum : 0);
  return (flags.bits & relevant) == (Flags::kPublic | Flags::kStatic | Flags::kFinal);
}

// What an abstract method cannot be. ACC_STRICT means nothing since Java 17.
uint16_t concrete_only_flags(int version) {
  return Flags::kPrivate | Flags::kStatic | Flags::kFinal | Flags::kNative |
         (version >= kJava5 ? Flags::kSynchronized : 0) |
         (version >= kJava5 && version < kJava17 ? Flags::kStrict : 0);
}

bool are_legal_method_flags(Flags flags, bool is_constructor, Flags class_flags, int version) {
  if (flags.is_abstract() && flags.has(concrete_only_flags(version))) return false;
  if (class_flags.is_interface()) {
    if (version < kJava8)
      return flags.is_public() && flags.is_abstract() && (version < kJava5 || !flags.is_protected());
    return flags.is_public() != flags.is_private() &&
           !flags.has(Flags::kProtected | Flags::kFinal | Flags::kNative | Flags::kSynchronized);
  }
  const uint16_t not_for_constructors = Flags::kStatic | Flags::kFinal | Flags::kSynchronized |
                                        Flags::kNative | Flags::kAbstract |
                                        (version >= kJava5 ? Flags::kBridge : 0);
  return has_one_visibility(flags) && !(is_constructor && flags.has(not_for_constructors));
}

class ClassChecker {
 public:
  ClassChecker(FormatContext& context, Bytes bytes, const FormatRules& rules)
      : context_(context), bytes_(bytes), reader_(bytes), rules_(rules) {}

  Result<void> check() {
    TRY(check_version());
    TRY(check_constant_pool(context_, bytes_, reader_));
    TRY(check_identity());
    TRY(check_interfaces());
    TRY(check_members(&ClassChecker::check_field, "field"));
    TRY(check_members(&ClassChecker::check_method, "method"));
    TRY(check_attributes(context_, reader_, {.place = AttributeOwner::kClass, .flags = flags_}));
    if (!reader_.is_exactly_at_end()) return context_.fail("Extra bytes at the end of class file {0}");
    return {};
  }

 private:
  using Signature = std::pair<std::string_view, std::string_view>;  // name and descriptor

  Result<void> check_version() {
    const uint32_t magic = reader_.u4();
    const int minor = reader_.u2();
    const int major = context_.major_version = reader_.u2();
    TRY(context_.expect_complete(reader_));
    if (magic != kMagic) return context_.fail("Incompatible magic value {1} in class file {0}", magic);
    const char* complaint = version_complaint(major, minor);
    if (!complaint) return {};
    return context_.fail_as(FormatError::Kind::Version, complaint, major, minor, newest(),
                            first_java_for(major));
  }

  // 0 if none will do.
  static int first_java_for(int major) {
    const int* found = std::ranges::lower_bound(kJavaVersions, major, {}, of_java);
    return found != std::end(kJavaVersions) ? *found : 0;
  }

  const char* version_complaint(int major, int minor) const {
    if (major < kOldest) return "{0} (class file version {1}.{2}) was compiled with an invalid major version";
    if (major > newest() && first_java_for(major) != 0) {
      return "{0} has been compiled by a more recent version of the Java Runtime (class file version "
             "{1}.{2}), this version of the Java Runtime only recognizes class file versions up to {3}.0. "
             "Run tamp with --jdk={4}";
    }
    if (major > newest()) {
      return "{0} has been compiled by a more recent version of the Java Runtime (class file version "
             "{1}.{2}), this version of the Java Runtime only recognizes class file versions up to {3}.0";
    }
    if (major < kJava12 || minor == 0) return nullptr;
    if (minor != kPreviewMinorVersion)
      return "{0} (class file version {1}.{2}) was compiled with an invalid non-zero minor version";
    if (major != newest()) {
      return "{0} (class file version {1}.{2}) was compiled with preview features that are unsupported. This "
             "version of the Java Runtime only recognizes preview features for class file version {3}.{2}";
    }
    if (rules_.allows_preview) return nullptr;
    return "Preview features are not enabled for {0} (class file version {1}.{2}). Try running with "
           "'--enable-preview'";
  }

  Result<void> check_identity() {
    const uint16_t flags = reader_.u2();
    const int own_index = reader_.u2();
    const int super_index = reader_.u2();
    TRY(context_.expect_complete(reader_));
    TRY(context_.check_class_flags(flags));
    flags_ = effective_class_flags(flags, context_.major_version);
    for (int index = 1; index < context_.constants.size(); index++) {
      const Tag tag = context_.constants.tag(index);
      if (tag == Tag::Module || tag == Tag::Package)
        return context_.fail("Unknown constant tag {1} in class file {0}", static_cast<int>(tag));
    }
    TRY(check_own_name(own_index));
    return check_superclass(super_index);
  }

  Result<void> check_own_name(int index) {
    TRY(context_.expect(index, Tag::Class,
                        "Invalid this class index {1} in constant pool in class file {0}"));
    const std::string_view name = context_.constants.class_text(index);
    if (name.starts_with('[')) return context_.fail("Bad class name in class file {0}");
    if (rules_.expected_name.empty()) context_.class_name = name;
    if (rules_.is_hidden || name == context_.class_name) return {};
    return context_.fail_as(FormatError::Kind::WrongClass, "{0} (wrong name: {1})", name);
  }

  Result<void> check_superclass(int index) {
    if (index == 0 && context_.class_name == kObject && !flags_.is_interface() && !rules_.is_hidden)
      return {};
    TRY(context_.expect(index, Tag::Class, "Invalid superclass index {1} in class file {0}"));
    const std::string_view name = context_.constants.class_text(index);
    if (name.starts_with('[')) return context_.fail("Bad superclass name in class file {0}");
    if (flags_.is_interface() && name != kObject)
      return context_.fail("Interfaces must have java.lang.Object as superclass in class file {0}");
    return {};
  }

  Result<void> check_interfaces() {
    std::vector<Signature> names;
    for (int count = reader_.u2(); count > 0; count--) {
      const int index = reader_.u2();
      TRY(context_.expect_complete(reader_));
      TRY(context_.expect(index, Tag::Class,
                          "Interface name has bad constant pool index {1} in class file {0}"));
      const std::string_view name = context_.constants.class_text(index);
      if (name.starts_with('[')) return context_.fail("Bad interface name in class file {0}");
      names.emplace_back(name, "");
    }
    if (!names.empty() && context_.class_name == kObject)
      return context_.fail("java.lang.Object cannot implement an interface in class file {0}");
    if (const Signature* twice = find_duplicate(names))
      return context_.fail("Duplicate interface name \"{1}\" in class file {0}", twice->first);
    return {};
  }

  static const Signature* find_duplicate(std::vector<Signature>& signatures) {
    std::sort(signatures.begin(), signatures.end());
    const auto twice = std::adjacent_find(signatures.begin(), signatures.end());
    return twice == signatures.end() ? nullptr : &*twice;
  }

  Result<void> check_members(Result<Signature> (ClassChecker::*check_member)(const MemberInfo&),
                             std::string_view role) {
    std::vector<Signature> signatures;
    for (int count = reader_.u2(); count > 0; count--) {
      const MemberInfo member = {{reader_.u2()}, reader_.u2(), reader_.u2()};
      TRY(context_.expect_complete(reader_));
      signatures.push_back(TRY((this->*check_member)(member)));
    }
    if (const Signature* twice = find_duplicate(signatures))
      return context_.fail("Duplicate {1} name \"{2}\" with signature \"{3}\" in class file {0}", role,
                           twice->first, twice->second);
    return {};
  }

  Result<Signature> check_field(const MemberInfo& field) {
    if (!are_legal_field_flags(field.flags, flags_, context_.major_version))
      return context_.fail("Illegal field modifiers in class {0}: 0x{1:X}", field.flags.bits);
    const std::string_view name = TRY(context_.expect_text(
        field.name_index, "Invalid constant pool index {1} for field name in class file {0}"));
    const std::string_view descriptor = TRY(context_.expect_text(
        field.descriptor_index, "Invalid constant pool index {1} for field signature in class file {0}"));
    TRY(context_.check_field_signature(name, descriptor));
    TRY(check_attributes(context_, reader_,
                         {.place = AttributeOwner::kField, .flags = field.flags, .descriptor = descriptor}));
    return Signature(name, descriptor);
  }

  Result<Signature> check_method(const MemberInfo& method) {
    const std::string_view name = TRY(context_.expect_text(
        method.name_index, "Illegal constant pool index {1} for method name in class file {0}"));
    const std::string_view descriptor = TRY(context_.expect_text(
        method.descriptor_index, "Illegal constant pool index {1} for method signature in class file {0}"));
    TRY(context_.check_method_signature(name, descriptor));
    const Flags flags = TRY(check_method_flags(name, method.flags));
    const int slots = parameter_slots(descriptor) + (flags.is_static() ? 0 : 1);
    if (slots > kMaxParameterSlots)
      return context_.fail("Too many arguments in method signature in class file {0}");
    TRY(check_attributes(context_, reader_,
                         {.place = AttributeOwner::kMethod, .flags = flags, .argument_slots = slots}));
    return Signature(name, descriptor);
  }

  // Gives the flags that count.
  Result<Flags> check_method_flags(std::string_view name, Flags flags) {
    if (name == "<clinit>") {
      if (context_.is_since(kJava7) && !flags.is_static())
        return context_.fail("Method <clinit> is not static in class file {0}");
      return Flags{Flags::kStatic};
    }
    const bool is_constructor = name == "<init>";
    if (!are_legal_method_flags(flags, is_constructor, flags_, context_.major_version))
      return context_.fail("Method {1} in class {0} has illegal modifiers: 0x{2:X}", name, flags.bits);
    if (is_constructor && flags_.is_interface())
      return context_.fail("Interface cannot have a method named <init>, class file {0}");
    return flags;
  }

  FormatContext& context_;
  Bytes bytes_;
  ByteReader reader_;
  const FormatRules& rules_;
  Flags flags_;
};

}  // namespace

Thrown FormatContext::record(FormatError::Kind kind, std::string_view format, fmt::format_args arguments) {
  error = {kind, fmt::vformat(format, arguments)};
  return {};
}

Result<void> FormatContext::check_field_signature(std::string_view name, std::string_view descriptor) {
  if (!is_field_name(name)) return fail("Illegal field name \"{1}\" in class {0}", name);
  if (!is_field_descriptor(descriptor)) return fail_signature("Field", name, descriptor);
  return {};
}

Result<void> FormatContext::check_method_signature(std::string_view name, std::string_view descriptor) {
  if (!is_method_name(name)) return fail("Illegal method name \"{1}\" in class {0}", name);
  const bool is_legal = is_method_descriptor(descriptor) && (name[0] != '<' || descriptor.ends_with('V')) &&
                        (name != "<clinit>" || descriptor == "()V" || !is_since(kJava7));
  return is_legal ? Result<void>() : fail_signature("Method", name, descriptor);
}

Result<void> FormatContext::check_class_flags(uint16_t bits) {
  if (is_since(kJava9) && Flags{bits}.has(Flags::kModule))
    return fail_as(FormatError::Kind::WrongClass, "{0} is not a class because access_flag ACC_MODULE is set");
  const Flags flags = effective_class_flags(bits, major_version);
  const uint16_t not_for_its_kind = flags.is_interface() ? Flags::kSuper | Flags::kEnum : Flags::kAnnotation;
  const bool is_legal = (flags.is_abstract() ? !flags.is_final() : !flags.is_interface()) &&
                        !(is_since(kJava5) && flags.has(not_for_its_kind));
  return is_legal ? Result<void>() : fail("Illegal class modifiers in class {0}: 0x{1:X}", flags.bits);
}

std::optional<FormatError> check_format(Bytes bytes, const FormatRules& rules) {
  FormatContext context = {.class_name = rules.expected_name.empty() ? "<Unknown>" : rules.expected_name};
  static_cast<void>(ClassChecker(context, bytes, rules).check());
  return context.error;
}

}  // namespace tamp
