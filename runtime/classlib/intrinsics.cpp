// Says which methods of the class library the JIT has a template for.
#include "runtime/classlib/binding.h"

// clang-format off
#define BIT_OPERATIONS(T)                                               \
  bind_intrinsic("bitCount", "(" T ")I", BitCount),                     \
  bind_intrinsic("numberOfLeadingZeros", "(" T ")I", LeadingZeros),     \
  bind_intrinsic("numberOfTrailingZeros", "(" T ")I", TrailingZeros),   \
  bind_intrinsic("reverseBytes", "(" T ")" T, ReverseBytes),            \
  bind_intrinsic("rotateLeft", "(" T "I)" T, RotateLeft),               \
  bind_intrinsic("rotateRight", "(" T "I)" T, RotateRight),          \
  bind_intrinsic("compress", "(" T T ")" T, CompressBits).since(21),    \
  bind_intrinsic("expand", "(" T T ")" T, ExpandBits).since(21)

#define ORDERING_OPERATIONS(T)                  \
  bind_intrinsic("abs", "(" T ")" T, Abs),      \
  bind_intrinsic("min", "(" T T ")" T, Min),    \
  bind_intrinsic("max", "(" T T ")" T, Max)

#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"

#define UNSAFE_ACCESSES(Name, T)                                                  \
  bind_intrinsic("get" Name, "(" OBJECT "J)" T, UnsafeGet),                       \
  bind_intrinsic("get" Name "Volatile", "(" OBJECT "J)" T, UnsafeGetVolatile),    \
  bind_intrinsic("put" Name, "(" OBJECT "J" T ")V", UnsafePut),                   \
  bind_intrinsic("put" Name "Release", "(" OBJECT "J" T ")V", UnsafePut),         \
  bind_intrinsic("put" Name "Opaque", "(" OBJECT "J" T ")V", UnsafePut),          \
  bind_intrinsic("put" Name "Volatile", "(" OBJECT "J" T ")V", UnsafePutVolatile)

#define UNSAFE_UNALIGNED(Name, T)                                         \
  bind_intrinsic("get" Name "Unaligned", "(" OBJECT "J)" T, UnsafeGet),   \
  bind_intrinsic("put" Name "Unaligned", "(" OBJECT "J" T ")V", UnsafePut)

#define UNSAFE_ATOMICS(Name, T)                                                                 \
  bind_intrinsic("compareAndSet" Name, "(" OBJECT "J" T T ")Z", UnsafeCompareAndSet),           \
  bind_intrinsic("compareAndExchange" Name, "(" OBJECT "J" T T ")" T, UnsafeCompareAndExchange), \
  bind_intrinsic("getAndSet" Name, "(" OBJECT "J" T ")" T, UnsafeGetAndSet)
// clang-format on

