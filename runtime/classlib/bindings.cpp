// The table of all bindings, from which each class of the boot loader takes its own when it is defined.
#include <fmt/core.h>

#include <vector>

#include "runtime/base/check.h"
#include "runtime/base/log.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/fingerprints.h"
#include "runtime/classlib/tool_hooks.h"
#include "runtime/meta/method_selection.h"

// One line for each file that defines a list.
// clang-format off
#define TAMP_BINDINGS(X) \
  X(kAccessControlBindings) \
  X(kAesShortcuts) \
  X(kArrayBindings) \
  X(kArrayCopyBindings) \
  X(kArrayShortcuts) \
  X(kAssertionBindings) \
  X(kBase64Shortcuts) \
  X(kBigIntegerShortcuts) \
  X(kCallSiteBindings) \
  X(kCallerBindings) \
  X(kChaChaShortcuts) \
  X(kChecksumShortcuts) \
  X(kClassBindings) \
  X(kClassLoaderBindings) \
  X(kClassNestingBindings) \
  X(kConstantPoolBindings) \
  X(kDigestShortcuts) \
  X(kDowncallBindings) \
  X(kFeatureBindings) \
  X(kFlagBindings) \
  X(kIntrinsicBindings) \
  X(kInvocationBindings) \
  X(kMathShortcuts) \
  X(kMemberBindings) \
  X(kMemberNameBindings) \
  X(kMemoryBeanBindings) \
  X(kMemoryNotificationBindings) \
  X(kModuleBindings) \
  X(kNumberBindings) \
  X(kObjectBindings) \
  X(kPerfBindings) \
  X(kPolyShortcuts) \
  X(kPropertyBindings) \
  X(kReferenceBindings) \
  X(kRuntimeBeanBindings) \
  X(kRuntimeBindings) \
  X(kScopedMemoryBindings) \
  X(kScopedValueBindings) \
  X(kSignalBindings) \
  X(kSortShortcuts) \
  X(kStackTraceBindings) \
  X(kStackWalkerBindings) \
  X(kStringShortcuts) \
  X(kSystemBindings) \
  X(kThreadBeanBindings) \
  X(kThreadBindings) \
  X(kThreadReportBindings) \
  X(kUnsafeBindings) \
  X(kUpcallBindings) \
  X(kVectorSupportBindings) \
  X(kVirtualThreadBindings) \
  /* end */
// clang-format on

namespace tamp {

#define X(list) extern const Bindings list;
TAMP_BINDINGS(X)
#undef X

namespace {

constexpr const Bindings* kAllBindings[] = {
#define X(list) &list,
    TAMP_BINDINGS(X)
#undef X
        & tool_hooks.bindings,
};

bool is_wanted(Purpose purpose) {
  return purpose == Purpose::Required || options.jit.allows(Optimization::Intrinsics);
}

void attach(Class& type, const Binding& bound, Purpose purpose) {
  Method* method = bound.find_in(type);
  if (!method && bound.native && purpose == Purpose::Required) {
    fatal(fmt::format("this JDK {} has no method {}.{}{}, which tamp expects", java_version, type.java_name(),
                      bound.name, bound.descriptor));
  }
  if (!method) return;
  if (bound.native && !bound.shortcut && method->has_code()) method->give_up_bytecode();
  if (bound.native && method->flags.is_native()) method->native = bound.native;
  if (bound.annotate) return bound.annotate(*method);
  if (is_traced(*method)) return;
  if (!is_meaning_known(*method)) {
    if (options.jit.verbose)
      jit_log.write(fmt::format("[jit] no shortcut for {}: its body {:#010x} is not a reviewed one\n",
                                method->qualified_name(), fingerprint(*method)));
    return;
  }
  if (bound.shortcut) method->shortcut = bound.shortcut;
  if (bound.intrinsic != Intrinsic::None) method->intrinsic = bound.intrinsic;
}

}  // namespace

Method* Binding::find_in(const Class& type) const {
  return descriptor == kAnyDescriptor ? type.find_method(Symbol::intern(name))
                                      : type.find_method(Symbol::intern(name), Symbol::intern(descriptor));
}

std::span<const Bindings> binding_sections() {
  static const auto& sections = *[] {
    auto* found = new std::vector<Bindings>;
    for (const Bindings* list : kAllBindings) {
      for (const Binding& entry : *list) {
        if (entry.is_heading()) found->emplace_back(&entry, 0);
        found->back() = Bindings(found->back().data(), &entry + 1);
      }
    }
    std::erase_if(*found, [](Bindings section) { return !section.front().suits_java(); });
    return found;
  }();
  return sections;
}

void attach_bindings(Class& type) {
  const std::string_view name = type.name.text();
  for (const Bindings section : binding_sections()) {
    if (section.front().name != name || !is_wanted(section.front().purpose)) continue;
    for (const Binding& bound : section.subspan(1)) {
      if (bound.suits_java()) attach(type, bound, section.front().purpose);
    }
  }
}

}  // namespace tamp
