// Threads may verify a class at the same time, since that changes nothing but what is loaded.
#include "runtime/vm/linking/linking.h"

#include "runtime/classfile/names.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/method.h"
#include "runtime/vm/execution/finalization.h"
#include "runtime/vm/execution/tiers.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/method_tables.h"
#include "runtime/vm/linking/resolution/loader_constraints.h"
#include "runtime/vm/linking/verification.h"
#include "runtime/vm/tool_events.h"

namespace tamp {
namespace {

constinit SpinLock tables_lock;

Result<void> constrain_override(Thread& thread, const Class& type, const ForeignOverride& pair) {
  const Class& below = *pair.selected->holder;
  const Class& above = *pair.overridden->holder;
  const std::string_view disputed =
      constrain_loaders(*below.loader, *above.loader, pair.selected->descriptor.text());
  if (disputed.empty()) return {};
  if (above.is_interface()) {
    return raise(
        thread, JavaError::Linkage,
        "loader constraint violation in interface itable initialization for class {}: when selecting method "
        "'{}' the class loader {} for super interface {}, and the class loader {} of the selected method's "
        "{}, {} have different Class objects for the type {} used in the signature ({}; {})",
        type.java_name(), pair.overridden->java_signature(), above.loader->description.text(),
        above.java_name(), below.loader->description.text(), below.kind_name(), below.java_name(),
        with_dots(disputed), describe_origin_and_parent(above), describe_origin_and_parent(below));
  }
  return raise(thread, JavaError::Linkage,
               "loader constraint violation for class {}: when selecting overriding method '{}' the class "
               "loader {} of the selected method's type {}, and the class loader {} for its super type {} "
               "have different Class objects for the type {} used in the signature ({}; {})",
               type.java_name(), pair.selected->java_signature(), below.loader->description.text(),
               below.java_name(), above.loader->description.text(), above.java_name(), with_dots(disputed),
               describe_origin_and_parent(below), describe_origin_and_parent(above));
}

Result<void> prepare_dispatch(Thread& thread, Class& type) {
  TableEffects effects;
  {
    const SpinLock::Guard guard(tables_lock);
    effects = build_method_table(type);
  }
  if (effects.must_wake_guards) tiers.compiler->wake_guards();
  for (const ForeignOverride& pair : effects.foreign_overrides) TRY(constrain_override(thread, type, pair));
  return {};
}

void finish_linking(Thread& thread, Class& type) {
  {
    const SpinLock::Guard guard(tables_lock);
    if (type.is_linked()) return;
    type.announcing_thread = &thread;
    type.state = ClassState::Linked;
  }
  if (ToolEvents* tools = tool_events) tools->class_linked(thread, type);
  type.announcing_thread = nullptr;
}

}  // namespace

Result<void> link_class(Thread& thread, Class& type) {
  if (type.is_linked()) return {};
  if (thread.should_poll()) TRY(thread.poll());  // a hierarchy may be deeper than the stack
  if (type.super) TRY(link_class(thread, *type.super));
  for (Class* interface : type.interfaces) TRY(link_class(thread, *interface));

  if (type.needs_verifying) TRY(verify_class(thread, type));
  if (!type.is_interface()) TRY(prepare_dispatch(thread, type));
  if (type.has_finalizer) prepare_finalizing_constructors(type);
  finish_linking(thread, type);
  return {};
}

}  // namespace tamp