namespace tamp {
namespace {

using enum Intrinsic;

constexpr Binding kTable[] = {
    in_class("java/lang/Object"),
    bind_intrinsic("getClass", "()" CLASS, GetClass),
    bind_intrinsic("hashCode", "()I", IdentityHash),
    bind_intrinsic("clone", "()" OBJECT, Clone),
    in_class("java/lang/System"),
    bind_intrinsic("identityHashCode", "(" OBJECT ")I", IdentityHash),
    bind_intrinsic("arraycopy", "(" OBJECT "I" OBJECT "II)V", ArrayCopy),
    in_class("java/lang/ref/Reference"),
    bind_intrinsic("reachabilityFence", "(" OBJECT ")V", ReachabilityFence),
    bind_intrinsic("refersTo0", "(" OBJECT ")Z", RefersTo),
    in_class("java/lang/Thread"),
    bind_intrinsic("currentThread", "()Ljava/lang/Thread;", CurrentThread),
    bind_intrinsic("onSpinWait", "()V", SpinWait),
    in_class("java/lang/invoke/MethodHandleImpl"),
    bind_intrinsic("isCompileConstant", "(" OBJECT ")Z", IsCompileConstant),
    bind_intrinsic("profileBoolean", "(Z[I)Z", ProfileBoolean),
    in_class("java/lang/invoke/MutableCallSite"),
    bind_intrinsic("getTarget", "()Ljava/lang/invoke/MethodHandle;", CallSiteTarget),
    in_class("jdk/internal/reflect/Reflection"),
    bind_intrinsic("getCallerClass", "()" CLASS, CallerClass),
    in_class("jdk/internal/util/Preconditions"),
    bind_intrinsic("checkIndex", "(IILjava/util/function/BiFunction;)I", CheckIndex),
    in_class("java/lang/Throwable"),
    bind_intrinsic("fillInStackTrace", "(I)Ljava/lang/Throwable;", FillInStackTrace),
    in_class("java/lang/StringBuilder"),
    bind_intrinsic("<init>", "()V", NewStringBuilder),
    in_class("java/lang/String"),
    bind_intrinsic("startsWith", "(Ljava/lang/String;I)Z", StartsWith),
    in_class("java/lang/StringLatin1"),
    bind_intrinsic("regionMatchesCI", "([BI[BII)Z", MatchesIgnoringCase),
    bind_intrinsic("equals", "([B[B)Z", BytesEqual),
    bind_intrinsic("compareTo", "([B[B)I", CompareLatin1),
    bind_intrinsic("indexOfChar", "([BIII)I", FindLatin1Char),
    bind_intrinsic("indexOf", "([BI[BII)I", FindLatin1String),
    bind_intrinsic("inflate", "([BI[CII)V", Widen),
    bind_intrinsic("inflate", "([BI[BII)V", Widen),
    in_class("java/lang/StringUTF16"),
    bind_intrinsic("compareTo", "([B[B)I", CompareUtf16),
    bind_intrinsic("indexOfChar", "([BIII)I", FindUtf16Char),
    bind_intrinsic("compress", "([CI[BII)I", NarrowToLatin1),
    bind_intrinsic("compress", "([BI[BII)I", NarrowToLatin1),
    bind_intrinsic("equals", "([B[B)Z", BytesEqual).until(21),
    bind_intrinsic("getChar", "([BI)C", GetUtf16Char),
    bind_intrinsic("putChar", "([BII)V", PutUtf16Char),
    in_class("java/lang/StringCoding"),
    bind_intrinsic("hasNegatives", "([BII)Z", HasNegatives),
    bind_intrinsic("countPositives", "([BII)I", CountPositives).since(21),
    bind_intrinsic("implEncodeISOArray", "([BI[BII)I", NarrowToLatin1),
    bind_intrinsic("implEncodeAsciiArray", "([CI[BII)I", NarrowToAscii),
    in_class("sun/nio/cs/ISO_8859_1$Encoder"),
    bind_intrinsic("implEncodeISOArray", "([CI[BII)I", NarrowToLatin1),
    in_class("jdk/internal/util/ArraysSupport"),
    bind_intrinsic("vectorizedMismatch", "(" OBJECT "J" OBJECT "JII)I", Mismatch),
    in_class("java/math/BigInteger"),
    bind_intrinsic("add", "([I[I)[I", LongMagnitude),
    bind_intrinsic("subtract", "([I[I)[I", LongMagnitude),
    bind_intrinsic("multiplyByInt", "([III)Ljava/math/BigInteger;", LongMagnitude),

    in_class("java/lang/Class"),
    bind_intrinsic("getSuperclass", "()" CLASS, GetSuperclass),
    bind_intrinsic("getModifiers", "()I", GetModifiers).until(21),
    bind_intrinsic("isInstance", "(" OBJECT ")Z", IsInstance),
    bind_intrinsic("isAssignableFrom", "(" CLASS ")Z", IsAssignableFrom),
    bind_intrinsic("isArray", "()Z", IsArray),
    bind_intrinsic("isPrimitive", "()Z", IsPrimitive),
    bind_intrinsic("isInterface", "()Z", IsInterface),
    in_class("java/lang/reflect/Array"),
    bind_intrinsic("getLength", "(" OBJECT ")I", GetArrayLength),
    bind_intrinsic("newArray", "(" CLASS "I)" OBJECT, NewArray),

    in_class("java/lang/Math"),
    ORDERING_OPERATIONS("I"),
    ORDERING_OPERATIONS("J"),
    ORDERING_OPERATIONS("F"),
    ORDERING_OPERATIONS("D"),
    bind_intrinsic("sqrt", "(D)D", SquareRoot),
    bind_intrinsic("floor", "(D)D", Floor),
    bind_intrinsic("ceil", "(D)D", Ceiling),
    bind_intrinsic("rint", "(D)D", RoundToEven),
    bind_intrinsic("fma", "(FFF)F", FusedMultiplyAdd),
    bind_intrinsic("fma", "(DDD)D", FusedMultiplyAdd),
    bind_intrinsic("multiplyHigh", "(JJ)J", MultiplyHigh),
    bind_intrinsic("multiplyExact", "(JJ)J", MultiplyExact),
    bind_intrinsic("pow", "(DD)D", Power),
    in_class("java/lang/StrictMath"),
    bind_intrinsic("sqrt", "(D)D", SquareRoot),
    in_class("java/lang/Float"),
    bind_intrinsic("floatToRawIntBits", "(F)I", RawBits),
    bind_intrinsic("intBitsToFloat", "(I)F", RawBits),
    bind_intrinsic("floatToFloat16", "(F)S", ToHalf).since(21),
    bind_intrinsic("float16ToFloat", "(S)F", FromHalf).since(21),
    in_class("java/lang/Double"),
    bind_intrinsic("doubleToRawLongBits", "(D)J", RawBits),
    bind_intrinsic("longBitsToDouble", "(J)D", RawBits),
    in_class("java/lang/Integer"),
    BIT_OPERATIONS("I"),
    bind_intrinsic("compare", "(II)I", CompareIntegers),
    bind_intrinsic("valueOf", "(I)Ljava/lang/Integer;", Box),
    in_class("java/lang/Long"),
    BIT_OPERATIONS("J"),
    bind_intrinsic("compare", "(JJ)I", CompareIntegers),
    bind_intrinsic("valueOf", "(J)Ljava/lang/Long;", Box),
    in_class("java/lang/Short"),
    bind_intrinsic("valueOf", "(S)Ljava/lang/Short;", Box),
    bind_intrinsic("reverseBytes", "(S)S", ReverseTwoBytes),
    in_class("java/lang/Character"),
    bind_intrinsic("valueOf", "(C)Ljava/lang/Character;", Box),
    bind_intrinsic("reverseBytes", "(C)C", ReverseTwoBytes),

    in_class("jdk/internal/misc/Unsafe"),
    UNSAFE_ACCESSES("Boolean", "Z"),
    UNSAFE_ACCESSES("Byte", "B"),
    UNSAFE_ACCESSES("Char", "C"),
    UNSAFE_ACCESSES("Short", "S"),
    UNSAFE_ACCESSES("Int", "I"),
    UNSAFE_ACCESSES("Long", "J"),
    UNSAFE_ACCESSES("Float", "F"),
    UNSAFE_ACCESSES("Double", "D"),
    UNSAFE_ACCESSES("Reference", OBJECT),
    UNSAFE_UNALIGNED("Char", "C"),
    UNSAFE_UNALIGNED("Short", "S"),
    UNSAFE_UNALIGNED("Int", "I"),
    UNSAFE_UNALIGNED("Long", "J"),
    UNSAFE_ATOMICS("Int", "I"),
    UNSAFE_ATOMICS("Long", "J"),
    UNSAFE_ATOMICS("Reference", OBJECT),
    bind_intrinsic("getAndAddInt", "(" OBJECT "JI)I", UnsafeGetAndAdd),
    bind_intrinsic("getAndAddLong", "(" OBJECT "JJ)J", UnsafeGetAndAdd),
    bind_intrinsic("loadFence", "()V", OrderingFence),
    bind_intrinsic("storeFence", "()V", OrderingFence),
    bind_intrinsic("fullFence", "()V", FullFence),
    bind_intrinsic("allocateInstance", "(" CLASS ")" OBJECT, AllocateInstance),
};

}  // namespace

extern constexpr Bindings kIntrinsicBindings = kTable;

}  // namespace tamp
