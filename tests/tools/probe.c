// A native agent that prints what JVMTI tells it about Probing.java.
#include <jvmti.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static jvmtiEnv* tool;
static atomic_long freed, collections;

static void JNICALL on_init(jvmtiEnv* env, JNIEnv* jni, jthread thread) {
  jvmtiThreadInfo info;
  (*env)->GetThreadInfo(env, thread, &info);
  printf("VMInit in %s\n", info.name);
}

static void JNICALL on_death(jvmtiEnv* env, JNIEnv* jni) { printf("VMDeath; collected: %d\n", collections > 0); }
static void JNICALL on_free(jvmtiEnv* env, jlong tag) { freed += tag > 1000; }
static void JNICALL on_collection(jvmtiEnv* env) { collections++; }

static void JNICALL on_read(jvmtiEnv* env, JNIEnv* jni, jthread thread, jmethodID method, jlocation location, jclass holder, jobject object, jfieldID field) {
  printf("read at %ld\n", (long)location);
}
static void JNICALL on_write(jvmtiEnv* env, JNIEnv* jni, jthread thread, jmethodID method, jlocation location, jclass holder, jobject object, jfieldID field,
                             char type, jvalue value) {
  printf("written: %c %d\n", type, value.s);
}

static jint start_debugging(void) {
  const jvmtiCapabilities wanted = {.can_generate_field_access_events = 1, .can_generate_field_modification_events = 1,
                                    .can_suspend = 1, .can_pop_frame = 1, .can_signal_thread = 1};
  const jvmtiEventCallbacks callbacks = {.FieldAccess = on_read, .FieldModification = on_write};
  return (*tool)->AddCapabilities(tool, &wanted) | (*tool)->SetEventCallbacks(tool, &callbacks, sizeof callbacks) |
         (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_FIELD_ACCESS, NULL) |
         (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_FIELD_MODIFICATION, NULL);
}

static jint start(JavaVM* vm, const char* how, const char* options) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  printf("%s %s\n", how, options);
  if (strcmp(options, "fail") == 0 || (*vm)->GetEnv(vm, (void**)&tool, JVMTI_VERSION_1_2) != JNI_OK) return 5;
  if (strcmp(options, "debug") == 0) return start_debugging();
  const jvmtiCapabilities wanted = {.can_tag_objects = 1, .can_generate_object_free_events = 1, .can_generate_garbage_collection_events = 1};
  const jvmtiEventCallbacks callbacks = {.VMInit = on_init, .VMDeath = on_death, .ObjectFree = on_free, .GarbageCollectionFinish = on_collection};
  const jvmtiEvent events[] = {JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH, JVMTI_EVENT_OBJECT_FREE, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH};
  jint errors = (*tool)->AddCapabilities(tool, &wanted) | (*tool)->SetEventCallbacks(tool, &callbacks, sizeof callbacks);
  for (size_t i = 0; i < sizeof events / sizeof *events; i++) errors |= (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, events[i], NULL);
  return errors;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* reserved) { return start(vm, "OnLoad", options); }
JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* reserved) { return start(vm, "OnAttach", options); }
JNIEXPORT void JNICALL Agent_OnUnload(JavaVM* vm) { printf("OnUnload\n"); }

static void print_status(const char* what, jvmtiError status) {
  char* name;
  (*tool)->GetErrorName(tool, status, &name);
  printf("%s: %s\n", what, name);
  (*tool)->Deallocate(tool, (unsigned char*)name);
}

JNIEXPORT void JNICALL Java_Probing_printCapabilities(JNIEnv* jni, jclass type) {
  char* name;
  jint count;
  const jvmtiCapabilities too_late = {.can_generate_breakpoint_events = 1};
  print_status("breakpoints", (*tool)->AddCapabilities(tool, &too_late));
  print_status("no capability", (*tool)->GetSourceFileName(tool, type, &name));
  print_status("no event", (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_SINGLE_STEP, NULL));
  print_status("no class", (*tool)->GetClassStatus(tool, NULL, &count));
  print_status("no result", (*tool)->GetClassStatus(tool, type, NULL));
  print_status("no thread", (*tool)->GetFrameCount(tool, type, &count));
  print_status("no flag", (*tool)->SetVerboseFlag(tool, (jvmtiVerboseFlag)-1, JNI_TRUE));
  print_status("no event again", (*tool)->GenerateEvents(tool, JVMTI_EVENT_BREAKPOINT));
}

