// The types that the verifier gives to locals and operands (JVMS 4.10.1.2). A long or double takes two.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/java_types.h"
#include "runtime/base/result.h"
#include "runtime/classfile/symbol.h"

namespace tamp {

class ClassHierarchy;

class VerificationType {
 public:
  // The first nine are the tags in a stack map.
  enum Sort : uint32_t {
    Top,
    Integer,
    Float,
    Double,
    Long,
    Null,
    UninitializedThis,
    Named,
    Uninitialized,
    SecondHalf
  };

  // Holds the names of the types that this thread makes meanwhile.
  class Names {
   public:
    Names() : outer_(innermost) { innermost = this; }
    ~Names() { innermost = outer_; }
    Names(const Names&) = delete;
    Names& operator=(const Names&) = delete;

    static Symbol hold(std::string_view name) { return innermost->symbols_.hold(name); }

   private:
    [[gnu::tls_model("initial-exec")]] static inline thread_local Names* innermost = nullptr;

    Names* outer_;
    HeldSymbols symbols_;
  };

  constexpr VerificationType(Sort sort = Top) : sort_(sort) {}
  static VerificationType named(Symbol class_name) {
    return {Named, static_cast<uint32_t>(reinterpret_cast<uintptr_t>(class_name.entry()))};
  }
  static VerificationType named(std::string_view class_name) { return named(Names::hold(class_name)); }
  static VerificationType uninitialized(int new_bci) {
    return {Uninitialized, static_cast<uint32_t>(new_bci)};
  }
  static VerificationType of_letter(char descriptor_letter);  // of a primitive type
  static VerificationType of(std::string_view field_descriptor);

  Sort sort() const { return sort_; }
  Symbol name() const { return Symbol(reinterpret_cast<const Symbol::Entry*>(uintptr_t{detail_})); }
  int new_bci() const { return static_cast<int>(detail_); }

  bool is_wide() const { return sort_ == Long || sort_ == Double; }
  bool is_reference() const { return sort_ >= Null && sort_ <= Uninitialized; }
  bool is_array() const { return sort_ == Named && name().c_str()[0] == '['; }
  Type element_type() const { return type_of(name().c_str()[1]); }            // of an array
  VerificationType component() const { return of(name().text().substr(1)); }  // of an array

  bool operator==(const VerificationType&) const = default;
  // A value of any class may be assigned to an interface: calls check that when they run.
  Result<bool> is_assignable_to(VerificationType target, ClassHierarchy& hierarchy) const {
    if (*this == target || target.sort_ == Top) return true;
    if (target.sort_ != Named || sort_ != Named) return target.sort_ == Named && sort_ == Null;
    return is_class_assignable_to(target, hierarchy);
  }

  std::string to_string() const;

 private:
  VerificationType(Sort sort, uint32_t detail) : sort_(sort), detail_(detail) {}
  Result<bool> is_class_assignable_to(VerificationType target, ClassHierarchy& hierarchy) const;

  Sort sort_;
  uint32_t detail_ = 0;
};

}  // namespace tamp
