// How compiled methods call each other, and what their frames look like. Registers go by their x86 numbers,
// and the XMM registers follow from 16.
//
// A call passes the Method in rax and argument slots 0 to 5 in kArgumentRegisters, floating-point ones as
// bits. Further slots go in Thread::arguments. The result comes back in rax, and the carry flag says that an
// exception is pending. No register survives a call but rbp and r15.
//
//   [rbp + 8]  return address
//   [rbp]      caller's rbp
//   [rbp - 8]  cell 0, cell 1, ... downwards. Cell n is the home of slot n, counting on through inlined
//   methods.
//
// A runtime stub's frame has the same shape, and cell n holds the saved register n.
#pragma once

#include <cstdint>

#include "runtime/meta/frame.h"

namespace tamp::jit {

using Reg = int8_t;
using RegisterSet = uint32_t;

inline constexpr Reg kNoRegister = -1;
inline constexpr Reg kRax = 0, kRcx = 1, kRdx = 2, kRbx = 3, kRsp = 4, kRbp = 5, kRsi = 6, kRdi = 7, kR8 = 8,
                     kR9 = 9, kR10 = 10, kR11 = 11, kR12 = 12, kR13 = 13, kR14 = 14, kR15 = 15, kXmm0 = 16,
                     kXmm15 = 31;
inline constexpr int kRegisterCount = 32;

inline constexpr Reg kArgumentRegisters[] = {kRdi, kRsi, kRdx, kRcx, kR8, kR9};
inline constexpr int kRegisterArguments = 6;

constexpr RegisterSet bit(Reg reg) { return RegisterSet{1} << reg; }
constexpr bool is_xmm(Reg reg) { return reg >= kXmm0; }

// r15 holds the Thread. r11 and xmm15 are scratch: any template may use them, and none keeps a value there.
inline constexpr RegisterSet kGeneralRegisters = 0xffff & ~(bit(kRsp) | bit(kRbp) | bit(kR11) | bit(kR15));
inline constexpr RegisterSet kXmmRegisters = 0xffff0000 & ~bit(kXmm15);

constexpr int cell_offset(int cell) { return -static_cast<int>(sizeof(Slot)) * (cell + 1); }
inline Slot cell_of(const MachineFrame& frame, int cell) {
  return reinterpret_cast<const Slot*>(&frame)[-1 - cell];
}

}  // namespace tamp::jit
