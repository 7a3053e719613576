// Answers the VM's questions about OpenJDK: which fields it uses, and which file serves each request.
#include "runtime/classlib/boot/openjdk.h"

#include "runtime/classlib/binding.h"
#include "runtime/classlib/boot/boot_class_path.h"
#include "runtime/classlib/boot/class_traits.h"
#include "runtime/classlib/boot/old_verifier.h"
#include "runtime/classlib/invoke/linkage.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/lang/boxes.h"
#include "runtime/classlib/lang/class.h"
#include "runtime/classlib/lang/class_loaders.h"
#include "runtime/classlib/lang/stack_trace.h"
#include "runtime/classlib/native/native_libraries.h"
#include "runtime/heap/weak_references.h"
#include "runtime/meta/class_loader.h"

namespace tamp {
namespace {

constexpr KnownClass kSoftReference = {"java/lang/ref/SoftReference"};

constexpr InjectedField kInClass[] = {{"vmClass", "J"}, {"vmModifiers", "I"}};
constexpr InjectedField kInClassLoader[] = {{"vmLoader", "J"}};
constexpr InjectedField kInModule[] = {{"vmModule", "J"}};
constexpr InjectedField kInMemberName[] = {{"vmField", "J"}};
constexpr InjectedField kInResolvedMethodName[] = {
    {"vmMethod", "J"}, {"vmVersion", "Ljava/lang/Object;"}, {"vmholder", "Ljava/lang/Class;"}};
constexpr InjectedField kInContinuation[] = {{"vmContinuation", "J"}};

struct Injection {
  const KnownClass& holder;
  std::span<const InjectedField> fields;
  int last_java = kNewestJava;
};
constexpr Injection kInjections[] = {
    {known::kClass, kInClass},
    {known::kClassLoader, kInClassLoader},
    {known::kModule, kInModule},
    {known::kMemberName, kInMemberName},
    {known::kResolvedMethodName, kInResolvedMethodName, 21},
    {known::kResolvedMethodName, std::span(kInResolvedMethodName).first(2)},  // it declares the third itself
    {known::kContinuation, kInContinuation},
};

struct LayoutClass {
  const KnownClass& type;
  Class* LibraryLayout::*entry;
};
constexpr LayoutClass kLayoutClasses[] = {
    {known::kString, &LibraryLayout::string_class},
    {known::kThrowable, &LibraryLayout::throwable_class},
};

struct LayoutField {
  const KnownClass& holder;
  std::string_view name;
  uint32_t LibraryLayout::*entry;
};
constexpr LayoutField kLayoutFields[] = {
    {known::kClass, "vmClass", &LibraryLayout::mirror_class},
    {known::kClass, "classLoader", &LibraryLayout::mirror_loader},
    {known::kClass, "module", &LibraryLayout::mirror_module},
    {known::kClass, "componentType", &LibraryLayout::mirror_component_type},
    {known::kClassLoader, "vmLoader", &LibraryLayout::loader_state},
    {known::kString, "value", &LibraryLayout::string_value},
    {known::kString, "coder", &LibraryLayout::string_coder},
    {known::kThrowable, "detailMessage", &LibraryLayout::throwable_message},
    {known::kMethodHandle, "form", &LibraryLayout::method_handle_form},
    {known::kLambdaForm, "vmentry", &LibraryLayout::lambda_form_entry},
    {known::kMemberName, "method", &LibraryLayout::member_name_resolved},
    {known::kResolvedMethodName, "vmMethod", &LibraryLayout::resolved_method_target},
};

// An entry is filled when its class is defined, so a program without method handles never loads theirs.
void enter_in_layout(Class& type) {
  for (const LayoutClass& known : kLayoutClasses) {
    if (known.type.is(type)) library_layout.*known.entry = &type;
  }
  for (const LayoutField& field : kLayoutFields) {
    if (field.holder.is(type)) library_layout.*field.entry = field_offset(type, field.name);
  }
  if (known::kClass.is(type)) type.set_shape(Shape::Mirror, library_layout.mirror_class);
  if (known::kClassLoader.is(type)) type.set_shape(Shape::Loader, library_layout.loader_state);
  if (kSoftReference.is(type)) {
    reference_layout.soft_clock = type.find_field(Symbol::intern("clock"));
    reference_layout.soft_timestamp = field_offset(type, "timestamp");
  }
}

class OpenJdk final : public ClassLibrary {
 public:
  Result<NativeFunction> link_native(Thread& thread, Method& method) override {
    return link_from_libraries(thread, method);
  }

  void fill_in_stack_trace(Thread& thread, Object& throwable) override {
    record_backtrace(thread, throwable);
  }

  Result<void> release_traced_classes(Thread& thread, Object& throwable) override {
    return drop_backtraces(thread, throwable);
  }

  Result<BootClassFile> find_boot_class(Thread& thread, Symbol name) override {
    return classlib::find_boot_class(thread, name);
  }

  std::span<const InjectedField> injected_fields(Symbol class_name) override {
    for (const Injection& injection : kInjections) {
      if (class_name == injection.holder.name && java_version <= injection.last_java) return injection.fields;
    }
    return {};
  }

  void prepare_trusted_class(Class& type) override {
    classlib::apply_class_traits(type);
    if (!type.loader->is_boot() || type.is_hidden) return;
    enter_in_layout(type);
    attach_bindings(type);
  }

  void prepare_mirror(Class& type) override { describe_in_mirror(type); }

  bool is_permanent_loader(Object& loader) override { return is_builtin_loader(loader); }
  void prepare_loader(ClassLoader& loader) override { read_loader_traits(loader); }

  Result<Object*> load_with(Thread& thread, ClassLoader& loader, Symbol name) override {
    return call_load_class(thread, loader, name);
  }

  Result<void> check_package_access(Thread& thread, ClassLoader& initiating, const Class& type,
                                    Object& domain) override {
    return ask_security_manager(thread, initiating, type, domain);
  }
  Result<void> verify_old_class(Thread& thread, Class& type) override {
    return classlib::verify_old_class(thread, type);
  }

  Result<Object*> method_type(Thread& thread, std::span<Class* const> types) override {
    return linkage::method_type(thread, types);
  }

  Result<Object*> method_handle(Thread& thread, Class& caller, HandleKind kind, Class& named_class,
                                Symbol name, Object* type) override {
    return linkage::method_handle(thread, caller, kind, named_class, name, type);
  }

  Result<Adapter> link_method(Thread& thread, Class& caller, Class& named_class, Symbol name,
                              Object* method_type) override {
    return linkage::link_method(thread, caller, named_class, name, method_type);
  }

  Result<Adapter> link_call_site(Thread& thread, const BootstrapRequest& request) override {
    return linkage::link_call_site(thread, request);
  }

  Result<Object*> link_constant(Thread& thread, const BootstrapRequest& request) override {
    return linkage::link_constant(thread, request);
  }

  Result<Object*> box(Thread& thread, Type type, Slot value) override {
    return tamp::box(thread, type, value);
  }
  Slot unbox(Type type, Object* boxed) override { return tamp::unbox(type, boxed); }
};

constinit OpenJdk instance;

}  // namespace

ClassLibrary& openjdk() { return instance; }

}  // namespace tamp
