// Class files, from their bytes to their method tables.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "runtime/base/free_ranges.h"
#include "runtime/base/system/low_memory.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/format_check.h"
#include "runtime/classfile/names.h"
#include "runtime/classfile/syntax.h"
#include "runtime/classfile/verifier/type_checker.h"
#include "runtime/classlib/boot/boot_class_path.h"
#include "runtime/meta/field.h"
#include "runtime/meta/metadata.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/collecting.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution/resolution.h"
#include "tests/unit/vm_fixture.h"

namespace tamp {
namespace {

using testing::HasSubstr;
using namespace std::string_view_literals;

TEST(SymbolTest, EqualTextIsOneSymbolEvenAfterTheTableHasGrown) {
  const auto name = [](int i) { return "symbol test " + std::to_string(i); };
  EXPECT_FALSE(Symbol::find(name(0)));
  std::vector<Symbol> symbols(tuning::kFirstSymbolSlots);
  for (int i = 0; i < std::ssize(symbols); i++) symbols[i] = Symbol::intern(name(i));
  for (int i = 0; i < std::ssize(symbols); i++) {
    ASSERT_TRUE(Symbol::find(name(i)) == symbols[i]);
    ASSERT_EQ(symbols[i].c_str(), name(i));
  }
}

TEST(SymbolTest, AHeldSymbolIsFreedWithItsLastHolderUnlessItIsInterned) {
  constexpr int kCount = 3000;
  const auto name = [](const char* kind, int i) { return kind + std::to_string(kCount + i); };
  HeldSymbols lasting;
  std::vector<Symbol> kept, interned;
  {
    HeldSymbols passing;
    for (int i = 0; i < kCount; i++) {
      for (const char* kind : {"drop ", "kept ", "good "}) passing.hold(name(kind, i));
      kept.push_back(lasting.hold(name("kept ", i)));
      interned.push_back(Symbol::intern(name("good ", i)));
    }
  }
  const size_t bytes = low_memory_in_use();
  for (int i = 0; i < kCount; i++) lasting.hold(name("next ", i));  // they take the places of the dropped
  EXPECT_EQ(low_memory_in_use(), bytes);
  for (int i = 0; i < kCount; i++) {
    ASSERT_TRUE(lasting.hold(name("kept ", i)) == kept[i] && kept[i] == name("kept ", i));
    ASSERT_TRUE(Symbol::find(name("good ", i)) == interned[i]);
  }
}

TEST(FreeRangesTest, TakesTheBestFitAndMergesNeighbours) {
  FreeRanges ranges;
  ranges.add(100, 30);
  ranges.add(140, 10);
  EXPECT_FALSE(ranges.take(31));
  EXPECT_EQ(ranges.take(8), 140);
  ranges.add(130, 18);
  EXPECT_EQ(ranges.take(50), 100);
  EXPECT_FALSE(ranges.take(1));
}

TEST(SyntaxTest, Descriptors) {
  for (const auto* good : {"I", "[[J", "La/b;", "[La)b;"}) EXPECT_TRUE(is_field_descriptor(good)) << good;
  for (const auto* bad : {"", "V", "[", "II", "L;", "La", "La.b;", "La//b;", "L/a;", "La/;", "L[I;"})
    EXPECT_FALSE(is_field_descriptor(bad)) << bad;
  EXPECT_TRUE(is_field_descriptor(std::string(255, '[') + "I"));
  EXPECT_FALSE(is_field_descriptor(std::string(256, '[') + "I"));

  for (const auto* good : {"()V", "(IJ[La;)[D"}) EXPECT_TRUE(is_method_descriptor(good)) << good;
  for (const auto* bad : {"", "(", "()", "(V)V", "()VV", "()[V", "I)V"})
    EXPECT_FALSE(is_method_descriptor(bad)) << bad;
  EXPECT_EQ(parameter_slots("(IJ[DLa)b;)V"), 5);
  EXPECT_EQ(java_method_signature("f", "(Z[[La/B;)V"), "void f(boolean, a.B[][])");
}

TEST(SyntaxTest, ModifiedUtf8) {
  EXPECT_TRUE(is_modified_utf8("a\xc0\x80\xc3\xa9\xed\xa0\x80", false));
  for (const std::string_view bad :
       {"\0"sv, "\x80"sv, "\xc3"sv, "\xe2\x82"sv, "\xf0\x9f\x98\x80"sv, "\xc1\x81"sv})
    EXPECT_FALSE(is_modified_utf8(bad, false));
  EXPECT_TRUE(is_modified_utf8("\xc1\x81", true));
}

// Takes every class for an interface, so that only faults within the class file count.
class TrustingHierarchy final : public ClassHierarchy {
  Result<bool> is_interface(Symbol /*name*/) override { return true; }
  Result<bool> is_subclass(Symbol /*name*/, Symbol /*super_name*/) override { return true; }
  Result<bool> is_foreign_protected(Symbol /*named_class*/, int /*member_index*/) override { return false; }
  bool is_direct_superinterface(Symbol /*name*/) const override { return true; }
  bool declares_field(int /*member_index*/) const override { return true; }
};

class ClassFileTest : public VmTest {
 protected:
  static std::vector<uint8_t> bytes_of(std::string_view name) {
    const Bytes bytes = classlib::find_boot_class(thread(), Symbol::intern(name)).value().in_image;
    return {bytes.begin(), bytes.end()};
  }

