#include "jit/x64/assembler.h"

#include <cstring>

#include "runtime/base/check.h"
#include "runtime/base/options.h"
#include "runtime/base/system/vector_width.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit {
namespace {

// Without this, asmjit would silently drop an instruction that it cannot encode.
class AbortOnError : public asmjit::ErrorHandler {
  void handleError(asmjit::Error /*error*/, const char* message, asmjit::BaseEmitter* /*origin*/) override {
    fatal(message);
  }
};

constexpr uint32_t kConstantAlignment = 16;
constexpr size_t kUsualJumps = 256;

// A conditional jump adds its condition to the last byte of the opcode.
constexpr uint8_t kShortJump = 0xeb, kLongJump = 0xe9;
constexpr uint8_t kShortBranch = 0x70, kLongBranchPrefix = 0x0f, kLongBranch = 0x80;

}  // namespace

Mem argument_address(int slot) {
  return x86::qword_ptr(kThread, static_cast<int>(offsetof(Thread, arguments) + slot * sizeof(Slot)));
}

const asmjit::CpuFeatures::X86& cpu() {
  static const asmjit::CpuFeatures features = options.jit.allows(Optimization::CpuFeatures)
                                                  ? asmjit::CpuInfo::host().features()
                                                  : asmjit::CpuFeatures();
  return features.x86();
}

int vector_bytes() {
  return options.jit.allows(Optimization::CpuFeatures) ? widest_vector_bytes(options.jit.max_vector_bytes)
                                                       : 0;
}

x86::Vec vector_register(Reg reg, int bytes) {
  if (bytes > kAvx2Bytes) return x86::zmm(reg - kXmm0);
  return bytes > kXmmBytes ? x86::Vec(x86::ymm(reg - kXmm0)) : xmm(reg);
}

Assembler::Assembler() {
  labels_.reserve(kUsualJumps);
  links_.reserve(kUsualJumps);
  static auto* const abort_on_error = new AbortOnError;
  // The handler hears only of an emitter's errors, not of the holder's own.
  CHECK(holder_.init(asmjit::Environment::host()) == asmjit::kErrorOk);
  holder_.setErrorHandler(abort_on_error);
  CHECK(holder_.attach(this) == asmjit::kErrorOk);
  addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
  sections_[0] = holder_.textSection();
  for (int i = 1; i <= kDataSection; i++) {
    const uint32_t alignment = i == kDataSection ? kConstantAlignment : 1;
    CHECK(holder_.newSection(&sections_[i], "", 0, asmjit::SectionFlags::kNone, alignment) ==
          asmjit::kErrorOk);
  }
}

void Assembler::switch_to(int section_index) { section(sections_[section_index]); }

void Assembler::change_depth(int depth) {
  CHECK(depth < kCodeSections);
  sections_left_ |= 1U << std::exchange(depth_, depth);
  switch_to(depth);
}

// --- Jumps ---

void Assembler::jmp(Label target) {
  const uint8_t instruction[] = {kLongJump, 0, 0, 0, 0};
  if (!try_short_jump(kShortJump, target)) long_jump(instruction, target);
}

void Assembler::j(CondCode condition, Label target) {
  const auto code = static_cast<uint8_t>(condition);
  const uint8_t instruction[] = {kLongBranchPrefix, static_cast<uint8_t>(kLongBranch + code), 0, 0, 0, 0};
  if (!try_short_jump(kShortBranch + code, target)) long_jump(instruction, target);
}

// Only the distance of a backward jump within a section is known in time. Any other is far, as marks go.
bool Assembler::try_short_jump(uint8_t opcode, Label target) {
  constexpr int kBytes = 2;
  const int64_t distance = int64_t{labels_[target.index]} - (mark() + kBytes);
  if (distance != static_cast<int8_t>(distance)) return false;
  const uint8_t instruction[kBytes] = {opcode, static_cast<uint8_t>(distance)};
  embed(instruction, kBytes);
  return true;
}

