#include "runtime/tooling/jvmti/functions.h"

#include <cstring>

#include "runtime/classlib/known.h"
#include "runtime/meta/class_owner.h"
#include "runtime/meta/method.h"
#include "runtime/tooling/jvmti/tool_state.h"

namespace tamp::jvmti {
namespace {

constexpr uintptr_t kThisVeryBody = 1;  // in a jmethodID

}  // namespace

char* give_text(std::string_view text) { return strndup(text.data(), text.size()); }
char* give_text(Symbol symbol) { return symbol ? give_text(symbol.text()) : nullptr; }

Method& declaration_of(const Method& body) {
  Method* declared = body.holder->find_method(body.name, body.descriptor);
  return declared != nullptr ? *declared
                             : const_cast<Method&>(body);  // a method handle's primitive is in no class
}

bool is_obsolete(const Method& body) { return body.edition() != body.original().newest().edition(); }

jmethodID id_of(const Method& body) {
  if (!is_obsolete(body)) return reinterpret_cast<jmethodID>(&declaration_of(body));
  // Nothing tells how long the agent will remember it.
  body.holder->owner->keep_alive(*body.version().owner);
  return reinterpret_cast<jmethodID>(reinterpret_cast<uintptr_t>(&body) | kThisVeryBody);
}

// The metadata of a class that has been unloaded is zeroed.
Method* body_of(jmethodID id) {
  const auto bits = reinterpret_cast<uintptr_t>(id);
  auto* method = reinterpret_cast<Method*>(bits & ~kThisVeryBody);
  if (method == nullptr || method->holder == nullptr) return nullptr;
  return (bits & kThisVeryBody) != 0 || method->replacement == nullptr ? method : method->replacement;
}

Object* as_thread(jthread reference) {
  Object* object = object_of(reference);
  return known::kThread.has_instance(object) ? object : nullptr;
}

Object* as_thread_or_present(jthread reference) {
  return reference != nullptr ? as_thread(reference) : current_java_thread(Thread::current());
}

Class* as_class(jclass reference) {
  Object* mirror = object_of(reference);
  return mirror != nullptr && &mirror->type() == library_layout.class_class ? &class_of_mirror(*mirror)
                                                                            : nullptr;
}

}  // namespace tamp::jvmti
