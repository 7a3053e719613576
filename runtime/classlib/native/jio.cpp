// The printf functions that the JDK's libraries import from the VM.
#include <jni.h>

#include <cstdarg>
#include <cstdint>
#include <cstdio>

#include "runtime/classlib/native/jni_functions.h"

extern "C" {

// Unlike vsnprintf, it gives -1 if the text does not fit.
JNIEXPORT int jio_vsnprintf(char* buffer, size_t size, const char* format, va_list arguments) {
  if (static_cast<intptr_t>(size) <= 0) return -1;
  const int length = std::vsnprintf(buffer, size, format, arguments);
  return static_cast<size_t>(length) < size ? length : -1;
}

JNIEXPORT int jio_snprintf(char* buffer, size_t size, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vsnprintf(buffer, size, format, arguments);
  va_end(arguments);
  return length;
}

JNIEXPORT int jio_vfprintf(FILE* file, const char* format, va_list arguments) {
  return tamp::print_hook(file, format, arguments);
}

JNIEXPORT int jio_fprintf(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vfprintf(file, format, arguments);
  va_end(arguments);
  return length;
}

}  // extern "C"
