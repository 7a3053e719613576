/** Classes whose fields, tables and supertypes classes_test.cpp examines. */
class Layouts {
    static class Small { byte flag; }
    static class Mixed extends Small { short half; long wide; int word; static Object shared; static byte tiny; }
    static class Filler extends Mixed { byte last; }
    static class Holder extends Small { Object held; }

    interface Port { int open(); default int kept() { return 1; } default int replaced() { return 2; } }
    interface Other { void other(); }
    static class Base implements Port {
        public int open() { return 3; }
        int alone() { return 4; }
        final int fixed() { return 5; }
    }
    static class Derived extends Base implements Other {
        @Override public int open() { return 6; }
        @Override public int replaced() { return 7; }
        public void other() {}
    }

    static class Finalizing { @SuppressWarnings("deprecation") @Override protected void finalize() { hashCode(); } }
    static class Quiet extends Finalizing { @Override protected void finalize() {} }
    record Point(int x) { static final Point ORIGIN = new Point(0); }

    static class D1 {}
    static class D2 extends D1 {}
    static class D3 extends D2 {}
    static class D4 extends D3 {}
    static class D5 extends D4 {}
    static class D6 extends D5 {}
    static class D7 extends D6 {}
    static class D8 extends D7 {}
    static class D9 extends D8 {}
    static class D10 extends D9 {}
    static class D11 extends D10 {}
    static class D12 extends D11 {}
    static class D13 extends D12 {}
}
