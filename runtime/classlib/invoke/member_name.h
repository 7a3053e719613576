// The MemberName, which is how java.lang.invoke holds a field or a method.
#pragma once

#include "runtime/base/java_types.h"
#include "runtime/base/result.h"

namespace tamp {

struct Method;
struct Object;
struct Thread;

// Makes `member` stand for a call to exactly `method`. It fetches the name and type when it needs them.
Result<void> point_member_at(Thread& thread, Object& member, Method& method);

Method* method_of_member(Object& member);  // null unless it is a resolved method or constructor

// The two parts of a MemberName that a StackFrameInfo of Java 25 holds by itself.
Result<Object*> new_resolved_method(Thread& thread, Method& method);
jint member_flags(const Method& method);

}  // namespace tamp
