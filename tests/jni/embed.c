// A C program that embeds a Java VM. Usage: embed LIBJVM CLASS-PATH (destroy | exit)
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static JavaVM* vm;

static void on_vm_exit(jint status) { printf("exit hook: %d\n", status); }

static void call(JNIEnv* env, const char* name) {
  jclass type = (*env)->FindClass(env, "Embedded");
  (*env)->CallStaticVoidMethod(env, type, (*env)->GetStaticMethodID(env, type, name, "()V"));
  (*env)->ExceptionDescribe(env);
}

static void* end_while_attached(void* unused) {
  sigset_t all;  // many libraries' threads block every signal
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  JNIEnv* env;
  (*vm)->AttachCurrentThreadAsDaemon(vm, (void**)&env, NULL);
  call(env, "greet");
  call(env, "collectElsewhere");
  return NULL;
}

int main(int argc, char** argv) {
  void* library = argc == 4 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (!library) return 2;
  typeof(JNI_CreateJavaVM)* create = dlsym(library, "JNI_CreateJavaVM");
  typeof(JNI_GetCreatedJavaVMs)* created = dlsym(library, "JNI_GetCreatedJavaVMs");
  typeof(JNI_GetDefaultJavaVMInitArgs)* defaults = dlsym(library, "JNI_GetDefaultJavaVMInitArgs");
  setvbuf(stdout, NULL, _IONBF, 0);

  char class_path[4096];
  snprintf(class_path, sizeof class_path, "-Djava.class.path=%s", argv[2]);
  JavaVMOption options[] = {
      {class_path, NULL}, {"-Dgreeting=hello", NULL}, {"exit", on_vm_exit}, {"-Xunheard", NULL}};
  JavaVMInitArgs arguments = {JNI_VERSION_10, sizeof options / sizeof *options, options, JNI_TRUE};
  JavaVM* found = NULL;
  JNIEnv* env;
  jsize count;
  printf("defaults: %d\n", defaults(&arguments));
  created(&found, 1, &count);
  printf("VMs before: %d\n", count);
  printf("create: %d\n", create(&vm, (void**)&env, &arguments));
  created(&found, 1, &count);
  printf("VMs after: %d, the same: %d\n", count, found == vm);

  pthread_t thread;
  pthread_create(&thread, NULL, end_while_attached, NULL);
  pthread_join(thread, NULL);
  call(env, "greet");
  call(env, "startWorker");
  if (strcmp(argv[3], "exit") == 0) call(env, "exit");
  printf("create again: %d\n", create(&found, (void**)&env, &arguments));
  call(env, "releaseWorker");
  printf("destroy: %d\n", (*vm)->DestroyJavaVM(vm));
  created(&found, 1, &count);
  printf("VMs at the end: %d\n", count);
  return 0;
}
