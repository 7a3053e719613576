// Runs libverify, and gives it the view of a class that it imports from the VM. It numbers methods and fields
// as the class file does.
#include "runtime/classlib/boot/old_verifier.h"

#include <jni.h>

#include <algorithm>

#include "runtime/classlib/boot/jdk_libraries.h"
#include "runtime/jni/environment.h"
#include "runtime/jni/function_table.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution/access.h"

namespace tamp::classlib {
namespace {

// What VerifyClassForMajorVersion answers.
enum class Verdict : jboolean { VerifyError, Sound, OutOfMemory, FormatError };

constexpr jint kMemberNotFound = -1;

// The library compares classes by their mirrors, so a new version is verified under that of its class.
thread_local const Class* being_verified = nullptr;

const Class& described_by(jclass mirror) {
  const Class& type = class_of(mirror);
  return being_verified != nullptr && being_verified->redefined == &type ? *being_verified : type;
}

const ConstantPool& constants_of(jclass mirror) { return *described_by(mirror).constants; }
const Method& method_of(jclass mirror, jint index) { return described_by(mirror).methods[index]; }

// A hidden class has another name than its own entry says.
const char* class_name_at(jclass mirror, jint index) {
  const Class& type = described_by(mirror);
  return (index == type.own_index ? type.name : type.constants->class_name(index)).c_str();
}

const char* member_class_name(jclass mirror, jint index) {
  return class_name_at(mirror, constants_of(mirror).member_class_index(index));
}

template <typename Member>
jint flags_of(const Member* member) {
  return member ? member->flags.bits : kMemberNotFound;
}

}  // namespace

Result<void> verify_old_class(Thread& thread, Class& type) {
  using Verify = Verdict(JNIEnv*, jclass, char* message, jint capacity, jint major_version);
  static auto* const verify = jdk_function<Verify>("verify", "VerifyClassForMajorVersion");
  constexpr size_t kRoomForMessage = 512;
  std::string message(type.name.text().size() + kRoomForMessage, '\0');
  Verdict verdict;
  const Class* outer = std::exchange(being_verified, &type);
  {
    NativeCall call(thread);
    verdict = verify(call.env(), reinterpret_cast<jclass>(type.identity().mirror), message.data(),
                     static_cast<jint>(message.size()), type.major_version);
  }
  being_verified = outer;
  if (thread.pending_exception) return Thrown{};
  if (verdict == Verdict::Sound) return {};
  const JavaError error = verdict == Verdict::VerifyError   ? JavaError::Verify
                          : verdict == Verdict::OutOfMemory ? JavaError::OutOfMemory
                                                            : JavaError::ClassFormat;
  return thread.raise(error, message.substr(0, message.find('\0')));
}

// Symbols last as long as their class, so the text that these hand out needs no releasing.
extern "C" {

JNIEXPORT void JVM_ReleaseUTF(const char* /*text*/) {}

// --- Classes ---

JNIEXPORT jclass JVM_FindClassFromClass(JNIEnv* env, const char* name, jboolean initializes, jclass from) {
  return static_cast<jclass>(enter_vm(env, [&](Thread& thread) -> Result<Object*> {
    HeldSymbols held;
    const Symbol symbol = held.hold(name);
    Class& user = from ? class_of(from) : *library_layout.object_class;
    Class* type = user.name == symbol ? &user : TRY(load_class_for(thread, user, symbol));
    if (initializes) TRY(ensure_initialized(thread, *type));
    return type->mirror;
  }));
}

JNIEXPORT const char* JVM_GetClassNameUTF(JNIEnv* /*env*/, jclass type) {
  return class_of(type).name.c_str();
}
JNIEXPORT jboolean JVM_IsInterface(JNIEnv* /*env*/, jclass type) { return class_of(type).is_interface(); }
JNIEXPORT jboolean JVM_IsSameClassPackage(JNIEnv* /*env*/, jclass first, jclass second) {
  return in_same_package(class_of(first), class_of(second));
}
JNIEXPORT jint JVM_GetClassFieldsCount(JNIEnv* /*env*/, jclass type) { return class_of(type).fields.size(); }
JNIEXPORT jint JVM_GetClassMethodsCount(JNIEnv* /*env*/, jclass type) {
  return class_of(type).methods.size();
}
JNIEXPORT jint JVM_GetFieldIxModifiers(JNIEnv* /*env*/, jclass type, jint index) {
  return class_of(type).fields[index].flags.bits;
}

// --- The constant pool ---

JNIEXPORT jint JVM_GetClassCPEntriesCount(JNIEnv* /*env*/, jclass type) {
  return class_of(type).constants ? constants_of(type).size() : 0;
}
JNIEXPORT void JVM_GetClassCPTypes(JNIEnv* /*env*/, jclass type, Tag* tags) {
  const ConstantPool* constants = described_by(type).constants;
  for (int index = 0; constants && index < constants->size(); index++) tags[index] = constants->tag(index);
}
JNIEXPORT const char* JVM_GetCPClassNameUTF(JNIEnv* /*env*/, jclass type, jint index) {
  return class_name_at(type, index);
}
JNIEXPORT const char* JVM_GetCPFieldClassNameUTF(JNIEnv* /*env*/, jclass type, jint index) {
  return member_class_name(type, index);
}
JNIEXPORT const char* JVM_GetCPMethodClassNameUTF(JNIEnv* /*env*/, jclass type, jint index) {
  return member_class_name(type, index);
}
JNIEXPORT const char* JVM_GetCPMethodNameUTF(JNIEnv* /*env*/, jclass type, jint index) {
  return constants_of(type).member_name(index).c_str();
}
JNIEXPORT const char* JVM_GetCPFieldSignatureUTF(JNIEnv* /*env*/, jclass type, jint index) {
  return constants_of(type).member_descriptor(index).c_str();
}
JNIEXPORT const char* JVM_GetCPMethodSignatureUTF(JNIEnv* /*env*/, jclass type, jint index) {
  return constants_of(type).member_descriptor(index).c_str();
}

// These two look only among the members that `holder` declares itself.
JNIEXPORT jint JVM_GetCPFieldModifiers(JNIEnv* /*env*/, jclass type, jint index, jclass holder) {
  const ConstantPool& constants = constants_of(type);
  return flags_of(
      class_of(holder).find_field(constants.member_name(index), constants.member_descriptor(index)));
}
JNIEXPORT jint JVM_GetCPMethodModifiers(JNIEnv* /*env*/, jclass type, jint index, jclass holder) {
  const ConstantPool& constants = constants_of(type);
  return flags_of(
      class_of(holder).find_method(constants.member_name(index), constants.member_descriptor(index)));
}

// --- Methods ---

JNIEXPORT jboolean JVM_IsVMGeneratedMethodIx(JNIEnv* /*env*/, jclass /*type*/, jint /*index*/) {
  return false;  // synthetic methods are in no class's list
}
JNIEXPORT jboolean JVM_IsConstructorIx(JNIEnv* /*env*/, jclass type, jint index) {
  return method_of(type, index).is_constructor();
}
JNIEXPORT const char* JVM_GetMethodIxNameUTF(JNIEnv* /*env*/, jclass type, jint index) {
  return method_of(type, index).name.c_str();
}
JNIEXPORT const char* JVM_GetMethodIxSignatureUTF(JNIEnv* /*env*/, jclass type, jint index) {
  return method_of(type, index).descriptor.c_str();
}
JNIEXPORT jint JVM_GetMethodIxModifiers(JNIEnv* /*env*/, jclass type, jint index) {
  return method_of(type, index).flags.bits;
}
JNIEXPORT jint JVM_GetMethodIxArgsSize(JNIEnv* /*env*/, jclass type, jint index) {
  return method_of(type, index).argument_slots;
}
JNIEXPORT jint JVM_GetMethodIxLocalsCount(JNIEnv* /*env*/, jclass type, jint index) {
  return method_of(type, index).max_locals;
}
JNIEXPORT jint JVM_GetMethodIxMaxStack(JNIEnv* /*env*/, jclass type, jint index) {
  return method_of(type, index).max_stack;
}
JNIEXPORT jint JVM_GetMethodIxByteCodeLength(JNIEnv* /*env*/, jclass type, jint index) {
  return method_of(type, index).code.size();
}
JNIEXPORT void JVM_GetMethodIxByteCode(JNIEnv* /*env*/, jclass type, jint index, uint8_t* copy) {
  const Bytes code = method_of(type, index).code;
  std::copy(code.begin(), code.end(), copy);
}
JNIEXPORT jint JVM_GetMethodIxExceptionsCount(JNIEnv* /*env*/, jclass type, jint index) {
  return declared_exception_indices(method_of(type, index)).size();
}
JNIEXPORT void JVM_GetMethodIxExceptionIndexes(JNIEnv* /*env*/, jclass type, jint index, uint16_t* copy) {
  for (const int class_index : declared_exception_indices(method_of(type, index))) *copy++ = class_index;
}
JNIEXPORT jint JVM_GetMethodIxExceptionTableLength(JNIEnv* /*env*/, jclass type, jint index) {
  return method_of(type, index).handlers.size();
}
JNIEXPORT void JVM_GetMethodIxExceptionTableEntry(JNIEnv* /*env*/, jclass type, jint index, jint row,
                                                  jint* copy) {
  const ExceptionHandler& handler = method_of(type, index).handlers[row];
  for (const jint part : {handler.start, handler.end, handler.target, handler.catch_type}) *copy++ = part;
}

}  // extern "C"

}  // namespace tamp::classlib
