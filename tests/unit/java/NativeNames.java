package jni_names;

public class NativeNames {
    static native void plain();

    native int with_types(int[][] grid, String text, long count);

    static class Inner {
        native void größe();
    }
}
