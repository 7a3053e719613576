// The natives through which Java code finds and defines classes, and the VM's calls to class loaders.
#include "runtime/classlib/lang/class_loaders.h"

#include <jni.h>

#include <vector>

#include "runtime/classfile/names.h"
#include "runtime/classfile/syntax.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/values.h"
#include "runtime/jni/environment.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/execution/exceptions.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/linking/linking.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution/access.h"

namespace tamp {
namespace {

constexpr KnownClass kPlatformLoader = {"jdk/internal/loader/ClassLoaders$PlatformClassLoader"};
constexpr KnownClass kBuiltinLoader = {"jdk/internal/loader/BuiltinClassLoader"};
constexpr KnownClass kReflectionLoader = {"jdk/internal/reflect/DelegatingClassLoader"};

constexpr KnownField<Object*> kNameAndId = {known::kClassLoader, "nameAndId"};
constexpr KnownField<Object*> kParent = {known::kClassLoader, "parent"};
constexpr KnownField<Object*> kParallelLocks = {known::kClassLoader, "parallelLockMap"};
constexpr KnownField<Object*> kUnnamedModule = {known::kClassLoader, "unnamedModule"};
constexpr KnownField<Object*> kClassData = {known::kClass, "classData"};
constexpr KnownMethod kLoadClass = {known::kClassLoader, "loadClass",
                                    "(Ljava/lang/String;)Ljava/lang/Class;"};

constexpr KnownMethod kCheckPackageAccess = {known::kClassLoader, "checkPackageAccess",
                                             "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"};

Symbol describe_loader(Object* loader, ClassOwner& reader) {
  if (!loader) return boot_loader().description;
  Object* description = kNameAndId(*loader);  // null if the constructor has not run
  return reader.intern(description ? to_modified_utf8(*description) : loader->type().java_name());
}

// --- Finding ---

bool is_class_or_array_name(std::string_view name) {
  return name.starts_with('[') ? is_field_descriptor(name) : is_class_name(name);
}

Result<Class*> for_name(Thread& thread, Object& dotted, bool initializes, Object* loader, Class* caller) {
  const std::string as_given = to_modified_utf8(dotted);
  if (as_given.find('/') != std::string::npos) return thread.raise(JavaError::ClassNotFound, as_given);
  const std::string name = internal_name(dotted);
  Class* type = nullptr;
  if (is_class_or_array_name(name))
    type = TRY(try_load_class(thread, loader_of(loader), HeldSymbols().hold(name)));
  if (!type) return thread.raise(JavaError::ClassNotFound, name);
  if (caller) TRY(check_package_access(thread, loader_of(loader), *type, caller->protection_domain));
  if (initializes) TRY(ensure_initialized(thread, *type));
  return type;
}

Result<Class*> find_bootstrap_class(Thread& thread, Object* dotted) {
  const std::string name = dotted ? internal_name(*dotted) : "";
  if (!is_class_or_array_name(name)) return nullptr;
  return try_load_class(thread, boot_loader(), HeldSymbols().hold(name));
}

Class* find_loaded(Thread& /*thread*/, Object& loader, Object* dotted) {
  const std::string name = dotted ? internal_name(*dotted) : "";
  return is_class_or_array_name(name) ? find_loaded_class(loader_of(&loader), HeldSymbols().hold(name))
                                      : nullptr;
}

// --- Defining ---

Result<Bytes> slice(Thread& thread, Array& bytes, jint offset, jint length) {
  if (length < 0) return thread.raise(JavaError::ArrayIndexOutOfBounds);
  if (offset < 0 || offset > bytes.length - length)
    return throw_region_out_of_bounds(thread, offset, length, bytes.length);
  return Bytes(bytes.data<uint8_t>() + offset, length);
}

Symbol expected_name(Object* dotted, HeldSymbols& held) {
  return dotted ? held.hold(internal_name(*dotted)) : Symbol();
}

Result<Class*> define(Thread& thread, Object* loader, Object* name, Bytes bytes, Object* domain,
                      Object* source) {
  const std::string source_text = source ? to_utf8(*source) : "__JVM_DefineClass__";
  HeldSymbols held;
  return define_class(thread, loader_of(loader),
                      {.bytes = bytes,
                       .name = expected_name(name, held),
                       .protection_domain = domain,
                       .source = source_text});
}

Result<Class*> define_from_array(Thread& thread, Object* loader, Object* name, Array& bytes, jint offset,
                                 jint length, Object* domain, Object* source) {
  return define(thread, loader, name, TRY(slice(thread, bytes, offset, length)), domain, source);
}

Result<Class*> define_from_direct_buffer(Thread& thread, Object* loader, Object* name, Object& buffer,
                                         jint offset, jint length, Object* domain, Object* source) {
  return define(thread, loader, name, Bytes(address_of_buffer(buffer) + offset, length), domain, source);
}

Result<Class*> define_unsafely(Thread& thread, Object& /*unsafe*/, Object* name, Array& bytes, jint offset,
                               jint length, Object* loader, Object* domain) {
  return define_from_array(thread, loader, name, bytes, offset, length, domain, nullptr);
}

Result<Class*> define_for_lookup(Thread& thread, Object* /*loader*/, Class& lookup, Object* name,
                                 Array& bytes, jint offset, jint length, Object* domain, bool initializes,
                                 jint flags, Object* class_data) {
  constexpr jint kNestmate = 1, kHidden = 2, kStrong = 4, kUsesVmAnnotations = 8;
  const std::string source = lookup.java_name();
  HeldSymbols held;
  ClassDefinition definition = {.name = expected_name(name, held),
                                .protection_domain = domain,
                                .source = source,
                                .is_hidden = (flags & kHidden) != 0,
                                .is_tied_to_loader = (flags & (kHidden | kStrong)) != kHidden,
                                .trusts_annotations = (flags & kUsesVmAnnotations) != 0};
  definition.bytes = TRY(slice(thread, bytes, offset, length));
  if (flags & kNestmate) definition.nest_host = TRY(nest_host(thread, lookup));
  Class* type = TRY(define_class(thread, *lookup.loader, definition));
  kClassData(*type->mirror) = class_data;
  TRY(initializes ? ensure_initialized(thread, *type) : link_class(thread, *type));
  return type;
}

// --- The boot loader's packages ---

// Null unless a class of the package has come from the boot class path. A proxy, for one, has not.
Symbol location_of(const Package& package) {
  if (!package.has_classes) return {};
  return package.module->location ? package.module->location : package.source;
}

Result<Array*> system_package_names(Thread& thread) {
  std::vector<std::string_view> names;
  for (const Package* package = boot_loader().last_package; package; package = package->next_in_loader) {
    if (location_of(*package) && !package->name.text().empty()) names.push_back(package->name.text());
  }
  return new_string_array(thread, names);
}

Result<Object*> system_package_location(Thread& thread, Object& name) {
  const Package* package = boot_loader().packages.find(HeldSymbols().hold(to_modified_utf8(name)));
  return string_of(thread, package ? location_of(*package) : Symbol());
}

constexpr Binding kTable[] = {
    in_class(known::kClass.name),
    bind_static<"forName0", "(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;",
                for_name>(),
    in_class(known::kClassLoader.name),
    bind_register_natives(),
    bind_static<"findBootstrapClass", "(Ljava/lang/String;)Ljava/lang/Class;", find_bootstrap_class>(),
    bind_instance<"findLoadedClass0", "(Ljava/lang/String;)Ljava/lang/Class;", find_loaded>(),
    bind_static<
        "defineClass0",
        "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;"
        "ZILjava/lang/Object;)Ljava/lang/Class;",
        define_for_lookup>(),
    bind_static<"defineClass1",
                "(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;"
                "Ljava/lang/String;)Ljava/lang/Class;",
                define_from_array>(),
    bind_static<
        "defineClass2",
        "(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;"
        "Ljava/lang/String;)Ljava/lang/Class;",
        define_from_direct_buffer>(),
    in_class("jdk/internal/misc/Unsafe"),
    bind_instance<
        "defineClass0",
        "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;",
        define_unsafely>(),

    in_class(known::kBootLoader.name),
    bind_static<"getSystemPackageNames", "()[Ljava/lang/String;", system_package_names>(),
    bind_static<"getSystemPackageLocation", "(Ljava/lang/String;)Ljava/lang/String;",
                system_package_location>(),
};

}  // namespace

extern constexpr Bindings kClassLoaderBindings = kTable;

bool is_builtin_loader(Object& loader) { return kBuiltinLoader.among_superclasses_of(loader.type()); }

void read_loader_traits(ClassLoader& loader) {
  Object& object = *loader.object;
  loader.description = describe_loader(&object, loader);
  if (!is_builtin_loader(object)) loader.parent_description = describe_loader(kParent(object), loader);
  loader.is_parallel_capable = kParallelLocks(object) != nullptr;
  loader.is_privileged = kPlatformLoader.is(object.type());
  loader.is_for_reflection = kReflectionLoader.is(object.type());
  loader.unnamed_module.object = kUnnamedModule(object);
  loader.keep_alive(loader.unnamed_module.object);
}

Result<Object*> call_load_class(Thread& thread, ClassLoader& loader, Symbol name) {
  // A reflection accessor must see the very classes that its target's loader has, and may not ask for them
  // again.
  if (loader.is_for_reflection) {
    const Class* type = TRY(try_load_class(thread, loader_of(kParent(*loader.object)), name));
    return type ? type->mirror : nullptr;
  }
  Object* dotted = TRY(new_string(thread, with_dots(name.text())));
  return TRY(kLoadClass.call_virtual(thread, *loader.object, dotted)).as<Object*>();
}

Result<void> ask_security_manager(Thread& thread, ClassLoader& loader, const Class& type, Object& domain) {
  if (java_version >= 25) return {};
  static const HeapRef<> manager = static_field<Object*>(*known::kSystem.cached, "security");
  thread_local bool is_asking = false;  // a program's own manager resolves classes too
  if (!manager || is_asking) return {};
  is_asking = true;
  const Result<Slot> answer = kCheckPackageAccess.call(thread, loader.object, type.mirror, &domain);
  is_asking = false;
  TRY(answer);
  return {};
}

// How libjli finds the Java half of the launcher.
extern "C" JNIEXPORT jobject JVM_FindClassFromBootLoader(JNIEnv* env, const char* name) {
  return enter_vm(env, [&](Thread& thread) -> Result<Object*> {
    const Class* type = TRY(try_load_class(thread, boot_loader(), HeldSymbols().hold(name)));
    return type ? type->mirror : nullptr;
  });
}

}  // namespace tamp