JNIEXPORT void JNICALL Java_Probing_useWatchedField(JNIEnv* jni, jclass type, jobject node) {
  jclass holder = (*jni)->GetObjectClass(jni, node);
  jfieldID field = (*jni)->GetFieldID(jni, holder, "small", "S");
  (*tool)->SetFieldAccessWatch(tool, holder, field);
  (*tool)->SetFieldModificationWatch(tool, holder, field);
  (*jni)->SetShortField(jni, node, field, (jshort)((*jni)->GetShortField(jni, node, field) + 1));
}

JNIEXPORT void JNICALL Java_Probing_popAndStop(JNIEnv* jni, jclass type, jthread thread, jobject exception) {
  print_status("pop no thread", (*tool)->PopFrame(tool, NULL));
  print_status("stop no thread", (*tool)->StopThread(tool, NULL, exception));
  (*tool)->SuspendThread(tool, thread);
  print_status("pop", (*tool)->PopFrame(tool, thread));
  print_status("stop", (*tool)->StopThread(tool, thread, exception));
  (*tool)->ResumeThread(tool, thread);
}

JNIEXPORT void JNICALL Java_Probing_tag(JNIEnv* jni, jclass type, jobject object, jlong tag) { (*tool)->SetTag(tool, object, tag); }
JNIEXPORT jlong JNICALL Java_Probing_freedTags(JNIEnv* jni, jclass type) { return freed; }

// By tag, since a walk may take any order.
static char notes[7][200];

#define NOTE(tag, ...) snprintf(notes[tag] + strlen(notes[tag]), sizeof *notes - strlen(notes[tag]), __VA_ARGS__)

static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong class_tag, jlong referrer_class_tag,
                                 jlong size, jlong* tag, jlong* referrer_tag, jint length, void* data) {
  if (*tag == 0) return 0;
  if (info != NULL && kind != JVMTI_HEAP_REFERENCE_CONSTANT_POOL)
    NOTE(*tag, " from %ld, kind %d, index %d;", (long)*referrer_tag, kind, info->field.index);
  return JVMTI_VISIT_OBJECTS;
}

static jint JNICALL on_object(jlong class_tag, jlong size, jlong* tag, jint length, void* data) {
  NOTE(*tag, " class %ld, length %d;", (long)class_tag, length);
  return 0;
}

static jint JNICALL on_field(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong class_tag, jlong* tag, jvalue value,
                             jvmtiPrimitiveType type, void* data) {
  if (class_tag != 0) NOTE(*tag, " field %d is %c %d;", info->field.index, type, value.s);
  return 0;
}

static jint JNICALL on_string(jlong class_tag, jlong size, jlong* tag, const jchar* text, jint length, void* data) {
  NOTE(*tag, " %d letters from %c;", length, text[0]);
  return 0;
}

JNIEXPORT void JNICALL Java_Probing_printTagged(JNIEnv* jni, jclass type, jobject start) {
  const jvmtiHeapCallbacks following = {.heap_reference_callback = on_reference};
  const jvmtiHeapCallbacks iterating = {.heap_iteration_callback = on_object, .primitive_field_callback = on_field, .string_primitive_value_callback = on_string};
  print_status("follow", (*tool)->FollowReferences(tool, 0, NULL, start, &following, NULL));
  print_status("iterate", (*tool)->IterateThroughHeap(tool, JVMTI_HEAP_FILTER_UNTAGGED, NULL, &iterating, NULL));
  for (int tag = 1; tag < 7; tag++) printf("%d:%s\n", tag, notes[tag]);
}

JNIEXPORT void JNICALL Java_Probing_printStack(JNIEnv* jni, jclass type) {
  jvmtiFrameInfo frames[5];
  jint count = 0;
  (*tool)->GetStackTrace(tool, NULL, 0, 5, frames, &count);
  for (jint i = 0; i < count; i++) {
    char *name, *signature;
    (*tool)->GetMethodName(tool, frames[i].method, &name, &signature, NULL);
    printf("%s%s at %ld\n", name, signature, (long)frames[i].location);
  }
}
