#include "jit/x64/emit/control.h"

#include <cstring>

#include "jit/plan/jit_tuning.h"
#include "runtime/base/arithmetic.h"
#include "runtime/meta/class.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit::emit {
namespace {

using Cases = std::span<const SwitchCase>;

int64_t key_range(Cases cases) { return int64_t{cases.back().key} - cases.front().key + 1; }

void jump_through_table(Assembler& as, Reg key, Reg spare, Cases cases, Label otherwise) {
  ArenaVector<Label> targets(key_range(cases), otherwise);
  for (const SwitchCase& one : cases) targets[one.key - cases.front().key] = one.target;
  const Gp entry = gp64(spare);
  as.lea(entry.r32(), x86::ptr(gp64(key), java::neg(cases.front().key)));
  as.cmp(entry.r32(), targets.size());
  as.jae(otherwise);
  as.lea(kScratch, as.jump_table(targets));
  as.movsxd(entry, x86::dword_ptr(kScratch, entry, 2));
  as.add(entry, kScratch);
  as.jmp(entry);
}

void search_cases(Assembler& as, const Gp& key, Cases cases, Label otherwise) {
  if (std::ssize(cases) < tuning::kCasesForJumpTable) {
    for (const SwitchCase& one : cases) {
      if (one.target == otherwise) continue;
      as.cmp(key, one.key);
      as.je(one.target);
    }
    return as.jmp(otherwise);
  }
  const size_t middle = cases.size() / 2;
  const Label upper_half = as.new_label();
  as.cmp(key, cases[middle].key);
  as.jge(upper_half);
  search_cases(as, key, cases.first(middle), otherwise);
  as.bind(upper_half);
  search_cases(as, key, cases.subspan(middle), otherwise);
}

}  // namespace

FrameSizeField enter_frame(Assembler& as) {
  as.push(x86::rbp);
  as.mov(x86::rbp, x86::rsp);
  as.long_().sub(x86::rsp, INT32_MAX);
  return {as.offset() - sizeof(int32_t)};
}

int set_frame_size(Assembler& as, FrameSizeField field, int cells) {
  constexpr int kStackAlignment = 16;
  constexpr int kSavedAddressCells = 1;  // see MachineFrame::detour
  CHECK(!as.is_out_of_line());
  const auto bytes =
      static_cast<int32_t>(align_up((cells + kSavedAddressCells) * sizeof(Slot), kStackAlignment));
  std::memcpy(as.bufferData() + field.offset, &bytes, sizeof(bytes));
  return bytes / static_cast<int>(sizeof(Slot));
}

void return_to_caller(Assembler& as) {
  as.clc();
  as.leave();
  as.ret();
}

void throw_to_caller(Assembler& as) {
  as.stc();
  as.leave();
  as.ret();
}

void jump_if_poll_is_due(Assembler& as, Label target) {
  as.cmp(x86::rsp, MEMBER(kThread, Thread, stack_limit));
  as.jb(target);
}

void poll(Emitter& e, std::optional<ExitReason> exit, Label if_thrown) {
  Assembler& as = e.as;
  const Label slow = as.new_label();
  const Label done = as.new_label();
  jump_if_poll_is_due(as, slow);
  as.bind(done);
  const ColdPath cold(as, slow);
  e.call_runtime<runtime::poll>();
  if (exit) e.describe_site(*exit);
  as.jnc(done);
  as.jmp(if_thrown);
}

void jump_unless_initialized(Assembler& as, const Class& type, Label target) {
  as.cmp(metadata_field(type.state), static_cast<int>(ClassState::Initialized));
  as.jne(target);
}

void ensure_initialized(Emitter& e, Class& type, Label if_thrown) {
  Assembler& as = e.as;
  const Label slow = as.new_label();
  const Label done = as.new_label();
  jump_unless_initialized(as, type, slow);
  as.bind(done);
  const ColdPath cold(as, slow);
  e.call_runtime<runtime::initialize>(type);
  as.jnc(done);
  as.jmp(if_thrown);
}

void switch_on(Assembler& as, Reg key, Reg spare, Cases cases, Label otherwise) {
  const int64_t count = std::ssize(cases);
  if (count >= tuning::kCasesForJumpTable && key_range(cases) <= count * tuning::kTableEntriesPerCase)
    jump_through_table(as, key, spare, cases, otherwise);
  else
    search_cases(as, gp32(key), cases, otherwise);
}

}  // namespace tamp::jit::emit
