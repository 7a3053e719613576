// The native methods of Stores.java.
#include <jni.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(type, name, ...) \
  JNIEXPORT type Java_Stores_##name(JNIEnv* env, jclass stores __VA_OPT__(, ) __VA_ARGS__)

NATIVE(void, setField, jobject holder, jobject value) {
  JNI(SetObjectField, holder, JNI(GetFieldID, stores, "field", "Ljava/lang/Object;"), value);
}

NATIVE(void, setStatic, jobject value) {
  JNI(SetStaticObjectField, stores, JNI(GetStaticFieldID, stores, "shared", "Ljava/lang/Object;"), value);
}

NATIVE(void, setElement, jobjectArray array, jint index, jobject value) {
  JNI(SetObjectArrayElement, array, index, value);
}

NATIVE(jobjectArray, filledWith, jint length, jobject value) {
  return JNI(NewObjectArray, length, JNI(FindClass, "java/lang/Object"), value);
}

NATIVE(jlong, newGlobal, jobject value, jboolean is_weak) {
  return (jlong)(is_weak ? JNI(NewWeakGlobalRef, value) : JNI(NewGlobalRef, value));
}

NATIVE(jobject, ofGlobal, jlong reference) { return JNI(NewLocalRef, (jobject)reference); }

// The array's elements are borrowed during the collections, too.
NATIVE(jintArray, keptInALocal, jint number) {
  jintArray array = JNI(NewIntArray, 2);
  jint* elements = JNI(GetIntArrayElements, array, NULL);
  elements[0] = number;
  JNI(CallStaticVoidMethod, stores, JNI(GetStaticMethodID, stores, "makeGarbage", "()V"));
  elements[1] = elements[0] + 1;
  JNI(ReleaseIntArrayElements, array, elements, 0);
  return array;
}
