// Invariant: the thread that moves a class from Linked to Initializing is the only one to move it on.
#include "runtime/vm/linking/initialization.h"

#include <pthread.h>

#include <unistd.h>
#include "runtime/meta/attributes.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"
#include "runtime/object/object.h"
#include "runtime/vm/execution/calls.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/linking.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {
namespace {

// Threads seldom wait for a class, so all classes share these.
pthread_mutex_t waiting_mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t some_class_finished = PTHREAD_COND_INITIALIZER;

void wait_for_other_thread(Thread& thread, const Class& type) {
  const OutsideJava outside(thread);
  pthread_mutex_lock(&waiting_mutex);
  while (type.state == ClassState::Initializing) pthread_cond_wait(&some_class_finished, &waiting_mutex);
  pthread_mutex_unlock(&waiting_mutex);
}

// A debugger sets its breakpoints when it hears of a class, so no other thread may run that before.
void wait_until_announced(Thread& thread, const Class& type) {
  constexpr int kPauseMicros = 200;
  while (type.announcing_thread != nullptr && type.announcing_thread != &thread) {
    const OutsideJava outside(thread);
    usleep(kPauseMicros);
  }
}

void finish(Class& type, ClassState outcome) {
  type.initializing_thread = nullptr;
  pthread_mutex_lock(&waiting_mutex);
  type.state = outcome;
  pthread_cond_broadcast(&some_class_finished);
  pthread_mutex_unlock(&waiting_mutex);
}

Result<void> set_constant_fields(Thread& thread, Class& type) {
  Class& version = type.newest();
  for (const Field& field : version.fields) {
    if (!field.flags.is_static()) continue;
    if (const std::optional<Bytes> value = find_attribute(field, "ConstantValue"))
      TRY(resolve_constant(thread, version, read_u2(value->data())))
          .store(field.type, *type.mirror, field.offset);
  }
  return {};
}

Result<void> initialize_supertypes(Thread& thread, const Class& type) {
  if (type.is_interface() || !type.super) return {};
  TRY(ensure_initialized(thread, *type.super));
  // The list has the order that step 7 asks for, and the superclass has dealt with its first part.
  for (Class* interface : type.all_interfaces.subspan(type.super->all_interfaces.size()))
    if (interface->declares_default_methods) TRY(ensure_initialized(thread, *interface));
  return {};
}

Result<void> run_initializer(Thread& thread, const Class& type) {
  static const Symbol kName = Symbol::intern("<clinit>");
  static const Symbol kDescriptor = Symbol::intern("()V");
  if (Method* initializer = type.find_method(kName, kDescriptor)) TRY(call(thread, *initializer));
  return {};
}

// Steps 6 to 12.
Result<void> initialize_claimed(Thread& thread, Class& type) {
  type.initializing_thread = &thread;
  if (set_constant_fields(thread, type).ok() && initialize_supertypes(thread, type).ok() &&
      run_initializer(thread, type).ok()) {
    finish(type, ClassState::Initialized);
    return {};
  }
  type.initialization_error = summarize_initializer_exception(thread);
  type.owner->keep_alive(type.initialization_error);
  finish(type, ClassState::Failed);
  return wrap_initializer_exception(thread);
}

}  // namespace

Result<void> initialize(Thread& thread, Class& type) {
  if (type.initializing_thread == &thread) return {};
  TRY(link_class(thread, type));
  wait_until_announced(thread, type);
  if (thread.should_poll()) TRY(thread.poll());  // a hierarchy may be deeper than the stack
  ClassState state = ClassState::Linked;
  if (type.state.compare_exchange_strong(state, ClassState::Initializing))
    return initialize_claimed(thread, type);

  if (state == ClassState::Initializing) wait_for_other_thread(thread, type);
  if (type.is_initialized()) return {};
  return raise_with_cause(thread, JavaError::NoClassDefFound,
                          "Could not initialize class " + type.java_name(), type.initialization_error);
}

}  // namespace tamp
