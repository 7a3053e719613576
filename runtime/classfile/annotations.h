// Reads annotations (JVMS 4.7.16 to 4.7.22), which the format check does not look into. Reading stops where
// the bytes make no more sense.
#pragma once

#include <functional>
#include <string_view>

#include "runtime/classfile/bytecode.h"

namespace tamp {

// Passes `visit` the place of each constant pool index in an attribute, if that holds visible annotations.
void for_each_annotation_constant(std::string_view attribute_name, Bytes body,
                                  const std::function<void(const uint8_t*)>& visit);

// Passes `visit` the index of the descriptor of each annotation in a RuntimeVisibleAnnotations attribute.
void for_each_annotation_type(Bytes body, const std::function<void(int)>& visit);

}  // namespace tamp
