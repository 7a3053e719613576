// JVMTI's functions for objects, their tags, and walks over the heap.

#include <algorithm>

#include "runtime/heap/heap.h"
#include "runtime/meta/object_shape.h"
#include "runtime/tooling/jvmti/functions.h"
#include "runtime/tooling/jvmti/heap_walk.h"
#include "runtime/vm/execution/collecting.h"
#include "runtime/vm/execution/strings.h"

namespace tamp::jvmti {
namespace {

Status get_size(Call /*call*/, Object& object, jlong& bytes) {
  bytes = static_cast<jlong>(object_bytes(object));
  return kOk;
}

Status get_hash(Call /*call*/, Object& object, jint& hash) {
  hash = object.identity_hash();
  return kOk;
}

Status collect(Call call) {
  collect_garbage(call.thread);
  return kOk;
}

// --- Tags ---

Status get_tag(Call call, Object& object, jlong& tag) {
  tag = call.env.tags.get(object);
  return kOk;
}

Status set_tag(Call call, Object& object, jlong tag) {
  call.env.tags.set(object, tag);
  return kOk;
}

Status get_tagged(Call call, jint tag_count, const jlong& first, jint& count, jobject** objects,
                  jlong** tags) {
  const std::span wanted(&first, std::max(tag_count, 0));
  if (tag_count < 0 || std::ranges::count(wanted, 0) != 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  auto found = call.env.tags.all();
  std::erase_if(found, [&](const auto& entry) { return std::ranges::count(wanted, entry.second) == 0; });
  count = static_cast<jint>(found.size());
  if (objects != nullptr)
    TRY_STATUS(give_list(count, *objects, found, [&](const auto& entry) { return call.local(entry.first); }));
  return tags != nullptr ? give_list(count, *tags, found, [](const auto& entry) { return entry.second; })
                         : kOk;
}

// What a callback is told about an object. It may change the tag.
struct Subject {
  Subject(Tags& tags, Object& object)
      : object(object),
        class_tag(tags.get(*object.type().mirror)),
        tag(tags.get(object)),
        tags_(tags),
        earlier_tag_(tag) {}
  ~Subject() {
    if (tag != earlier_tag_) tags_.set(object, tag);
  }

  jlong size() const { return static_cast<jlong>(object_bytes(object)); }
  jint length() const { return object.type().is_array() ? object.as_array().length : -1; }

  Object& object;
  const jlong class_tag;
  jlong tag;

 private:
  Tags& tags_;
  const jlong earlier_tag_;
};

// --- Walks ---

// What FollowReferences and IterateThroughHeap share.
struct Walk {
  Tags& tags;
  jint filter;
  const Class* only_class;
  const jvmtiHeapCallbacks& callbacks;
  void* data;

  bool shows(const Subject& subject) const {
    const jint traits =
        (subject.tag != 0 ? JVMTI_HEAP_FILTER_TAGGED : JVMTI_HEAP_FILTER_UNTAGGED) |
        (subject.class_tag != 0 ? JVMTI_HEAP_FILTER_CLASS_TAGGED : JVMTI_HEAP_FILTER_CLASS_UNTAGGED);
    return (filter & traits) == 0 && (only_class == nullptr || only_class == &subject.object.type());
  }

  // Says whether to go on.
  bool report_primitives(Subject& subject) const {
    Object& object = subject.object;
    jint answers = 0;
    if (callbacks.primitive_field_callback != nullptr) {
      for_each_numbered_field(object, [&](const Field& field, jint index) {
        if (field.type == Type::Reference || (answers & JVMTI_VISIT_ABORT) != 0) return;
        const jvmtiHeapReferenceInfo info = {.field = {index}};
        answers |= callbacks.primitive_field_callback(
            field.flags.is_static() ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD, &info,
            subject.class_tag, &subject.tag,
            std::bit_cast<jvalue>(Slot::load(field.type, object, field.offset)),
            static_cast<jvmtiPrimitiveType>(field.type), data);
      });
    }
    if (callbacks.array_primitive_value_callback != nullptr && object.type().shape == Shape::PrimitiveArray) {
      answers |= callbacks.array_primitive_value_callback(
          subject.class_tag, subject.size(), &subject.tag, subject.length(),
          static_cast<jvmtiPrimitiveType>(object.type().element_type), object.as_array().data<char>(), data);
    }
    if (callbacks.string_primitive_value_callback != nullptr &&
        &object.type() == library_layout.string_class) {
      const StringChars chars(object);
      std::vector<jchar> wide(chars.length());
      for (jint i = 0; i < chars.length(); i++) wide[i] = chars[i];
      answers |= callbacks.string_primitive_value_callback(subject.class_tag, subject.size(), &subject.tag,
                                                           wide.data(), chars.length(), data);
    }
    return (answers & JVMTI_VISIT_ABORT) == 0;
  }

  Course report(const HeapReference& reference) const {
    Subject to(tags, reference.to);
    if (callbacks.heap_reference_callback == nullptr || !shows(to)) return Course::Follow;
    std::optional<Subject> other;
    Subject* from = reference.from == nullptr         ? nullptr
                    : reference.from == &reference.to ? &to
                                                      : &other.emplace(tags, *reference.from);
    jvmtiHeapReferenceInfo info = reference.info;
    if (reference.thread != nullptr) info.stack_local.thread_tag = tags.get(*reference.thread);
    const jint answer =
        callbacks.heap_reference_callback(reference.kind, has_info(reference.kind) ? &info : nullptr,
                                          to.class_tag, from != nullptr ? from->class_tag : 0, to.size(),
                                          &to.tag, from != nullptr ? &from->tag : nullptr, to.length(), data);
    return (answer & JVMTI_VISIT_ABORT) != 0     ? Course::Abort
           : (answer & JVMTI_VISIT_OBJECTS) != 0 ? Course::Follow
                                                 : Course::Ignore;
  }

  static bool has_info(jvmtiHeapReferenceKind kind) {
    return kind == JVMTI_HEAP_REFERENCE_FIELD || kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD ||
           kind == JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT || kind == JVMTI_HEAP_REFERENCE_CONSTANT_POOL ||
           kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL || kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL;
  }
};

// A walk begins with a collection, which must not take from the agent what it has tagged.
RootVector<Object*> tagged_objects(Environment& env) {
  RootVector<Object*> objects;
  for (const auto& [object, tag] : env.tags.all()) objects.push_back(object);
  return objects;
}

// `visit` says whether to go on.
template <typename Visit>
Status visit_objects(Call call, Visit visit) {
  const Safepoint safepoint(call.thread);
  const RootVector<Object*> kept = tagged_objects(call.env);
  bool goes_on = true;
  heap::for_each_object([&](Object& object) {
    Subject subject(call.env.tags, object);
    goes_on = goes_on && visit(subject);
  });
  return kOk;
}

template <typename Report, typename Arrive>
Status visit_references(Call call, Object* first, Report report, Arrive arrive) {
  const Safepoint safepoint(call.thread);
  heap::collect(heap::Cause::Explicit);
  follow_references(first, report, arrive);
  return kOk;
}

Status iterate_through_heap(Call call, jint filter, jclass type, const jvmtiHeapCallbacks& callbacks,
                            const void* data) {
  if (type != nullptr && as_class(type) == nullptr) return JVMTI_ERROR_INVALID_CLASS;
  const Walk walk = {call.env.tags, filter, as_class(type), callbacks, const_cast<void*>(data)};
  return visit_objects(call, [&](Subject& subject) {
    if (!walk.shows(subject)) return true;
    const auto callback = callbacks.heap_iteration_callback;
    const jint answer = callback != nullptr ? callback(subject.class_tag, subject.size(), &subject.tag,
                                                       subject.length(), walk.data)
                                            : 0;
    return (answer & JVMTI_VISIT_ABORT) == 0 && walk.report_primitives(subject);
  });
}

Status follow(Call call, jint filter, jclass type, Object* first, const jvmtiHeapCallbacks& callbacks,
              const void* data) {
  if (type != nullptr && as_class(type) == nullptr) return JVMTI_ERROR_INVALID_CLASS;
  const Walk walk = {call.env.tags, filter, as_class(type), callbacks, const_cast<void*>(data)};
  return visit_references(
      call, first, [&](const HeapReference& reference) { return walk.report(reference); },
      [&](Object& object) {
        Subject subject(walk.tags, object);
        return !walk.shows(subject) || walk.report_primitives(subject);
      });
}

// --- The walks of JVMTI 1.0 ---

Status iterate_over_instances(Call call, Class& type, jvmtiHeapObjectFilter filter,
                              jvmtiHeapObjectCallback callback, const void* data) {
  if (callback == nullptr) return JVMTI_ERROR_NULL_POINTER;
  return visit_objects(call, [&](Subject& subject) {
    const bool is_shown =
        subject.object.type().is_subtype_of(type) &&
        (filter & (subject.tag != 0 ? JVMTI_HEAP_OBJECT_TAGGED : JVMTI_HEAP_OBJECT_UNTAGGED)) != 0;
    return !is_shown || callback(subject.class_tag, subject.size(), &subject.tag, const_cast<void*>(data)) !=
                            JVMTI_ITERATION_ABORT;
  });
}

Status iterate_over_heap(Call call, jvmtiHeapObjectFilter filter, jvmtiHeapObjectCallback callback,
                         const void* data) {
  return iterate_over_instances(call, *library_layout.object_class, filter, callback, data);
}

struct OldWalk {
  Tags& tags;
  jvmtiHeapRootCallback on_root;
  jvmtiStackReferenceCallback on_local;
  jvmtiObjectReferenceCallback on_reference;
  void* data;

  Course operator()(const HeapReference& reference) const {
    constexpr Course kCourses[] = {Course::Abort, Course::Follow, Course::Ignore};
    return kCourses[std::min<unsigned>(ask(reference), JVMTI_ITERATION_IGNORE)];
  }

  jvmtiIterationControl ask(const HeapReference& reference) const {
    Subject to(tags, reference.to);
    if (reference.from != nullptr) {
      if (on_reference == nullptr) return JVMTI_ITERATION_IGNORE;
      const auto kind = reference.kind == JVMTI_HEAP_REFERENCE_SUPERCLASS
                            ? JVMTI_REFERENCE_CLASS
                            : static_cast<jvmtiObjectReferenceKind>(reference.kind);
      return on_reference(kind, to.class_tag, to.size(), &to.tag, tags.get(*reference.from),
                          Walk::has_info(reference.kind) ? reference.info.field.index : -1, data);
    }
    const auto kind = static_cast<jvmtiHeapRootKind>(reference.kind - JVMTI_HEAP_REFERENCE_JNI_GLOBAL +
                                                     JVMTI_HEAP_ROOT_JNI_GLOBAL);
    const jvmtiHeapReferenceInfoStackLocal& local = reference.info.stack_local;
    if (reference.thread == nullptr)
      return on_root != nullptr ? on_root(kind, to.class_tag, to.size(), &to.tag, data)
                                : JVMTI_ITERATION_CONTINUE;
    if (on_local == nullptr) return JVMTI_ITERATION_CONTINUE;
    return on_local(kind, to.class_tag, to.size(), &to.tag, tags.get(*reference.thread), local.depth,
                    local.method, local.slot, data);
  }
};

bool go_on(Object& /*object*/) { return true; }

Status iterate_over_reachable(Call call, jvmtiHeapRootCallback on_root, jvmtiStackReferenceCallback on_local,
                              jvmtiObjectReferenceCallback on_reference, const void* data) {
  return visit_references(
      call, nullptr, OldWalk{call.env.tags, on_root, on_local, on_reference, const_cast<void*>(data)}, go_on);
}

Status iterate_from(Call call, Object& first, jvmtiObjectReferenceCallback on_reference, const void* data) {
  if (on_reference == nullptr) return JVMTI_ERROR_NULL_POINTER;
  return visit_references(
      call, &first, OldWalk{call.env.tags, nullptr, nullptr, on_reference, const_cast<void*>(data)}, go_on);
}

}  // namespace

void add_heap_functions(FunctionTable& table) {
  using enum Capability;
  jvmtiInterface_1_& named = table.named;
  named.GetObjectSize = from_start<get_size>;
  named.GetObjectHashCode = from_start<get_hash>;
  named.ForceGarbageCollection = when_live<collect>;
  named.GetTag = from_start<get_tag, TagObjects>;
  named.SetTag = from_start<set_tag, TagObjects>;
  named.GetObjectsWithTags = when_live<get_tagged, TagObjects>;
  named.IterateThroughHeap = when_live<iterate_through_heap, TagObjects>;
  named.FollowReferences = when_live<follow, TagObjects>;
  named.IterateOverHeap = when_live<iterate_over_heap, TagObjects>;
  named.IterateOverInstancesOfClass = when_live<iterate_over_instances, TagObjects>;
  named.IterateOverReachableObjects = when_live<iterate_over_reachable, TagObjects>;
  named.IterateOverObjectsReachableFromObject = when_live<iterate_from, TagObjects>;
}

}  // namespace tamp::jvmti
