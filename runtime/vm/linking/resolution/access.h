// Access control (JVMS 5.4.4). The `check_*` functions throw IllegalAccessError.
#pragma once

#include <string>

#include "runtime/base/result.h"

namespace tamp {

struct Class;
struct Field;
struct Method;
struct Thread;

bool in_same_package(const Class& first, const Class& second);
bool can_access_class(const Class& from, const Class& target);
Result<void> check_class_access(Thread& thread, const Class& from, const Class& target);
// Why modules keep `from` away from the public class `target`.
std::string explain_module_barrier(const Class& from, const Class& target);

// `named` is the class that the symbolic reference names.
Result<void> check_field_access(Thread& thread, Class& from, const Class& named, const Field& field);
Result<void> check_method_access(Thread& thread, Class& from, const Class& named, const Method& method);

// A class whose claimed host is missing or disowns it is its own host. Only a VirtualMachineError is thrown.
Result<Class*> nest_host(Thread& thread, Class& type);
Result<bool> are_nestmates(Thread& thread, Class& first, Class& second);

}  // namespace tamp
