// Verifies a method against its stack maps (JVMS 4.10.1). It takes any code in a class file that has passed
// the format check, and needs no running VM: all it knows of other classes comes through ClassHierarchy.
#pragma once

#include <optional>
#include <string>

#include "runtime/base/result.h"
#include "runtime/classfile/class_file.h"
#include "runtime/classfile/symbol.h"

namespace tamp {

// Answers questions about classes, by name, as the class under verification sees them. None is about an
// array.
class ClassHierarchy {
 public:
  virtual Result<bool> is_interface(Symbol name) = 0;
  virtual Result<bool> is_subclass(Symbol name, Symbol super_name) = 0;
  // Whether the reference finds a protected member of a superclass in another package (JVMS 4.10.1.8).
  virtual Result<bool> is_foreign_protected(Symbol named_class, int member_index) = 0;

  virtual bool is_direct_superinterface(Symbol name) const = 0;
  virtual bool declares_field(int member_index) const = 0;

 protected:
  ~ClassHierarchy() = default;
};

struct ClassToVerify {
  const ConstantTable& constants;
  int major_version;
  int own_index;
  Symbol name;
  Symbol super_name;  // absent in java.lang.Object
  ClassHierarchy& hierarchy;
};

struct MethodToVerify {
  std::string_view name;
  std::string_view descriptor;
  bool is_static;
  CodeAttribute code;
};

struct Rejection {
  bool is_format_error;  // a ClassFormatError, not a VerifyError
  std::string message;
};

// Nothing if the methods are all sound. The Result fails only if the hierarchy does.
Result<std::optional<Rejection>> check_types(const ClassToVerify& type,
                                             std::span<const MethodToVerify> methods);

}  // namespace tamp
