// Joins the parts of the VM and starts it.
#pragma once

#include <jni.h>

namespace tamp {

struct Thread;

// Reads `arguments` and the environment into `options`. Unless it gives JNI_OK, it has said why.
[[nodiscard]] jint configure(const JavaVMInitArgs& arguments);

// Call it once, after `configure`. The calling thread becomes "main", and comes back inside Java.
Thread& start_vm();

// Tells tools that the VM ends, and writes its reports. The thread is outside Java.
void finish_vm(Thread& thread);

}  // namespace tamp