void Assembler::long_jump(std::span<const uint8_t> instruction, Label target) {
  embed(instruction.data(), instruction.size());
  links_.push_back({static_cast<Mark>(mark() - sizeof(int32_t)), mark(), target});
}

void Assembler::fill_links(uint8_t* code) const {
  for (const Link& link : links_) {
    const Mark target = labels_[link.target.index];
    CHECK(target != kUnbound);
    const uint32_t distance = offset_of(target) - offset_of(link.origin);
    std::memcpy(code + offset_of(link.field), &distance, sizeof(distance));
  }
}

// --- Data ---

Mem Assembler::begin_data(uint32_t alignment) {
  const asmjit::Label label = newLabel();
  switch_to(kDataSection);
  align(asmjit::AlignMode::kZero, alignment);
  bind(label);
  return x86::ptr(label);
}

Mem Assembler::constant(uint64_t bits) {
  const uint64_t words[] = {bits, 0};
  return constant({reinterpret_cast<const uint8_t*>(words), sizeof(words)});
}

Mem Assembler::constant(std::span<const uint8_t> bytes) {
  const Mem address = begin_data(kConstantAlignment);
  embed(bytes.data(), bytes.size());
  switch_to(depth_);
  return address;
}

Mem Assembler::jump_table(std::span<const Label> targets) {
  const Mem address = begin_data(sizeof(int32_t));
  const Mark start = mark_at(kDataSection, offset());
  for (const Label target : targets) {
    links_.push_back({mark_at(kDataSection, offset()), start, target});
    embedInt32(0);
  }
  switch_to(depth_);
  return address;
}

// --- Moves ---

void Assembler::move_immediate(Reg to, uint64_t bits) {
  if (is_xmm(to)) {
    if (bits == 0)
      xorps(xmm(to), xmm(to));
    else
      movsd(xmm(to), constant(bits));
  } else if (bits == 0) {
    xor_(gp32(to), gp32(to));
  } else {
    mov(bits <= UINT32_MAX ? gp32(to) : gp64(to), bits);
  }
}

void Assembler::move(Reg to, Reg from) {
  if (to == from) return;
  if (is_xmm(to) && is_xmm(from))
    movaps(xmm(to), xmm(from));
  else if (is_xmm(to))
    movq(xmm(to), gp64(from));
  else if (is_xmm(from))
    movq(gp64(to), xmm(from));
  else
    mov(gp64(to), gp64(from));
}

void Assembler::load(Reg to, const Mem& from) {
  if (is_xmm(to))
    movsd(xmm(to), from);
  else
    mov(gp64(to), from);
}

void Assembler::store(const Mem& to, Reg from) {
  if (is_xmm(from))
    movsd(to, xmm(from));
  else
    mov(to, gp64(from));
}

void Assembler::move_vector(Reg to, Reg from) {
  if (to != from) vmovaps(vector_register(to), vector_register(from));
}

void Assembler::load_vector(Reg to, Mem from) {
  from.setSize(vector_bytes());
  vmovups(vector_register(to), from);
}

void Assembler::store_vector(Mem to, Reg from) {
  to.setSize(vector_bytes());
  vmovups(to, vector_register(from));
}

// --- Laying out ---

const uint8_t* Assembler::finish(CompiledCode* owner) {
  CHECK(holder_.flatten() == asmjit::kErrorOk && holder_.resolveUnresolvedLinks() == asmjit::kErrorOk);
  CHECK(!holder_.hasUnresolvedLinks());
  const size_t size = holder_.codeSize();
  const CodeSpace space = allocate_code(size, owner);
  if (space.executable == nullptr) return nullptr;
  CHECK(holder_.relocateToBase(reinterpret_cast<uintptr_t>(space.executable)) == asmjit::kErrorOk);
  CHECK(holder_.copyFlattenedData(space.writable, size) == asmjit::kErrorOk);
  fill_links(space.writable);
  return space.executable;
}

uint32_t Assembler::offset_of(Mark mark) const {
  return static_cast<uint32_t>(sections_[section_of(mark)]->offset()) + offset_in_section(mark);
}

}  // namespace tamp::jit
