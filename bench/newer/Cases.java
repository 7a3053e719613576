package newer;

import harness.Benchmark;
import harness.Suite;

/** What Java 21 and 25 have added, each case with the checksum that it must give. */
public final class Cases {
    private interface Work {
        long run() throws Throwable;
    }

    private final Suite suite = new Suite();

    private Cases() {
        add("StartVirtualThreads", 10000, VirtualThreads::start);
        add("YieldVirtualThreads", 100, VirtualThreads::takeTurns);
        add("PassBetweenVirtualThreads", 629488, VirtualThreads::passMessages);
        add("ScopedValues", 6294880, VirtualThreads::scopedValues);
        add("Downcall", 499999500000L, Foreign::downcalls);
        add("CriticalDowncall", 499999500000L, Foreign::criticalDowncalls);
        add("Upcall", 505, Foreign::upcalls);
        add("SumSegment", 2009584000, Foreign::sumSegment);
        add("ScaleSegment", 303, Foreign::scaleSegment);
        add("SegmentWithLongIndex", 2009584000, Foreign::sumWithLongIndex);
        add("HalfFloats", -487027711, Numbers::halfFloats);
        add("Unsigned", -2351090553412036486L, Numbers::unsigned);
        add("CompressBits", 2054782304838L, Numbers::compressBits);
        add("PatternSwitch", 12552800, Numbers::patternSwitch);
    }

    private void add(String name, long expected, Work work) {
        suite.add(name, () -> new Benchmark(name, expected) {
            @Override
            protected long iterate() throws Exception {
                try {
                    return work.run();
                } catch (Throwable failure) {
                    throw new Exception(failure);
                }
            }
        });
    }

    public static void main(String[] args) throws Exception {
        new Cases().suite.run(args);
    }
}
