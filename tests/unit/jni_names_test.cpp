#include "runtime/jni/native_methods.h"
#include "tests/unit/vm_fixture.h"

namespace tamp {
namespace {

using JniNames = VmTest;

TEST_F(JniNames, HaveAShortAndALongForm) {
  const auto names = jni_symbol_names(method("jni_names/NativeNames", "plain"));
  EXPECT_EQ(names[0], "Java_jni_1names_NativeNames_plain");
  EXPECT_EQ(names[1], "Java_jni_1names_NativeNames_plain__");
}

TEST_F(JniNames, SpellParameterTypes) {
  EXPECT_EQ(jni_symbol_names(method("jni_names/NativeNames", "with_types"))[1],
            "Java_jni_1names_NativeNames_with_1types___3_3ILjava_lang_String_2J");
}

TEST_F(JniNames, EscapeWhatCCannotSpell) {
  EXPECT_EQ(jni_symbol_names(method("jni_names/NativeNames$Inner", "größe"))[0],
            "Java_jni_1names_NativeNames_00024Inner_gr_000f6_000dfe");
}

TEST_F(JniNames, DoNotExistWhereTheyWouldBeAmbiguous) {
  const Method ambiguous = {.holder = &load("jni_names/NativeNames"),
                            .name = Symbol::intern("1st"),
                            .descriptor = Symbol::intern("()V")};
  EXPECT_EQ(jni_symbol_names(ambiguous)[0], "");
}

}  // namespace
}  // namespace tamp
