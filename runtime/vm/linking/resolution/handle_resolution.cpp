#include "runtime/vm/linking/resolution/handle_resolution.h"

#include "runtime/meta/class.h"
#include "runtime/meta/field.h"
#include "runtime/meta/lookup.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/linking.h"

namespace tamp {
namespace {

Result<void> link_named_class(Thread& thread, MemberReference& reference) {
  if (reference.named_class->is_array()) reference.named_class = library_layout.object_class;
  return link_class(thread, *reference.named_class);
}

Op instruction_for(HandleKind kind) {
  switch (kind) {
    case HandleKind::InvokeStatic: return Op::invokestatic;
    case HandleKind::InvokeVirtual: return Op::invokevirtual;
    case HandleKind::InvokeInterface: return Op::invokeinterface;
    default: return Op::invokespecial;
  }
}

}  // namespace

Result<Field*> resolve_handle_field(Thread& thread, MemberReference reference) {
  TRY(link_named_class(thread, reference));
  reference.checks_access = false;
  const Field* found = lookup_field(*reference.named_class, reference.name, reference.descriptor);
  return resolve_field(thread, reference, found && found->flags.is_static() ? Op::getstatic : Op::getfield);
}

Result<CallTarget> resolve_handle_call(Thread& thread, MemberReference reference, HandleKind kind) {
  TRY(link_named_class(thread, reference));
  return resolve_call(thread, reference, instruction_for(kind));
}

}  // namespace tamp
