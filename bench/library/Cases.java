package library;

import harness.Benchmark;
import harness.Suite;

/** Everyday uses of the class library, each with the checksum that it must give. */
public final class Cases {
    private interface Work {
        long run() throws Exception;
    }

    private final Suite suite = new Suite();

    private Cases() {
        add("CompareWords", -2113, Searching::compareWords);
        add("ComparePaths", -2113, Searching::comparePaths);
        add("CompareWide", 54356, Searching::compareWide);
        add("ComparePages", 4000, Searching::comparePages);
        add("EqualPaths", 100000, Searching::equalPaths);
        add("EqualPages", 4000, Searching::equalPages);
        add("EqualsIgnoreCase", 40000, Searching::equalsIgnoreCase);
        add("StartsWith", 86880, Searching::startsWith);
        add("IndexOfChar", 3784400, Searching::indexOfChar);
        add("IndexOfWideChar", 3784400, Searching::indexOfWideChar);
        add("IndexOfCharLong", 6000, Searching::indexOfCharInPages);
        add("IndexOfString", -43260, Searching::indexOfString);
        add("IndexOfStringLong", -1200, Searching::indexOfStringInPages);
        add("StringHash", -6701368515427L, Searching::hashFreshWords);
        add("Regex", 8487, Searching::regex);

        add("Concatenate", 124814660, Texts::concatenate);
        add("ConcatenateNumbers", 63152840, Texts::concatenateNumbers);
        add("AppendWords", 1078900, Texts::appendWords);
        add("AppendChain", 54987770, Texts::appendChain);
        add("StringBuffer", 599840, Texts::appendToBuffer);
        add("Join", 29611835, Texts::join);
        add("Split", 238665, Texts::split);
        add("Substring", 251214760, Texts::substring);
        add("Replace", 14332135, Texts::replace);
        add("ChangeCase", 15665165, Texts::changeCase);
        add("CharArrays", 136413360, Texts::toCharsAndBack);
        add("ClassifyCharacters", 1711990, Texts::classifyCharacters);
        add("Format", 3943362, Texts::format);
        add("IntegerText", 859445868480L, Texts::printAndParseIntegers);
        add("DoubleText", 85944586, Texts::printAndParseDoubles);

        add("Utf8Short", 136413360, Encodings::utf8Words);
        add("Utf8Long", 10242650, Encodings::utf8Pages);
        add("Utf8Accents", 164400190, Encodings::utf8Accents);
        add("Latin1Long", 1371542400, Encodings::latin1Pages);
        add("ReadLines", 31164209, Encodings::readLines);
        add("PrintLines", 588400, Encodings::printLines);
        add("Base64Encode", 193444900, Encodings::base64Encode);
        add("Base64Decode", 359122300, Encodings::base64Decode);
        add("Base64Short", 50857065000L, Encodings::base64Tokens);
        add("Hex", 16952355000L, Encodings::hex);
        add("DataStreams", 1599920685, Encodings::dataStreams);
        add("DirectBuffer", 20115000, Encodings::directBuffer);

        add("Adler32", 807846748815L, Compression::adler32);
        add("Adler32Short", 109417579875779L, Compression::adler32Short);
        add("Crc32", 804170709183L, Compression::crc32);
        add("Crc32Short", 111350672051641L, Compression::crc32Short);
        add("Crc32C", 820819959681L, Compression::crc32c);
        add("Crc32CShort", 85150654523123L, Compression::crc32cShort);
        add("Deflate", 17798, Compression::deflate);
        add("JniCalls", -82424055000000L, Compression::jniCalls);
        add("JniWithArrays", 1408833, Compression::jniWithArrays);

        add("Md5", 110285289, () -> Cryptography.digests("MD5", 16_000, 60));
        add("Md5Short", -559796875, () -> Cryptography.digests("MD5", 40, 10_000));
        add("Sha1", -34611887, () -> Cryptography.digests("SHA-1", 16_000, 100));
        add("Sha256", 28364356, () -> Cryptography.digests("SHA-256", 16_000, 100));
        add("Sha256Short", 2141819375, () -> Cryptography.digests("SHA-256", 40, 10_000));
        add("Sha512", 31041412, () -> Cryptography.digests("SHA-512", 16_000, 60));
        add("Sha3", -13509026, () -> Cryptography.digests("SHA3-256", 16_000, 30));
        add("Hmac", -90111830, Cryptography::hmac);
        add("AesCbcEncrypt", 3143240, Cryptography::aesCbcEncrypt);
        add("AesCbcDecrypt", -31014187, Cryptography::aesCbcDecrypt);
        add("AesCounter", 13089947, Cryptography::aesCounter);
        add("AesEcb", -35010800, Cryptography::aesEcb);
        add("AesGcm", 28, () -> Cryptography.aesGcm(16_000, 200));
        add("AesGcmShort", -7564, () -> Cryptography.aesGcm(100, 2000));
        add("ChaCha20", 16971, Cryptography::chaCha20);

        add("ModPow", 4227036287846429216L, () -> Numbers.modPow(2048, 1));
        add("ModPowShort", -7935525128193929503L, () -> Numbers.modPow(256, 60));
        add("BigMultiply", -523721732614782555L, () -> Numbers.multiply(2000, 2000));
        add("BigMultiplyShort", -2187959530101203607L, () -> Numbers.multiply(128, 40_000));
        add("BigMultiplyLong", -2495062991778226179L, () -> Numbers.multiply(100_000, 2));
        add("Factorial", 1899048653, Numbers::factorial);
        add("BigAddAndShift", -4274200322388541933L, Numbers::addAndShift);
        add("BigDivide", 57212578700L, Numbers::divide);
        add("BigToString", -1579724446, Numbers::printLarge);
        add("Money", 27652670813L, Numbers::money);
        add("Trigonometry", 61310, Numbers::trigonometry);
        add("Powers", 2392446, Numbers::powers);
        add("ExactArithmetic", 1727486196940800L, Numbers::exactArithmetic);
        add("Rounding", 171848972199L, Numbers::rounding);
        add("Random", 25283539, Numbers::random);
        add("Dates", 8999, Numbers::dates);

        add("TreeMapOfStrings", 4909, Containers::treeMapOfStrings);
        add("HashMapOfStrings", 4927, Containers::hashMapOfStrings);
        add("ConcurrentMap", 4917, Containers::concurrentMapOfStrings);
        add("RecordsAsKeys", 3861, Containers::recordsAsKeys);
        add("ListsAsKeys", 3858, Containers::listsAsKeys);
        add("SortStrings", 1453369115, Containers::sortStrings);
        add("SortInts", 301914, Containers::sortInts);
        add("SmallLists", 201645, Containers::smallLists);
        add("Queues", 999258086138452705L, Containers::queues);
        add("GroupWithStreams", 48690, Containers::groupWithStreams);
        add("BitSets", 21085290286L, Containers::bitSets);
        add("CopyShort", 4189547450000L, () -> Containers.copies(12, 400_000));
        add("CopyLong", 52285552376L, () -> Containers.copies(4000, 5000));
        add("CopyOf", 2809337920429L, Containers::copyOf);
        add("FillShort", 44999775000L, () -> Containers.fills(12, 300_000));
        add("FillLong", 12496250, () -> Containers.fills(4000, 5000));
        add("MismatchShort", 200000, () -> Containers.comparisons(24, 100_000));
        add("MismatchLong", 4000, () -> Containers.comparisons(16_000, 2000));
        add("ArrayHashShort", -247720764048L, () -> Containers.hashes(6, 300_000));
        add("ArrayHashLong", -47085866178L, () -> Containers.hashes(4000, 500));

        add("ClassQueries", 412500, Reflection::classQueries);
        add("InstanceTests", 93750, Reflection::instanceTests);
        add("Invoke", 11325000, Reflection::invoke);
        add("ThreadLocals", 750000, Reflection::threadLocals);
        add("Clocks", 20000, Reflection::clocks);
    }

    private void add(String name, long expected, Work work) {
        suite.add(name, () -> new Benchmark(name, expected) {
            @Override
            protected long iterate() throws Exception {
                return work.run();
            }
        });
    }

    public static void main(String[] args) throws Exception {
        new Cases().suite.run(args);
    }
}
