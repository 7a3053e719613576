// An object becomes finalizable when Object's constructor has run for it (JLS 12.6.1), so one whose
// construction fails before that is never finalized.
//
// Both tiers drop that empty constructor, and other objects must not pay for a test in it. So the
// constructors of a class with a finalizer call copies of their superclasses' constructors, and the copy of
// Object's registers the object.
#pragma once

#include "runtime/base/result.h"

namespace tamp {

struct Class;
struct Method;
struct Object;
struct Thread;

// For a class that has a finalizer, before any of its code runs.
void prepare_finalizing_constructors(Class& type);

// For a class that has a new version.
void revise_finalizing_constructors(Class& type);

// What runs in place of `constructor` for an instance of `type`, or when `caller` calls it.
Method& constructor_for(const Class& type, Method& constructor);
Method& constructor_for(const Method& caller, Method& constructor);

Result<void> register_if_finalizable(Thread& thread, Object& object);

}  // namespace tamp
