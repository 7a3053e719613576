// The one door from the VM to the class library. runtime/classlib implements it for OpenJDK.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/base/result.h"
#include "runtime/classfile/constant_table.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"

namespace tamp {

struct Array;
struct ClassLoader;

// The classes and field offsets that the VM and the JIT use directly. Boot fills them in.
struct LibraryLayout {
  Class* object_class = nullptr;
  Class* class_class = nullptr;
  Class* string_class = nullptr;
  Class* throwable_class = nullptr;

  uint32_t mirror_class = 0;  // in a java.lang.Class: the Class* that it stands for
  uint32_t mirror_loader = 0;
  uint32_t mirror_module = 0;
  uint32_t mirror_component_type = 0;
  uint32_t loader_state = 0;  // in a java.lang.ClassLoader: the ClassLoader* that is its VM side, or 0
  uint32_t string_value = 0;
  uint32_t string_coder = 0;
  uint32_t throwable_message = 0;

  Method* register_finalizer = nullptr;  // static; see finalization.h

  // handle.form.entry is the MemberName that InvokeBasic calls; member.resolved.target is its Method*.
  uint32_t method_handle_form = 0;
  uint32_t lambda_form_entry = 0;
  uint32_t member_name_resolved = 0;
  uint32_t resolved_method_target = 0;
};
inline LibraryLayout library_layout;

struct BootClassFile {
  std::string_view source;       // empty if there is no such class
  Bytes in_image;                // one of the JDK's own, which is neither checked nor copied
  std::vector<uint8_t> outside;  // any other
};

// A static method to call in place of a call site, and its extra last argument, or null if it takes none.
struct Adapter {
  Method* method = nullptr;
  Object* appendix = nullptr;
};

// A call site or dynamic constant, with everything resolved that its bootstrap method is given.
struct BootstrapRequest {
  Class* caller;
  int index;  // in the caller's constant pool
  Object* bootstrap_method;
  Symbol name;
  Object* type;      // a MethodType for a call site, a Class for a constant
  Array* arguments;  // an Object[] with numbers boxed; null if there are none
};

class ClassLibrary {
 public:
  // Finds the body of a native method on its first call, or throws UnsatisfiedLinkError.
  virtual Result<NativeFunction> link_native(Thread& thread, Method& method) = 0;
  // Records the current stack in a throwable whose constructor has not run. It runs no Java code.
  virtual void fill_in_stack_trace(Thread& thread, Object& throwable) = 0;
  // For a throwable that the VM remembers: it and its causes keep their traces, but no longer the classes in
  // them.
  virtual Result<void> release_traced_classes(Thread& thread, Object& throwable) = 0;

  // --- Loading ---

  // Throws ClassFormatError if the class is in a jar that is too damaged to give it.
  virtual Result<BootClassFile> find_boot_class(Thread& thread, Symbol name) = 0;
  // The instance fields to add to a class of the boot loader.
  virtual std::span<const InjectedField> injected_fields(Symbol class_name) = 0;
  // Sees each class that may use the JDK's annotations (all of the boot loader's among them) once it is laid
  // out, before it has a mirror or anyone can use it. It loads no class and runs no Java code.
  virtual void prepare_trusted_class(Class& type) = 0;
  // Sees each new mirror. It loads no class and runs no Java code.
  virtual void prepare_mirror(Class& type) = 0;
  // Whether a java.lang.ClassLoader is one of those that the library keeps for good.
  virtual bool is_permanent_loader(Object& loader) = 0;
  // Fills in a new loader's description, flags and `unnamed_module.object`. It runs no Java code.
  virtual void prepare_loader(ClassLoader& loader) = 0;
  // Calls `loadClass`, and gives the java.lang.Class or null.
  virtual Result<Object*> load_with(Thread& thread, ClassLoader& loader, Symbol name) = 0;
  // Throws if a security manager keeps code of this protection domain away from the package of `type`.
  virtual Result<void> check_package_access(Thread& thread, ClassLoader& initiating, const Class& type,
                                            Object& domain) = 0;
  // Verifies a class that has no stack maps, by type inference (JVMS 4.10.2).
  virtual Result<void> verify_old_class(Thread& thread, Class& type) = 0;

  // --- java.lang.invoke ---

  // `types` holds the parameters and then the result.
  virtual Result<Object*> method_type(Thread& thread, std::span<Class* const> types) = 0;
  // `type` is a MethodType for a method, a Class for a field.
  virtual Result<Object*> method_handle(Thread& thread, Class& caller, HandleKind kind, Class& named_class,
                                        Symbol name, Object* type) = 0;
  // For a signature-polymorphic method that is no primitive, such as MethodHandle.invokeExact.
  virtual Result<Adapter> link_method(Thread& thread, Class& caller, Class& named_class, Symbol name,
                                      Object* method_type) = 0;
  virtual Result<Adapter> link_call_site(Thread& thread, const BootstrapRequest& request) = 0;
  virtual Result<Object*> link_constant(Thread& thread, const BootstrapRequest& request) = 0;  // boxed
  // Both pass a reference through as it is.
  virtual Result<Object*> box(Thread& thread, Type type, Slot value) = 0;
  virtual Slot unbox(Type type, Object* boxed) = 0;

 protected:
  ~ClassLibrary() = default;
};
inline ClassLibrary* class_library = nullptr;

}  // namespace tamp