  // The message of the format check or the verifier; empty if both pass.
  static std::string judge(Bytes bytes) {
    if (const std::optional<FormatError> error = check_format(bytes, {})) return error->message;
    std::vector<uint32_t> offsets(ClassFile::constant_count(bytes));
    const ClassFile file(bytes, offsets);
    std::vector<MethodToVerify> methods;
    for (const MemberInfo method : file.methods) {
      if (const std::optional<Bytes> code = method.attributes.find(file.constants, "Code")) {
        methods.push_back({file.constants.text(method.name_index),
                           file.constants.text(method.descriptor_index), method.flags.is_static(),
                           CodeAttribute(*code)});
      }
    }
    const auto name_at = [&](int index) { return Symbol::intern(file.constants.class_text(index)); };
    TrustingHierarchy hierarchy;
    const ClassToVerify type = {file.constants,          file.major_version,        file.own_index,
                                name_at(file.own_index), name_at(file.super_index), hierarchy};
    return check_types(type, methods).value().value_or(Rejection{}).message;
  }
};

TEST_F(ClassFileTest, AcceptsTheClassesOfTheJdk) {
  for (const auto* name :
       {"java/lang/String", "java/util/concurrent/ConcurrentHashMap", "java/util/stream/Collectors",
        "java/math/BigDecimal", "java/lang/constant/ConstantDesc", "jdk/net/UnixDomainPrincipal"})
    EXPECT_EQ(judge(bytes_of(name)), "") << name;
}

TEST_F(ClassFileTest, TheImageHasOnlyTheExactName) {
  for (const auto* name :
       {"java/lang/string", "java/lang/String.class", "java/util/String", "String", "java/lang/"})
    EXPECT_TRUE(bytes_of(name).empty()) << name;
}

TEST_F(ClassFileTest, EveryTruncationIsReported) {
  std::vector<uint8_t> bytes = bytes_of("java/util/Optional");
  for (size_t size = 0; size < bytes.size(); size++)
    ASSERT_EQ(judge({bytes.data(), size}), "Truncated class file") << size;
  bytes.push_back(0);
  EXPECT_EQ(judge(bytes), "Extra bytes at the end of class file java/util/Optional");
}

TEST_F(ClassFileTest, DamageIsCaughtOrHarmless) {
  std::vector<uint8_t> bytes = bytes_of("java/util/StringJoiner");
  size_t rejected = 0;
  for (uint8_t& byte : bytes) {
    byte ^= 0x81;
    rejected += judge(bytes).empty() ? 0 : 1;
    byte ^= 0x81;
  }
  // What is left is line numbers, limits that have grown, and the values of constants.
  EXPECT_GT(rejected, bytes.size() * 8 / 10);
}

TEST_F(ClassFileTest, ANewerVersionSaysWhichOnesRun) {
  std::vector<uint8_t> bytes = bytes_of("java/util/Optional");
  bytes[7] = 65;
  EXPECT_THAT(judge(bytes), HasSubstr("(class file version 65.0)"));
  EXPECT_THAT(judge(bytes), HasSubstr("versions up to 61.0"));
}

class ClassTest : public VmTest {
 protected:
  static Class& nested(const std::string& name) { return load("Layouts$" + name); }
  static Method& method_of(const std::string& holder, std::string_view name) {
    return method("Layouts$" + holder, name);
  }
  static Field& field(const std::string& holder, std::string_view name) {
    return *nested(holder).find_field(Symbol::intern(name));
  }
  static Class& array_of(Class& component) { return *array_class_of(thread(), component).value(); }
};

TEST_F(ClassTest, FieldsFillTheGapsThatSuperclassesLeave) {
  EXPECT_EQ(field("Small", "flag").offset, 8U);
  EXPECT_EQ(field("Filler", "last").offset, 9U);
  EXPECT_EQ(field("Mixed", "half").offset, 10U);
  EXPECT_EQ(field("Mixed", "word").offset, 12U);
  EXPECT_EQ(field("Mixed", "wide").offset, 16U);
  EXPECT_EQ(nested("Filler").instance_size, 24U);
  EXPECT_TRUE(nested("Filler").reference_offsets.empty());
  EXPECT_FALSE(nested("Holder").reference_offsets.empty());
}

TEST_F(ClassTest, StaticsLieBehindTheMirrorsOwnFields) {
  const Class& mixed = nested("Mixed");
  for (const auto* name : {"shared", "tiny"}) {
    EXPECT_GE(field("Mixed", name).offset, mixed.mirror->type().instance_size);
    EXPECT_LE(field("Mixed", name).offset + size_of(field("Mixed", name).type), mixed.mirror_size);
  }
}

TEST_F(ClassTest, Traits) {
  EXPECT_TRUE(nested("Finalizing").has_finalizer);
  EXPECT_TRUE(nested("Finalizing").find_method(Symbol::intern("<init>"))->is_finalizing);
  EXPECT_TRUE(nested("Quiet").allocates_plainly);
  EXPECT_EQ(load("java/util/WeakHashMap$Entry").reference_kind, ReferenceKind::Weak);
  EXPECT_TRUE(field("Point", "x").is_trusted_final);
  EXPECT_TRUE(field("Point", "ORIGIN").is_trusted_final);
  EXPECT_FALSE(load("java/lang/System").find_field(Symbol::intern("out"))->is_trusted_final);
  EXPECT_TRUE(load("java/lang/String").find_field(Symbol::intern("value"))->is_stable);
  EXPECT_TRUE(method("java/lang/Class", "getClassLoader").is_caller_sensitive);
}

TEST_F(ClassTest, TablesSelectOverridesAndDefaults) {
  const auto selected = [](Method& resolved, const Class& receiver) {
    return selected_method(virtual_call_to(resolved), receiver);
  };
  const Class& derived = nested("Derived");
  EXPECT_EQ(selected(method_of("Base", "open"), derived), &method_of("Derived", "open"));
  EXPECT_EQ(selected(method_of("Port", "open"), derived), &method_of("Derived", "open"));
  EXPECT_EQ(selected(method_of("Port", "kept"), derived), &method_of("Port", "kept"));
  EXPECT_EQ(selected(method_of("Port", "replaced"), derived), &method_of("Derived", "replaced"));
  EXPECT_EQ(selected(method_of("Port", "replaced"), nested("Base")), &method_of("Port", "replaced"));
  EXPECT_EQ(selected(method_of("Other", "other"), nested("Base")), nullptr);
  EXPECT_EQ(virtual_call_to(method_of("Base", "fixed")).dispatch, Dispatch::Direct);

  EXPECT_TRUE(method_of("Base", "open").no_override.has_failed);
  EXPECT_TRUE(method_of("Port", "replaced").no_override.has_failed);
  EXPECT_FALSE(method_of("Base", "alone").no_override.has_failed);
  EXPECT_FALSE(method_of("Port", "kept").no_override.has_failed);
}

TEST_F(ClassFileTest, AFailedDefinitionKeepsNoMetadata) {
  const std::vector<uint8_t> whole = bytes_of("java/lang/String");
  const auto fail = [&] {
    for (const auto& [length, complaint] :
         {std::pair(whole.size(), "duplicate"), {whole.size() - 1, "Truncated"}}) {
      EXPECT_FALSE(define_class(thread(), boot_loader(), {.bytes = Bytes(whole).first(length)}).ok());
      EXPECT_THAT(take_exception(), HasSubstr(complaint));
    }
  };
  fail();
  const size_t before = MetadataArena::bytes_in_use();
  for (int i = 0; i < 100; i++) fail();
  EXPECT_LT(MetadataArena::bytes_in_use(), before + 10 * whole.size());
}

TEST_F(ClassFileTest, TheIdsOfUnloadedInterfacesAreReused) {
  const std::vector<uint8_t> bytes = bytes_of("java/lang/Runnable");
  const ClassDefinition hidden = {.bytes = bytes, .is_hidden = true, .is_tied_to_loader = false};
  Class& kept = *define_class(thread(), boot_loader(), hidden).value();
  constexpr uint32_t kRounds = 5, kEachRound = 200;
  for (uint32_t round = 0; round < kRounds; round++) {
    for (uint32_t i = 0; i < kEachRound; i++) {
      const uint32_t id = define_class(thread(), boot_loader(), hidden).value()->interface_id;
      ASSERT_NE(id, kept.interface_id);
      ASSERT_LT(id, kept.interface_id + 2 * kEachRound);
    }
    collect_garbage(thread());
  }
}

TEST_F(ClassTest, SubtypesWithinAndBeyondTheDisplay) {
  constexpr int kDepth = 13;
  for (int sub = 1; sub <= kDepth; sub++) {
    for (int super = 1; super <= kDepth; super++) {
      Class* types[] = {&nested("D" + std::to_string(sub)), &nested("D" + std::to_string(super))};
      for (int dimensions = 0; dimensions < 3; dimensions++) {
        ASSERT_EQ(types[0]->is_subtype_of(*types[1]), sub >= super)
            << types[0]->java_name() << types[1]->java_name();
        for (Class*& type : types) type = &array_of(*type);
      }
    }
  }
}

TEST_F(ClassTest, SubtypesOfArraysAndInterfaces) {
  Class& objects = array_of(load("java/lang/Object"));
  Class& ints = primitive_array_class(Type::Int);
  EXPECT_FALSE(ints.is_subtype_of(objects));
  EXPECT_TRUE(array_of(ints).is_subtype_of(objects));
  EXPECT_TRUE(array_of(ints).is_subtype_of(array_of(load("java/lang/Cloneable"))));
  EXPECT_TRUE(array_of(nested("Port")).is_subtype_of(objects));
  EXPECT_TRUE(array_of(nested("Derived")).is_subtype_of(array_of(nested("Port"))));
  EXPECT_FALSE(array_of(nested("Base")).is_subtype_of(array_of(nested("Other"))));
  EXPECT_FALSE(primitive_class(Type::Int).is_subtype_of(load("java/lang/Object")));
}

}  // namespace
}  // namespace tamp
