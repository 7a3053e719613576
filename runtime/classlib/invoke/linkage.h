// The VM's calls into java.lang.invoke. ClassLibrary describes each of them.
#pragma once

#include "runtime/vm/class_library.h"

namespace tamp::linkage {

Result<Object*> method_type(Thread& thread, std::span<Class* const> types);
Result<Object*> method_handle(Thread& thread, Class& caller, HandleKind kind, Class& named_class, Symbol name,
                              Object* type);
Result<Adapter> link_method(Thread& thread, Class& caller, Class& named_class, Symbol name, Object* type);
Result<Adapter> link_call_site(Thread& thread, const BootstrapRequest& request);
Result<Object*> link_constant(Thread& thread, const BootstrapRequest& request);

}  // namespace tamp::linkage
