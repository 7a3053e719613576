// The one door from the VM to the class library. runtime/classlib implements it for OpenJDK 17.
#pragma once

#include <cstdint>

#include "runtime/base/result.h"
#include "runtime/object/method.h"

namespace tamp {

// The classes and field offsets that the VM and the JIT use directly. Boot fills them in.
struct LibraryLayout {
  Class* object_class = nullptr;
  Class* class_class = nullptr;
  Class* string_class = nullptr;
  Class* throwable_class = nullptr;

  uint32_t mirror_class = 0;  // in a java.lang.Class: the Class* that it stands for
  uint32_t string_value = 0;
  uint32_t string_coder = 0;
  uint32_t throwable_message = 0;

  // handle.form.entry is the MemberName that InvokeBasic calls; member.resolved.target is its Method*.
  uint32_t method_handle_form = 0;
  uint32_t lambda_form_entry = 0;
  uint32_t member_name_resolved = 0;
  uint32_t resolved_method_target = 0;
};
inline LibraryLayout library_layout;

class ClassLibrary {
 public:
  // Finds the body of a native method on its first call, or throws UnsatisfiedLinkError.
  virtual Result<NativeFunction> link_native(Thread& thread, Method& method) = 0;
  // Records the current stack in a throwable whose constructor has not run. It runs no Java code.
  virtual Result<void> fill_in_stack_trace(Thread& thread, Object& throwable) = 0;

 protected:
  ~ClassLibrary() = default;
};
inline ClassLibrary* class_library = nullptr;

}  // namespace tamp
