// Library methods whose meaning the VM knows. runtime/classlib says which method is which.
#pragma once

#include <cstdint>

namespace tamp {

enum class Intrinsic : uint8_t {
  None,

  // The primitives of java.lang.invoke. They take any descriptor, have no frame, and only pick a method to
  // call with the same arguments. Linking makes one synthetic native Method for each descriptor.
  InvokeBasic,
  LinkToStatic,
  LinkToSpecial,
  LinkToVirtual,
  LinkToInterface,
};

constexpr bool is_method_handle_primitive(Intrinsic intrinsic) {
  return intrinsic >= Intrinsic::InvokeBasic && intrinsic <= Intrinsic::LinkToInterface;
}

}  // namespace tamp
