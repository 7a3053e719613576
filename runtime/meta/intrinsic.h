// Library methods whose meaning the VM knows. runtime/classlib says which method is which.
#pragma once

#include <cstdint>

namespace tamp {

enum class Intrinsic : uint8_t {
  None,

  // The primitives of java.lang.invoke. They take any descriptor, have no frame, and only pick a method to
  // call with the same arguments. Linking makes one synthetic native Method for each descriptor.
  InvokeBasic,
  LinkToStatic,
  LinkToSpecial,
  LinkToVirtual,
  LinkToInterface,

  // The JIT has a template for each of the rest. One value serves all the types that the method comes in.
  GetClass,
  IdentityHash,
  CurrentThread,
  SpinWait,
  IsCompileConstant,
  CallSiteTarget,
  CallerClass,
  CheckIndex,
  Clone,
  BytesEqual,
  GetUtf16Char,
  PutUtf16Char,

  IsInstance,
  IsAssignableFrom,
  IsArray,
  IsPrimitive,
  IsInterface,
  NewArray,
  AllocateInstance,

  Abs,
  Min,
  Max,
  SquareRoot,
  Floor,
  Ceiling,
  RoundToEven,
  FusedMultiplyAdd,
  RawBits,
  MultiplyHigh,
  BitCount,
  LeadingZeros,
  TrailingZeros,
  ReverseBytes,
  RotateLeft,
  RotateRight,

  UnsafeGet,
  UnsafeGetVolatile,
  UnsafePut,  // also with release semantics, which cost nothing on x86
  UnsafePutVolatile,
  UnsafeCompareAndSet,
  UnsafeCompareAndExchange,
  UnsafeGetAndAdd,
  UnsafeGetAndSet,
  OrderingFence,
  FullFence,

  // Only the optimiser has code of its own for these.
  Box,
  VectorOperation,  // any of VectorSupport's, on which the Vector API is built
  LinkToNative,
  CompressBits,
  ExpandBits,
  ToHalf,
  FromHalf,
  ProfileBoolean,
  ReachabilityFence,
  RefersTo,
  ReverseTwoBytes,
  GetModifiers,
  GetArrayLength,
  Power,
  MultiplyExact,
  CompareIntegers,
  FillInStackTrace,
  NewStringBuilder,
  StartsWith,
  MatchesIgnoringCase,
  LongMagnitude,  // its shortcut serves only if the first argument is a long array, and its bytecode
                  // otherwise

  // The optimiser does the short or usual cases of these inline, and calls the method for the others.
  ArrayCopy,
  CompareLatin1,
  CompareUtf16,
  Mismatch,
  FindLatin1Char,
  FindUtf16Char,
  FindLatin1String,
  HasNegatives,
  CountPositives,
  Widen,
  NarrowToLatin1,
  NarrowToAscii,
  GetSuperclass,
};

inline constexpr int kLeastIntsInLongMagnitude = 16;

constexpr bool is_method_handle_primitive(Intrinsic intrinsic) {
  return intrinsic >= Intrinsic::InvokeBasic && intrinsic <= Intrinsic::LinkToInterface;
}

}  // namespace tamp
