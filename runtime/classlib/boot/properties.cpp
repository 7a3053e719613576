// What the VM tells the class library about itself and its command line.
#include <fmt/format.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "runtime/base/options.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/boot/properties.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/native/native_libraries.h"
#include "runtime/classlib/version.h"

namespace tamp {
namespace {

constexpr KnownClass kProperties = {"java/util/Properties"};
constexpr KnownMethod kPut = {kProperties, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"};

std::string library_path() {
  const std::string system_folders =
      "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:"
      "/usr/lib/jni:/lib:/usr/lib";
  const char* user_folders = std::getenv("LD_LIBRARY_PATH");
  return user_folders ? user_folders + (":" + system_folders) : system_folders;
}

// -D only adds to it, since the class library cannot do without its own native libraries.
SystemProperty boot_library_path() {
  constexpr const char* kName = "sun.boot.library.path";
  const std::string* added = options.find_property(kName);
  return {kName, options.java_home + "/lib" + (added ? ":" + *added : "")};
}

const char* execution_mode() {
  if (!options.jit.enabled) return "interpreted mode";
  return options.jit.count == 0 ? "compiled mode" : "mixed mode";
}

std::vector<SystemProperty> default_properties() {
  std::vector<SystemProperty> properties = {
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"java.vm.specification.version", std::to_string(java_version)},
      {"java.vm.name", "tamp VM for OpenJDK"},
      {"java.vm.vendor", "tamp"},
      {"java.vm.version", TAMP_VERSION},
      {"java.vm.info", execution_mode()},
      {"jdk.debug", "release"},
      {"java.home", options.java_home},
      {"java.class.path", ""},
      {"java.library.path", library_path()},
  };
  if (options.jit.enabled) properties.push_back({"sun.management.compiler", "tamp template JIT"});
  return properties;
}

Result<Array*> new_platform_strings(Thread& thread, const std::vector<std::string>& texts) {
  Array* array = TRY(known::kString.allocate_array(thread, texts.size()));
  size_t next = 0;
  for (const std::string& text : texts) element(*array, next++) = TRY(new_platform_string(thread, text));
  return array;
}

// Names and values alternate.
Result<Array*> property_texts(Thread& thread) {
  std::vector<std::string> texts;
  for (const auto& [name, value] : vm_properties()) texts.insert(texts.end(), {name, value});
  return new_platform_strings(thread, texts);
}

Result<Array*> runtime_arguments(Thread& thread) {
  return new_platform_strings(thread, options.vm_arguments);
}

Result<Object*> temporary_directory(Thread& thread) { return new_platform_string(thread, "/tmp"); }

// `sun.jvm.flags` is for the contents of a .hotspotrc file, which tamp does not read.
Result<Object*> add_agent_properties(Thread& thread, Object& properties) {
  const std::string* command = options.find_property("sun.java.command");
  const SystemProperty all[] = {{"sun.java.command", command ? *command : ""},
                                {"sun.jvm.args", fmt::format("{}", fmt::join(options.vm_arguments, " "))},
                                {"sun.jvm.flags", ""}};
  for (const SystemProperty& property : all) {
    Object* name = TRY(new_platform_string(thread, property.name));
    TRY(kPut.call_virtual(thread, properties, name, TRY(new_platform_string(thread, property.value))));
  }
  return &properties;
}

constexpr Binding kTable[] = {
    in_class("jdk/internal/util/SystemProps$Raw"),
    bind_static<"vmProperties", "()[Ljava/lang/String;", property_texts>(),
    in_class(known::kVm.name),
    bind_static<"getRuntimeArguments", "()[Ljava/lang/String;", runtime_arguments>(),
    in_class("jdk/internal/vm/VMSupport"),
    bind_static<"getVMTemporaryDirectory", "()Ljava/lang/String;", temporary_directory>(),
    bind_static<"initAgentProperties", "(Ljava/util/Properties;)Ljava/util/Properties;",
                add_agent_properties>(),
};

}  // namespace

extern constexpr Bindings kPropertyBindings = kTable;

std::map<std::string, std::string> vm_properties() {
  std::map<std::string, std::string> all;
  for (const auto& properties : {default_properties(), options.properties, {boot_library_path()}}) {
    for (const SystemProperty& property : properties) all[property.name] = property.value;
  }
  return all;
}

}  // namespace tamp
