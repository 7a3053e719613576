// asmjit's Assembler, with sections that keep cold paths behind the hot code, and names for what compiled
// code addresses.
//
// It keeps the labels of jumps itself. Every third instruction is a jump, most of them into another section,
// and linking those through asmjit's general tables takes a tenth of the time of a compilation.
#pragma once

#define ASMJIT_NO_BUILDER
#define ASMJIT_NO_COMPILER
#include <asmjit/x86.h>

#include <span>
#include <utility>

#include "jit/code/calling_convention.h"
#include "jit/code/code_cache.h"
#include "jit/plan/arena.h"
#include "jit/x64/mark.h"
#include "runtime/base/check.h"
#include "runtime/base/java_types.h"
#include "runtime/object/layout.h"

namespace tamp::jit {

namespace x86 = asmjit::x86;
using asmjit::Imm;
using asmjit::InstId;
using x86::CondCode;
using x86::Gp;
using x86::Mem;
using x86::Xmm;
namespace Inst = x86::Inst;

inline constexpr x86::Gpq kThread = x86::r15, kScratch = x86::r11;
inline constexpr x86::Gpd kScratch32 = x86::r11d;
inline constexpr Xmm kScratchXmm = x86::xmm15;

inline Gp gp64(Reg reg) { return x86::gpq(reg); }
inline Gp gp32(Reg reg) { return x86::gpd(reg); }
inline Gp gp(Reg reg, Kind kind) { return kind == Kind::Int ? gp32(reg) : gp64(reg); }
inline Xmm xmm(Reg reg) { return x86::xmm(reg - kXmm0); }

inline Mem cell_address(int cell) { return x86::qword_ptr(x86::rbp, cell_offset(cell)); }
// Metadata lies below 2 GB, so its address is an immediate or a displacement.
inline Imm metadata(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
template <typename T>
Mem metadata_field(const T& field) {
  return x86::ptr_abs(reinterpret_cast<uintptr_t>(&field), sizeof(T));
}
// MEMBER(kThread, Thread, object) is that member of the structure to which the register points.
#define MEMBER(base, Structure, member) x86::ptr(base, offsetof(Structure, member), sizeof(Structure::member))
Mem argument_address(int slot);  // in Thread::arguments

// What this CPU offers beyond baseline x86-64, or nothing under -Xjit:disable=cpu-features.
const asmjit::CpuFeatures::X86& cpu();

inline constexpr int kXmmBytes = 16, kAvx2Bytes = 32, kAvx512Bytes = 64;
// The widest that the processor has and the options allow; 0 if it has no AVX2.
int vector_bytes();
// The narrowest view of the register that holds so many bytes.
x86::Vec vector_register(Reg reg, int bytes = vector_bytes());

struct Label {
  int index = -1;

  bool is_valid() const { return index >= 0; }
  bool operator==(const Label&) const = default;
};

class Assembler : public x86::Assembler {
 public:
  Assembler();

  Mark mark() const { return mark_at(depth_, offset()); }
  Mark end_of(int section) const { return mark_at(section, sections_[section]->bufferSize()); }
  // A bit for each other section that has been the current one since the last call.
  uint32_t take_sections_left() { return std::exchange(sections_left_, 0) & ~(1U << depth_); }

  Mark mark_of(Label bound) const { return labels_[bound.index]; }

  bool is_out_of_line() const { return depth_ > 0; }

  Label new_label() {
    labels_.push_back(kUnbound);
    return {static_cast<int>(labels_.size()) - 1};
  }
  using x86::Assembler::bind;
  void bind(Label label) { CHECK(std::exchange(labels_[label.index], mark()) == kUnbound); }

  void bind_with(Label label, Label bound) {
    CHECK(std::exchange(labels_[label.index], mark_of(bound)) == kUnbound);
  }
  using x86::Assembler::jmp;
  void jmp(Label target);
  // The instruction ends in 32 bits for the distance.
  void long_jump(std::span<const uint8_t> instruction, Label target);
  void j(CondCode condition, Label target);
  void ja(Label target) { j(CondCode::kA, target); }
  void jae(Label target) { j(CondCode::kAE, target); }
  void jb(Label target) { j(CondCode::kB, target); }
  void jbe(Label target) { j(CondCode::kBE, target); }
  void jc(Label target) { j(CondCode::kC, target); }
  void je(Label target) { j(CondCode::kE, target); }
  void jg(Label target) { j(CondCode::kG, target); }
  void jge(Label target) { j(CondCode::kGE, target); }
  void jnc(Label target) { j(CondCode::kNC, target); }
  void jne(Label target) { j(CondCode::kNE, target); }
  void jnz(Label target) { j(CondCode::kNZ, target); }
  void jo(Label target) { j(CondCode::kO, target); }
  void jp(Label target) { j(CondCode::kP, target); }
  void js(Label target) { j(CondCode::kS, target); }
  void jz(Label target) { j(CondCode::kZ, target); }

  // A 16-byte aligned constant in the data that follows the code. Its upper half is zero.
  Mem constant(uint64_t bits);
  Mem constant(std::span<const uint8_t> bytes);
  // A table in that data, of each target's distance from the table, in 32 bits.
  Mem jump_table(std::span<const Label> targets);

  // Uses the shortest form. Zero clobbers the flags.
  void move_immediate(Reg to, uint64_t bits);
  void move(Reg to, Reg from);
  void load(Reg to, const Mem& from);
  void store(const Mem& to, Reg from);
  // These take the whole of a vector register.
  void move_vector(Reg to, Reg from);
  void load_vector(Reg to, Mem from);
  void store_vector(Mem to, Reg from);

  // Lays the sections out in the code cache, and gives their start; null if the cache is full.
  const uint8_t* finish(CompiledCode* owner);
  uint32_t offset_of(Mark mark) const;
  uint32_t hot_size() const { return static_cast<uint32_t>(sections_[0]->bufferSize()); }
  uint32_t total_size() const { return static_cast<uint32_t>(holder_.codeSize()); }

 private:
  friend class ColdPath;
  static constexpr int kDataSection = kCodeSections;

  static constexpr Mark kUnbound = UINT32_MAX;

  // A 32-bit distance, to be filled in once the code is laid out.
  struct Link {
    Mark field;
    Mark origin;
    Label target;
  };

  bool try_short_jump(uint8_t opcode, Label target);
  Mem begin_data(uint32_t alignment);
  void fill_links(uint8_t* code) const;
  void switch_to(int section_index);
  void change_depth(int depth);

  asmjit::CodeHolder holder_;
  asmjit::Section* sections_[kDataSection + 1] = {};
  ArenaVector<Mark> labels_;
  ArenaVector<Link> links_;
  int depth_ = 0;
  uint32_t sections_left_ = 0;
};

// While it exists, code goes out of line. The virtual frame must not change meanwhile, since the hot path
// goes on from the same state.
class ColdPath {
 public:
  explicit ColdPath(Assembler& assembler) : assembler_(assembler) {
    assembler.change_depth(assembler.depth_ + 1);
  }
  ColdPath(Assembler& assembler, Label start) : ColdPath(assembler) { assembler.bind(start); }
  ~ColdPath() { assembler_.change_depth(assembler_.depth_ - 1); }
  ColdPath(const ColdPath&) = delete;
  ColdPath& operator=(const ColdPath&) = delete;

 private:
  Assembler& assembler_;
};

}  // namespace tamp::jit
