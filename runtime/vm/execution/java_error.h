// The throwables that the VM raises itself.
#pragma once

#include <cstdint>

#define TAMP_JAVA_ERRORS(X)                                              \
  X(AbstractMethod, "java/lang/AbstractMethodError")                     \
  X(Arithmetic, "java/lang/ArithmeticException")                         \
  X(ArrayIndexOutOfBounds, "java/lang/ArrayIndexOutOfBoundsException")   \
  X(ArrayStore, "java/lang/ArrayStoreException")                         \
  X(ClassCast, "java/lang/ClassCastException")                           \
  X(ClassCircularity, "java/lang/ClassCircularityError")                 \
  X(ClassFormat, "java/lang/ClassFormatError")                           \
  X(ClassNotFound, "java/lang/ClassNotFoundException")                   \
  X(CloneNotSupported, "java/lang/CloneNotSupportedException")           \
  X(ExceptionInInitializer, "java/lang/ExceptionInInitializerError")     \
  X(IllegalAccess, "java/lang/IllegalAccessError")                       \
  X(IllegalAccessException, "java/lang/IllegalAccessException")          \
  X(IllegalArgument, "java/lang/IllegalArgumentException")               \
  X(IllegalMonitorState, "java/lang/IllegalMonitorStateException")       \
  X(IllegalState, "java/lang/IllegalStateException")                     \
  X(IllegalThreadState, "java/lang/IllegalThreadStateException")         \
  X(IncompatibleClassChange, "java/lang/IncompatibleClassChangeError")   \
  X(IndexOutOfBounds, "java/lang/IndexOutOfBoundsException")             \
  X(Instantiation, "java/lang/InstantiationError")                       \
  X(InstantiationException, "java/lang/InstantiationException")          \
  X(Internal, "java/lang/InternalError")                                 \
  X(Interrupted, "java/lang/InterruptedException")                       \
  X(Linkage, "java/lang/LinkageError")                                   \
  X(NegativeArraySize, "java/lang/NegativeArraySizeException")           \
  X(NoClassDefFound, "java/lang/NoClassDefFoundError")                   \
  X(NoSuchField, "java/lang/NoSuchFieldError")                           \
  X(NoSuchMethod, "java/lang/NoSuchMethodError")                         \
  X(NullPointer, "java/lang/NullPointerException")                       \
  X(OutOfMemory, "java/lang/OutOfMemoryError")                           \
  X(Security, "java/lang/SecurityException")                             \
  X(StackOverflow, "java/lang/StackOverflowError")                       \
  X(StringIndexOutOfBounds, "java/lang/StringIndexOutOfBoundsException") \
  X(UnsatisfiedLink, "java/lang/UnsatisfiedLinkError")                   \
  X(UnsupportedClassVersion, "java/lang/UnsupportedClassVersionError")   \
  X(UnsupportedOperation, "java/lang/UnsupportedOperationException")     \
  X(Verify, "java/lang/VerifyError")

namespace tamp {

enum class JavaError : uint8_t {
#define X(enumerator, class_name) enumerator,
  TAMP_JAVA_ERRORS(X)
#undef X
};

}  // namespace tamp
