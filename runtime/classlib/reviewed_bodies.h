// The fingerprints of the library's method bodies that have been compared with tamp's code for them. A test
// in tests/unit/bindings_test.cpp prints those that are missing. Read such a body before you add it.
#pragma once

#include <cstdint>

namespace tamp {

// clang-format off
inline constexpr uint32_t kReviewedBodies[] = {
    0xace14419, 0x27d0b023,              // com.sun.crypto.provider.AESCrypt.implDecryptBlock
    0x38500c89, 0xe0ad7590,              // com.sun.crypto.provider.AESCrypt.implEncryptBlock
    0x89baf5d8, 0xf08d63d6,              // com.sun.crypto.provider.ChaCha20Cipher.chaCha20Transform
    0xeadc87f1,                          // com.sun.crypto.provider.CipherBlockChaining.implDecrypt
    0x313e192f,                          // com.sun.crypto.provider.CipherBlockChaining.implEncrypt
    0x6dcf4c7f,                          // com.sun.crypto.provider.CounterMode.implCrypt
    0x8884c205,                          // com.sun.crypto.provider.ElectronicCodeBook.implECBDecrypt
    0x46681619,                          // com.sun.crypto.provider.ElectronicCodeBook.implECBEncrypt
    0x4b159d47,                          // com.sun.crypto.provider.GHASH.processBlocks
    0x5b42bfbb,                          // com.sun.crypto.provider.Poly1305.processMultipleBlocks
    0xe737e825,                          // java.lang.StringCoding.countPositives
    0x03cfa508, 0x5b6c1216,              // java.lang.StringCoding.hasNegatives
    0xb23eaaa4,                          // java.lang.StringCoding.implEncodeAsciiArray
    0x879ed4fc,                          // java.lang.StringCoding.implEncodeISOArray
    0x92e029db,                          // java.lang.StringLatin1.compareTo
    0xd6bd40e6,                          // java.lang.StringLatin1.compareToUTF16
    0x31d751dc,                          // java.lang.StringLatin1.equals
    0x1d156251, 0x903dcfb2, 0x02dacd18,  // java.lang.StringLatin1.hashCode
    0xd5fd3489,                          // java.lang.StringLatin1.indexOf
    0xc4201f26,                          // java.lang.StringLatin1.indexOfChar
    0xea8c0988, 0x54a0064a,              // java.lang.StringLatin1.inflate
    0x0ea337b2, 0xae980203,              // java.lang.StringLatin1.regionMatchesCI
    0xed90dfe5, 0xc707c6ca,              // java.lang.StringLatin1.toLowerCase
    0xa95248ae, 0xfd2e5bd7,              // java.lang.StringLatin1.toUpperCase
    0xb921cf86,                          // java.lang.StringUTF16.compareTo
    0xa718ced6,                          // java.lang.StringUTF16.compareToLatin1
    0x6b134892, 0x712d8be4, 0x30078c81,  // java.lang.StringUTF16.compress
    0x17ed5c70,                          // java.lang.StringUTF16.compress
    0xf33af61c,                          // java.lang.StringUTF16.equals
    0x0766f213,                          // java.lang.StringUTF16.getChar
    0x8a693326,                          // java.lang.StringUTF16.getChars
    0xc8278258, 0x6105a4b2, 0xb1b0edfe,  // java.lang.StringUTF16.hashCode
    0x639cde2a, 0xa0d003f6,              // java.lang.StringUTF16.indexOf
    0x38127ad5, 0x8491d78a,              // java.lang.StringUTF16.indexOfChar
    0xee839bf6, 0x55306ccc,              // java.lang.StringUTF16.indexOfLatin1
    0x877247c3,                          // java.lang.StringUTF16.putChar
    0x36416409,                          // java.lang.StringUTF16.toBytes
    0xf7897727,                          // java.lang.invoke.DirectMethodHandle.makeAllocator
    0xc3040936,                          // java.lang.invoke.MethodHandleImpl.isCompileConstant
    0x696cd060,                          // java.lang.invoke.MethodHandleImpl.profileBoolean
    0x97138851,                          // java.math.BigInteger.add
    0xfd15af84,                          // java.math.BigInteger.divideAndRemainderBurnikelZiegler
    0x2e1a5a4c,                          // java.math.BigInteger.divideAndRemainderKnuth
    0x47306f40,                          // java.math.BigInteger.divideKnuth
    0x050cf0f5, 0x11e3a8c6,              // java.math.BigInteger.implMultiplyToLen
    0x7e160404,                          // java.math.BigInteger.implSquareToLen
    0x08aceaad, 0x9fc07db4,              // java.math.BigInteger.multiplyByInt
    0x1bfc12bd,                          // java.math.BigInteger.multiplyKaratsuba
    0x20d0921d, 0xc1b0d19c,              // java.math.BigInteger.multiplyToomCook3
    0xbc5d91da, 0x9978858c,              // java.math.BigInteger.oddModPow
    0x9d14fedf,                          // java.math.BigInteger.remainderKnuth
    0x7d1f8771,                          // java.math.BigInteger.squareKaratsuba
    0x24477318, 0xc7174877,              // java.math.BigInteger.squareToomCook3
    0xf92d4659,                          // java.math.BigInteger.subtract
    0x35a18245,                          // java.util.Base64$Decoder.decodeBlock
    0xfb158561,                          // java.util.Base64$Encoder.encodeBlock
    0x7ee3eb12, 0x7425cfb4,              // java.util.DualPivotQuicksort.sort, of ints
    0xb536f9bd, 0xe505098e,              // java.util.DualPivotQuicksort.sort, of longs
    0x8e2bd04b, 0xe78eacd1,              // java.util.DualPivotQuicksort.sort, of floats
    0x96a083b5, 0x997e9a12,              // java.util.DualPivotQuicksort.sort, of doubles
    0x97fbca68,                          // java.util.DualPivotQuicksort.sort, of a short range
    0xd25cffe8, 0xa3abf075,              // java.util.zip.CRC32C.updateBytes
    0xb876e4c3,                          // java.util.zip.CRC32C.updateDirectByteBuffer
    0x5673e048,                          // jdk.internal.misc.Unsafe.getAndAddInt
    0x422dbd25,                          // jdk.internal.misc.Unsafe.getAndAddLong
    0xb9e787ab,                          // jdk.internal.misc.Unsafe.getAndSetInt
    0x68480fbf,                          // jdk.internal.misc.Unsafe.getAndSetLong
    0x77d1d840,                          // jdk.internal.misc.Unsafe.getAndSetReference
    0xdf08cf00,                          // jdk.internal.misc.Unsafe.getCharUnaligned
    0x4a9682a5,                          // jdk.internal.misc.Unsafe.getIntUnaligned
    0x52943310,                          // jdk.internal.misc.Unsafe.getLongUnaligned
    0x2a38ed6e,                          // jdk.internal.misc.Unsafe.getShortUnaligned
    0x92bd5a00,                          // jdk.internal.misc.Unsafe.loadFence
    0x74ae606f,                          // jdk.internal.misc.Unsafe.putBooleanOpaque
    0xb6e0eaef,                          // jdk.internal.misc.Unsafe.putBooleanRelease
    0x62e2a73f,                          // jdk.internal.misc.Unsafe.putByteOpaque
    0x74b0f5bf,                          // jdk.internal.misc.Unsafe.putByteRelease
    0x673ca989,                          // jdk.internal.misc.Unsafe.putCharOpaque
    0x406ba5e9,                          // jdk.internal.misc.Unsafe.putCharRelease
    0xa53fc6eb,                          // jdk.internal.misc.Unsafe.putCharUnaligned
    0x01164120,                          // jdk.internal.misc.Unsafe.putDoubleOpaque
    0x561dbd12,                          // jdk.internal.misc.Unsafe.putDoubleRelease
    0x7a7263cd,                          // jdk.internal.misc.Unsafe.putFloatOpaque
    0x890fb3dd,                          // jdk.internal.misc.Unsafe.putFloatRelease
    0xf183a8f3,                          // jdk.internal.misc.Unsafe.putIntOpaque
    0x92dc818d,                          // jdk.internal.misc.Unsafe.putIntRelease
    0xcbab375e,                          // jdk.internal.misc.Unsafe.putIntUnaligned
    0x2f47ead8,                          // jdk.internal.misc.Unsafe.putLongOpaque
    0xfb5ef968,                          // jdk.internal.misc.Unsafe.putLongRelease
    0x39c33476,                          // jdk.internal.misc.Unsafe.putLongUnaligned
    0xa0e95d93,                          // jdk.internal.misc.Unsafe.putReferenceOpaque
    0xecb54245,                          // jdk.internal.misc.Unsafe.putReferenceRelease
    0xe2797d6b,                          // jdk.internal.misc.Unsafe.putShortOpaque
    0x2f3512fb,                          // jdk.internal.misc.Unsafe.putShortRelease
    0xb6b8b66f,                          // jdk.internal.misc.Unsafe.putShortUnaligned
    0x6dcd0bb5,                          // jdk.internal.misc.Unsafe.storeFence
    0x9c3e6499,                          // jdk.internal.util.ArraysSupport.vectorizedMismatch
    0x9a04224d,                          // jdk.internal.util.Preconditions.checkIndex
    0xe5311c39, 0xfc6ac22e, 0xa516824d,  // jdk.internal.vm.vector.VectorSupport.binaryOp
    0x0e713b32, 0x4fea4117,              // jdk.internal.vm.vector.VectorSupport.blend
    0xc45e51cf,                          // jdk.internal.vm.vector.VectorSupport.broadcastCoerced
    0x2656258f, 0x0ca11d02, 0x5cbeb9e1,  // jdk.internal.vm.vector.VectorSupport.broadcastInt
    0x552399cb, 0x62a44f5b, 0xed70debe,  // jdk.internal.vm.vector.VectorSupport.compare
    0x15b83e6d, 0x15167098, 0x6c79a13f,  // jdk.internal.vm.vector.VectorSupport.convert
    0x5e2a8113, 0x8126e6fb, 0xb344d4dc,  // jdk.internal.vm.vector.VectorSupport.extract
    0x4a260be2, 0xd3b3cd3f,              // jdk.internal.vm.vector.VectorSupport.fromBitsCoerced
    0x44f31b0a, 0x1f58c557,              // jdk.internal.vm.vector.VectorSupport.indexPartiallyInUpperRange
    0xa2a3cf4d, 0x2f350038,              // jdk.internal.vm.vector.VectorSupport.indexVector
    0x16d9cfac, 0x90813bd3, 0xfdbf79a2,  // jdk.internal.vm.vector.VectorSupport.insert
    0xecc8db1a, 0x7573f7fd, 0x5655e19e,  // jdk.internal.vm.vector.VectorSupport.load
    0x68edcd42, 0x7a0bee84,              // jdk.internal.vm.vector.VectorSupport.loadMasked
    0xc13e0842, 0xf6e7025d, 0x9220e0f6,  // jdk.internal.vm.vector.VectorSupport.maskReductionCoerced
    0x6dff9671, 0x3687aa89,              // jdk.internal.vm.vector.VectorSupport.maybeRebox
    0x373e9d7d, 0xc9e8f700, 0x033ff03b,  // jdk.internal.vm.vector.VectorSupport.reductionCoerced
    0x9c20999d, 0x6121605f, 0x338f0ef6,  // jdk.internal.vm.vector.VectorSupport.store
    0xbe7ac4ab, 0x582d5709,              // jdk.internal.vm.vector.VectorSupport.storeMasked
    0x12b28999, 0x57263090, 0xa9bd6743,  // jdk.internal.vm.vector.VectorSupport.ternaryOp
    0x2148ac35, 0xb3d35fa5, 0x7ff32dee,  // jdk.internal.vm.vector.VectorSupport.test
    0x56a68f4a, 0x94290d41, 0xa79983f6,  // jdk.internal.vm.vector.VectorSupport.unaryOp
    0xd305560c,                          // sun.nio.cs.ISO_8859_1$Encoder.implEncodeISOArray
    0x78cb0324,                          // sun.security.provider.DigestBase.implCompressMultiBlock0
    0xdfa79344,                          // sun.security.provider.MD5.implCompress0
    0xda9531e4, 0xca06458b,              // sun.security.provider.SHA.implCompress0
    0xece78f27, 0x30f34fc1,              // sun.security.provider.SHA2.implCompress0
    0xd47a7deb,                          // sun.security.provider.SHA5.implCompress0
};
// clang-format on

}  // namespace tamp
