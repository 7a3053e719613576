// Invariant: the listed dependencies form no circle. The thread that would close one gets the error instead.
#include "runtime/vm/linking/circularity.h"

#include <algorithm>
#include <vector>

#include "runtime/meta/class_loader.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {
namespace {

// A class that cannot be defined until its thread has loaded a supertype. It lies on that thread's stack.
struct Dependency {
  const Thread* thread;
  const ClassLoader* loader;
  Symbol name;
  Symbol supertype;
  Dependency* older = nullptr;
};

constinit SpinLock dependencies_lock;
Dependency* newest_dependency = nullptr;

// This finds the circles that pass through several loaders, which know each other's classes by name only.
bool is_reentered(const Dependency& fresh) {
  for (const Dependency* other = newest_dependency; other; other = other->older)
    if (other->thread == fresh.thread && other->loader == fresh.loader && other->name == fresh.name)
      return true;
  return false;
}

bool closes_circle(const Dependency& fresh) {
  std::vector<Symbol> awaited = {fresh.supertype};
  const auto is_awaited = [&](Symbol name) { return std::ranges::find(awaited, name) != awaited.end(); };
  for (size_t next = 0; next < awaited.size(); next++) {
    for (const Dependency* other = newest_dependency; other; other = other->older) {
      if (other->loader == fresh.loader && other->name == awaited[next] && !is_awaited(other->supertype))
        awaited.push_back(other->supertype);
    }
  }
  return is_awaited(fresh.name);
}

// Gives the class at which the dependency would close a circle, or else lists it.
Symbol try_add(Dependency& fresh) {
  const SpinLock::Guard guard(dependencies_lock);
  if (is_reentered(fresh)) return fresh.name;
  if (closes_circle(fresh)) return fresh.supertype;
  fresh.older = std::exchange(newest_dependency, &fresh);
  return {};
}

void remove(const Dependency& finished) {
  const SpinLock::Guard guard(dependencies_lock);
  Dependency** link = &newest_dependency;
  while (*link != &finished) link = &(*link)->older;
  *link = finished.older;
}

}  // namespace

Result<Class*> load_supertype(Thread& thread, ClassLoader& loader, Symbol name, Symbol supertype) {
  if (Class* known = loader.classes.find(supertype)) return known;
  Dependency dependency = {&thread, &loader, name, supertype};
  if (const Symbol circular = try_add(dependency))
    return thread.raise(JavaError::ClassCircularity, circular.text());
  const Result<Class*> loaded = load_class(thread, loader, supertype);
  remove(dependency);
  return loaded;
}

}  // namespace tamp
