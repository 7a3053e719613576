// The native methods of Waits.java. Each waits in its own way until it is released, or runs out of patience.
#define _GNU_SOURCE
#include <errno.h>
#include <jni.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define NATIVE(type, name, ...) \
  JNIEXPORT type Java_Waits_##name(JNIEnv* env, jclass waits __VA_OPT__(, ) __VA_ARGS__)

enum { kPatienceMillis = 10000 };

static atomic_int is_waiting;
static const char* volatile outcome;

NATIVE(jboolean, isWaiting) { return is_waiting; }
NATIVE(void, release) { is_waiting = 0; }

static int nap_in_poll(void) { return poll(NULL, 0, 1); }
static int nap_in_sleep(void) { return nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL); }

// Neither kind of nap is restarted after a signal's handler, whatever its flags.
static void wait_with(int (*nap)(void)) {
  outcome = "released";
  is_waiting = 1;
  for (int millis = 0; is_waiting; millis++) {
    if (nap() < 0 && errno == EINTR) outcome = "interrupted";
    if (millis == kPatienceMillis) {
      outcome = "never released";
      return;
    }
  }
}

static void wait_in_sleeps(void) { wait_with(nap_in_sleep); }

NATIVE(jstring, inPoll) {
  wait_with(nap_in_poll);
  return (*env)->NewStringUTF(env, outcome);
}

NATIVE(jstring, inSleeps) {
  wait_in_sleeps();
  return (*env)->NewStringUTF(env, outcome);
}

NATIVE(jstring, withSignalsMasked) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  wait_in_sleeps();
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return (*env)->NewStringUTF(env, outcome);
}

// The child shares the parent's memory. The parent takes no signal meanwhile, as if it waited for a slow disk.
NATIVE(jstring, inVfork) {
  outcome = "no child";
  const pid_t child = vfork();
  if (child == 0) {
    wait_in_sleeps();
    _exit(0);
  }
  waitpid(child, NULL, 0);
  return (*env)->NewStringUTF(env, outcome);
}

NATIVE(jstring, onAnotherStack) {
  enum { kStackBytes = 1 << 16 };
  ucontext_t caller, coroutine;
  getcontext(&coroutine);
  coroutine.uc_stack = (stack_t){.ss_sp = malloc(kStackBytes), .ss_size = kStackBytes};
  coroutine.uc_link = &caller;
  makecontext(&coroutine, wait_in_sleeps, 0);
  swapcontext(&caller, &coroutine);
  free(coroutine.uc_stack.ss_sp);
  return (*env)->NewStringUTF(env, outcome);
}

NATIVE(void, enter, jobject lock, jint times) {
  for (int n = 0; n < times; n++) (*env)->MonitorEnter(env, lock);
}
