// The operations of the optimiser's graph, as one table.
//
// A *proof* is a Guard, a Proof or an Anchor. It has no value. An operation that is safe only after a check
// takes one as its last input, and so cannot be moved above that check.
#pragma once

#include <cstdint>
#include <string_view>

namespace tamp::jit::optimizer {

enum class Nature : uint8_t {
  Floating,  // it is in no block
  Pure,      // it may be shared, and move to wherever its inputs are known
  Pinned,    // it stays in its place, but goes if nothing uses it
  Effect,
  End,  // of a block
};

// clang-format off
//  name                 nature       inputs, and what else the node holds
#define TAMP_NODES(X)                                                                                      \
  X(Constant,            Floating) /* `bits` */                                                            \
  X(Unallocated,         Floating) /* in a frame state: its object number `bits` */                        \
  X(Parameter,           Pinned)   /* the slot `bits` at the entry */                                      \
  X(Phi,                 Pinned)   /* one for each predecessor */                                          \
  X(Refine,              Pure)     /* value, proof: the same value, with more facts */                     \
  X(Proof,               Pure)     /* the values whose own facts have made a guard needless */             \
  X(Anchor,              Pinned)   /* a proof by whatever has led to this place */                         \
  X(Guard,               Effect)   /* left, right: deoptimises unless `test` holds */                      \
  X(Select,              Pure)     /* left, right, the value if `test` holds, the value otherwise */       \
  X(Add,                 Pure)                                                                             \
  X(Subtract,            Pure)                                                                             \
  X(Multiply,            Pure)                                                                             \
  X(Divide,              Pure)     /* integers take a proof that the divisor is not zero */                \
  X(Remainder,           Pure)                                                                             \
  X(Negate,              Pure)                                                                             \
  X(And,                 Pure)                                                                             \
  X(Or,                  Pure)                                                                             \
  X(Xor,                 Pure)                                                                             \
  X(ShiftLeft,           Pure)                                                                             \
  X(ShiftRight,          Pure)                                                                             \
  X(ShiftRightUnsigned,  Pure)                                                                             \
  X(RotateLeft,          Pure)                                                                             \
  X(Min,                 Pure)                                                                             \
  X(Max,                 Pure)                                                                             \
  X(Abs,                 Pure)                                                                             \
  X(MultiplyHigh,        Pure)                                                                             \
  X(BitCount,            Pure)                                                                             \
  X(LeadingZeros,        Pure)                                                                             \
  X(TrailingZeros,       Pure)                                                                             \
  X(ReverseBytes,        Pure)                                                                             \
  X(CompressBits,        Pure)     /* value, mask */                                                       \
  X(ExpandBits,          Pure)                                                                             \
  X(LowestBit,           Pure)     /* `x & -x`. Only lowering makes this and the next two */               \
  X(WithoutLowestBit,    Pure)     /* `x & x - 1` */                                                       \
  X(AndNot,              Pure)     /* `~left & right` */                                                   \
  X(ToHalf,              Pure)     /* a float, to the 16 bits of half precision in a short */              \
  X(FromHalf,            Pure)                                                                             \
  X(SquareRoot,          Pure)                                                                             \
  X(Floor,               Pure)                                                                             \
  X(Ceiling,             Pure)                                                                             \
  X(RoundToEven,         Pure)                                                                             \
  X(FusedMultiplyAdd,    Pure)                                                                             \
  X(Compare,             Pure)     /* gives -1, 0 or 1, and `bits` for NaN */                              \
  X(Convert,             Pure)                                                                             \
  X(Narrow,              Pure)     /* to `type` */                                                         \
  X(RawBits,             Pure)                                                                             \
  X(KeptConstant,        Pinned)   /* constant: the same, but worth a register */                          \
  X(ArrayLength,         Pure)                                                                             \
  X(GetClass,            Pure)                                                                             \
  X(IdentityHash,        Pinned)                                                                           \
  X(CurrentThread,       Pure)                                                                             \
  X(LoadField,           Pinned)   /* object or mirror; `field()` */                                       \
  X(StoreField,          Effect)   /* object or mirror, value */                                           \
  X(LoadElement,         Pinned)   /* array, index, proof; `type`, and `bits` further elements */          \
  X(StoreElement,        Effect)   /* array, index, value, proof */                                        \
  X(StoreIf,             Effect)   /* left, right, the two of a Place, value; `type`, and its offset */    \
  X(Prefetch,            Effect)   /* the two of a Place, which need not exist; `type`, and its offset */  \
  X(LoadRaw,             Effect)   /* object or null, offset; `type`, and `bits` further bytes */          \
  X(StoreRaw,            Effect)   /* object or null, offset, value */                                     \
  X(CompareAndSet,       Effect)   /* object or null, offset, expected, value */                           \
  X(CompareAndExchange,  Effect)                                                                           \
  X(GetAndAdd,           Effect)   /* object or null, offset, value */                                     \
  X(GetAndSet,           Effect)                                                                           \
  X(OrderingFence,       Effect)   /* no access moves across it, which on x86 takes no instruction */      \
  X(FullFence,           Effect)                                                                           \
  X(SpinWait,            Effect)                                                                           \
  X(BytesEqual,          Pinned)   /* two byte arrays */                                                   \
  X(New,                 Pinned)   /* the content of each member of `layout()` */                          \
  X(NewArray,            Effect)   /* length, proof that it is not negative; `klass()` */                  \
  X(CloneArray,          Pinned)   /* array, its length; `klass()` */                                      \
  X(Lock,                Effect)                                                                           \
  X(Unlock,              Effect)                                                                           \
  X(Poll,                Effect)   /* heads the method and each loop, and has the state there */           \
  X(Initialize,          Effect)   /* `klass()` */                                                         \
  X(Call,                Effect)   /* the arguments; `callee()` */                                         \
  X(FastPath,            Effect)   /* as Call, but it does the usual cases itself; `type` that it writes */\
  X(CallRuntime,         Effect)   /* the arguments; `service()` */                                        \
  X(TakeException,       Effect)   /* the pending one, which then is no longer pending */                  \
  X(Broadcast,           Pure)     /* a scalar: it is in every lane of `vector` */                         \
  X(LaneConstants,       Pure)     /* `lane_constants()` */                                                \
  X(Lanewise,            Pure)     /* the operands of `operation()`; a shift's count may be a scalar */    \
  X(MultiplyHalves,      Pure)     /* these four are only ever such an operation: see instruction_set */   \
  X(ShuffleBytes,        Pure)                                                                             \
  X(SwapHalves,          Pure)                                                                             \
  X(Permute,             Pure)                                                                             \
  X(ConvertLanes,        Pure)     /* from lanes of the LaneType `bits` */                                 \
  X(CompareLanes,        Pure)     /* left, right: the mask of the lanes in which `test` holds */          \
  X(Blend,               Pure)     /* mask, the lanes where it is set, the other lanes */                  \
  X(JoinHalves,          Pure)     /* lower, upper */                                                      \
  X(UpperHalf,           Pure)                                                                             \
  X(Lane,                Pure)     /* vector, index */                                                     \
  X(LoadVector,          Effect)   /* object or null, index in `type`s, perhaps a mask; `bits` bytes on */ \
  X(StoreVector,         Effect)   /* object or null, index, vector, perhaps a mask */                     \
  X(UnboxVector,         Pure)     /* an object of the Vector API that has `layout()` */                   \
  X(EndVectors,          Effect)   /* scalar code follows */                                               \
  X(KeepAlive,           Effect)   /* an object that the collector must not free before this */            \
  X(Blackhole,           Effect)   /* values that must be computed */                                      \
  X(Jump,                End)                                                                              \
  X(Branch,              End)      /* left, right: to the first successor if `test` holds */               \
  X(Switch,              End)      /* key; `cases()`, and the first successor is the default */            \
  X(Catch,               End)      /* to the second successor if the node before it has thrown */          \
  X(Return,              End)      /* the result, if there is one */                                       \
  X(Throw,               End)      /* exception: to the caller */                                          \
  X(Deoptimize,          End)      /* an exception for the interpreter to throw, if there is one */
// clang-format on

enum class Opcode : uint8_t {
#define X(name, nature) name,
  TAMP_NODES(X)
#undef X
};

constexpr bool is_shift(Opcode op) { return op >= Opcode::ShiftLeft && op <= Opcode::RotateLeft; }

inline constexpr Nature kNatures[] = {
#define X(name, nature) Nature::nature,
    TAMP_NODES(X)
#undef X
};

inline constexpr std::string_view kOpcodeNames[] = {
#define X(name, nature) #name,
    TAMP_NODES(X)
#undef X
};

}  // namespace tamp::jit::optimizer
