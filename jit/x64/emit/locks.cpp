#include "jit/x64/emit/locks.h"

#include <optional>

#include "runtime/base/options.h"
#include "runtime/object/lock_word.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit::emit {
namespace {

Mem lock_stack_top() { return MEMBER(kThread, Thread, locks.top); }

constexpr int kLockEntryBytes = sizeof(LockStack::Entry);
static_assert(LockStack::Entry::kReentry == 1);

// The thread may wait there for long, and a tool may outdate its code meanwhile.
void lock_slowly(Emitter& e, Reg object) {
  e.call_runtime<runtime::lock>(object);
  e.describe_site(ExitReason::AfterLock);
}

}  // namespace

// Entering the newest lock again, as synchronized methods that call each other do, needs no atomic
// instruction.
void lock(Emitter& e, Reg object) {
  if (!options.jit.allows(Optimization::InlineLocks)) return lock_slowly(e, object);
  Assembler& as = e.as;
  const Label is_locked = as.new_label();
  const Label slow = as.new_label();
  const Label pushed = as.new_label();
  const Label done = as.new_label();
  const Gp base = gp64(object);
  const Mem word = x86::dword_ptr(base, layout::kLock);
  as.mov(kScratch, lock_stack_top());
  as.cmp(kScratch, MEMBER(kThread, Thread, locks.end));
  as.je(slow);
  as.mov(x86::ptr(kScratch), base);
  as.test(word, lock_word::kLocked);
  as.jnz(is_locked);
  as.lock().bts(word, lock_word::kLockedBit);
  as.jc(slow);
  as.bind(pushed);
  as.add(kScratch, kLockEntryBytes);
  as.mov(lock_stack_top(), kScratch);
  as.bind(done);

  const ColdPath cold(as, is_locked);
  as.inc(x86::qword_ptr(kScratch));
  as.mov(kScratch, x86::ptr(kScratch, -kLockEntryBytes));
  as.and_(kScratch, ~LockStack::Entry::kReentry);
  as.cmp(kScratch, base);
  as.mov(kScratch, lock_stack_top());
  as.je(pushed);
  as.bind(slow);
  lock_slowly(e, object);
  as.jmp(done);
}

void unlock(Emitter& e, Reg object, Label if_not_held) {
  Assembler& as = e.as;
  const Label done = as.new_label();
  std::optional<ColdPath> cold;
  if (options.jit.allows(Optimization::InlineLocks)) {
    const Label is_other = as.new_label();
    const Label has_sleepers = as.new_label();
    const Label slow = as.new_label();
    const Gp base = gp64(object);
    as.mov(kScratch, lock_stack_top());
    as.sub(kScratch, kLockEntryBytes);
    as.cmp(x86::ptr(kScratch), base);
    as.jne(is_other);
    as.mov(lock_stack_top(), kScratch);
    as.lock().sub(x86::dword_ptr(base, layout::kLock), lock_word::kLocked);
    as.js(has_sleepers);
    as.bind(done);

    cold.emplace(as, has_sleepers);
    e.call_runtime<runtime::wake_sleeper>(object);
    as.jmp(done);
    as.bind(is_other);
    as.mov(kScratch, x86::ptr(kScratch));
    as.dec(kScratch);
    as.cmp(kScratch, base);
    as.jne(slow);
    as.sub(lock_stack_top(), kLockEntryBytes);
    as.jmp(done);
    as.bind(slow);
  }
  e.call_runtime<runtime::unlock_if_held>(object);
  as.test(kScratch32, kScratch32);
  as.jz(if_not_held);
  if (cold) as.jmp(done);
}

}  // namespace tamp::jit::emit
