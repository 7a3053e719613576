// The build checks a binding's descriptor against its C++ function; this checks it against the JDK.
#include "runtime/classlib/binding.h"
#include "runtime/classlib/fingerprints.h"
#include "runtime/vm/linking/loading.h"
#include "tests/unit/vm_fixture.h"

namespace tamp {
namespace {

TEST_F(VmTest, EveryBindingFitsAMethodOfTheJdk) {
  for (const Bindings section : binding_sections()) {
    const std::string_view class_name = section.front().name;
    const Result<Class*> type = load_class(thread(), boot_loader(), Symbol::intern(class_name));
    ASSERT_TRUE(type.ok()) << take_exception();
    for (const Binding& bound : section.subspan(1)) {
      if (!bound.suits_java()) continue;
      SCOPED_TRACE(testing::Message() << class_name << "." << bound.name << bound.descriptor);
      const Method* method = bound.find_in(*type.value());
      EXPECT_NE(method, nullptr);
      if (method && bound.argument_slots > 0) {  // a function that reads none fits anywhere
        EXPECT_EQ(method->argument_slots, bound.argument_slots);
      }
    }
  }
}

// An update of the JDK may change a few, which then run as Java. This prints their lines for
// reviewed_bodies.h.
TEST_F(VmTest, NearlyAllBodiesWithShortcutsAreReviewed) {
  int known = 0, unknown = 0;
  for (const Bindings section : binding_sections()) {
    const Class* type = load_class(thread(), boot_loader(), Symbol::intern(section.front().name)).value();
    for (const Binding& bound : section.subspan(1)) {
      const Method* method = bound.find_in(*type);
      if (!bound.suits_java() || method == nullptr || !method->has_code() || bound.annotate) continue;
      (is_meaning_known(*method) ? known : unknown)++;
      if (!is_meaning_known(*method))
        std::printf("    0x%08x,  // %s\n", fingerprint(*method), method->qualified_name().c_str());
    }
  }
  EXPECT_LT(unknown * 10, known);
}

}  // namespace
}  // namespace tamp
