// Takes compiled code out of use when a tool has changed what it stands for: it has inlined a method that has
// been redefined since, or one that a debugger wants to follow. Its activations go on in the interpreter.
#pragma once

namespace tamp {

struct Method;
struct Thread;

// --- At a safepoint of all threads ---

// The VM stops using its own shortcut and intrinsic for this original method. `drop_outdated_code` comes
// next.
void forget_meaning(Method& method);
void drop_outdated_code();
void drop_all_code();

// --- Afterwards ---

// Waits a little for the frames that were in a slow path which cannot be left.
void wait_for_outdated_frames(Thread& caller);

// Deoptimises the frames of outdated code, and all compiled frames if the thread must interpret. If one of
// them cannot leave yet, the thread tries again when it comes back there. It is stopped, or is the present
// one.
void leave_outdated_frames(Thread& thread);

}  // namespace tamp
