// The part of JNI that knows the class library.
#pragma once

#include <cstdarg>
#include <cstdio>

struct JNINativeInterface_;

namespace tamp {

// Fills in what runtime/jni leaves out of the function table.
void add_library_functions(JNINativeInterface_& table);

// Where `jio_fprintf` prints. A program that embeds the VM may give its own.
inline int (*print_hook)(FILE* file, const char* format, va_list arguments) = std::vfprintf;
extern "C" [[gnu::visibility("default"), gnu::format(printf, 2, 3)]] int jio_fprintf(FILE* file,
                                                                                     const char* format, ...);

}  // namespace tamp
