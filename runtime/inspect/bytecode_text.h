// Bytecode, values and source positions in words, for listings, traces and reports.
// Nothing here resolves a reference, runs Java code or allocates an object.
#pragma once

#include <string>

#include "runtime/base/java_types.h"
#include "runtime/object/slot.h"

namespace tamp {
struct Class;
struct Method;
}  // namespace tamp

namespace tamp::inspect {

// The instruction at `bci` with its operands: "iload_1 (total)", "invokevirtual #7 Shape.area()D", "goto 4".
std::string bytecode_text(const Method& method, int bci);
// What a constant pool entry says: "Shape.area()D", "Point.x:I", "java.lang.String", "2.5f".
std::string constant_text(const Class& holder, int index);

// From the LocalVariableTable, or "this"; empty if the local has no name at that bytecode.
std::string local_name(const Method& method, int local, int bci);

std::string source_position(const Method& method, int bci);  // "Shape.java:12"
std::string short_name(const Method& method);                // "pkg.Shape.area"
std::string type_name(const Class& type);                    // "int[]"

// "7", "7L", "2.5f", "null", "\"text\"", "Shape.class", "int[3]@1b6d3586".
std::string value_text(Kind kind, Slot value);

}  // namespace tamp::inspect
