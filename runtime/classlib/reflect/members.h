// Converts between the VM's fields and methods and their java.lang.reflect objects.
#pragma once

#include "runtime/base/result.h"

namespace tamp {

struct Array;
struct Field;
struct Method;
struct Object;
struct Thread;

Result<Object*> reflect_field(Thread& thread, const Field& field);
Result<Object*> reflect_method(Thread& thread, const Method& method);  // a Method or a Constructor

bool is_reflected_field(const Object& member);
Field& field_of(Object& reflected);
Method& method_of(Object& executable);
Array& parameter_types_of(Object& executable);

// A final field that neither reflection nor a method handle may set.
bool is_never_writable(const Field& field);

}  // namespace tamp
