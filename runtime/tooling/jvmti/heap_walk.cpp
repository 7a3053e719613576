#include "runtime/tooling/jvmti/heap_walk.h"

#include <unordered_set>

#include "runtime/classlib/threads/java_threads.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/object_shape.h"
#include "runtime/tooling/heap_roots.h"
#include "runtime/tooling/jvmti/tool_state.h"

namespace tamp::jvmti {
namespace {

using Report = std::function<void(const HeapReference&)>;

const Class* class_if_mirror(Object& object) {
  return object.type().shape == Shape::Mirror ? class_behind(object) : nullptr;
}

// The fields of all interfaces come first, and then those of each class from Object down.
template <typename Visit>
void number_fields(const Class& type, Visit visit) {
  jint next = 0;
  for (const Class* interface : type.all_interfaces) next += static_cast<jint>(interface->fields.size());
  std::vector<const Class*> ancestors;
  for (const Class* ancestor = &type; ancestor != nullptr; ancestor = ancestor->super)
    ancestors.push_back(ancestor);
  for (; !ancestors.empty(); ancestors.pop_back()) {
    for (const Field& field : ancestors.back()->fields)
      if (!field.is_injected) visit(field, next++);
  }
}

void report_references_of(Object& from, const Report& report) {
  const auto refer = [&](jvmtiHeapReferenceKind kind, Object* to, jint index = 0) {
    if (to != nullptr) report({kind, &from, *to, {.field = {index}}});
  };
  refer(JVMTI_HEAP_REFERENCE_CLASS, from.type().mirror);
  if (from.type().shape == Shape::ReferenceArray) {
    for (jint index = 0; Object * element : references_in(from.as_array()))
      refer(JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, element, index++);
  }
  for_each_numbered_field(from, [&](const Field& field, jint index) {
    if (field.type != Type::Reference) return;
    refer(field.flags.is_static() ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD,
          HeapRef(from, field.offset), index);
  });
  const Class* type = class_if_mirror(from);
  if (type == nullptr) return;
  if (type->super != nullptr && type->super->super != nullptr)
    refer(JVMTI_HEAP_REFERENCE_SUPERCLASS, type->super->mirror);
  for (const Class* interface : type->interfaces) refer(JVMTI_HEAP_REFERENCE_INTERFACE, interface->mirror);
  refer(JVMTI_HEAP_REFERENCE_CLASS_LOADER, type->loader->object);
  refer(JVMTI_HEAP_REFERENCE_SIGNERS, type->signers);
  refer(JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN, type->protection_domain);
  // An owner does not record which of its classes has resolved a constant.
  if (type->owner->can_unload() && type == type->owner->last_defined)
    for (Object* kept : type->owner->kept_objects) refer(JVMTI_HEAP_REFERENCE_CONSTANT_POOL, kept);
}

HeapReference describe(const HeapRoot& root) {
  constexpr jvmtiHeapReferenceKind kKinds[] = {
      JVMTI_HEAP_REFERENCE_THREAD,  JVMTI_HEAP_REFERENCE_STACK_LOCAL,  JVMTI_HEAP_REFERENCE_JNI_LOCAL,
      JVMTI_HEAP_REFERENCE_MONITOR, JVMTI_HEAP_REFERENCE_SYSTEM_CLASS, JVMTI_HEAP_REFERENCE_JNI_GLOBAL,
      JVMTI_HEAP_REFERENCE_OTHER};
  HeapReference reference = {kKinds[static_cast<int>(root.kind)], nullptr, root.object};
  if (root.kind != HeapRoot::Kind::Local && root.kind != HeapRoot::Kind::JniLocal) return reference;
  // What JVMTI says of a JNI local is the start of this.
  reference.thread = java_thread_of(*root.thread);
  reference.info.stack_local = {
      .thread_id = thread_id(*reference.thread), .depth = root.depth, .slot = root.slot};
  if (root.frame != nullptr) {
    reference.info.stack_local.method = id_of(*root.frame->method);
    reference.info.stack_local.location = root.frame->bci;
  }
  return reference;
}

}  // namespace

void for_each_numbered_field(Object& object, const std::function<void(const Field&, jint)>& visit) {
  const Class* described = class_if_mirror(object);
  number_fields(described != nullptr ? *described : object.type(), [&](const Field& field, jint index) {
    if (field.flags.is_static() ? field.holder == described : described == nullptr) visit(field, index);
  });
}

void follow_references(Object* first, const std::function<Course(const HeapReference&)>& report,
                       const std::function<bool(Object&)>& arrive) {
  std::unordered_set<Object*> reached;
  std::vector<Object*> waiting;
  bool is_aborted = false;
  const Report step = [&](const HeapReference& reference) {
    const Course course = is_aborted ? Course::Abort : report(reference);
    is_aborted = course == Course::Abort;
    if (course == Course::Follow && reached.insert(&reference.to).second) waiting.push_back(&reference.to);
  };
  if (first != nullptr)
    waiting.push_back(*reached.insert(first).first);
  else
    for_each_heap_root([&](const HeapRoot& root) { step(describe(root)); });
  while (!waiting.empty() && !is_aborted) {
    Object& object = *waiting.back();
    waiting.pop_back();
    is_aborted = !arrive(object);
    report_references_of(object, step);
  }
}

}  // namespace tamp::jvmti
