// flags: -Xmx64m
package threads;

import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import support.Await;
import support.Check;
import support.Garbage;

/** One write to a blocking channel writes everything, whatever stops the other threads while it waits. */
public class BlockedWrites {
    static final int BYTES = 2 << 20;

    interface Write {
        long to(GatheringByteChannel sink) throws Exception;
    }

    static void stopEveryThread() {
        System.gc();
        Thread.getAllStackTraces();
        WeakReference<Object> young = new WeakReference<>(new Object());
        Garbage.until(() -> young.refersTo(null));
    }

    static void check(String label, Write write, GatheringByteChannel sink, ReadableByteChannel source)
            throws Exception {
        Thread writer = Await.daemon(label, () -> {
            try (sink) {
                Check.print(label + ", written", write.to(sink));
            }
        });
        // Once a byte has arrived the system call is under way, and it cannot end before the rest is read.
        long received = source.read(ByteBuffer.allocate(1));
        stopEveryThread();
        ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
        for (int count; (count = source.read(buffer.clear())) >= 0; ) received += count;
        writer.join();
        source.close();
        Check.print(label + ", received", received);
    }

    static void onEachChannel(String label, Write write) throws Exception {
        Pipe pipe = Pipe.open();
        check(label + " to a pipe", write, pipe.sink(), pipe.source());
        try (ServerSocketChannel server = ServerSocketChannel.open()) {
            server.setOption(StandardSocketOptions.SO_RCVBUF, 1 << 16);
            server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            SocketChannel client = SocketChannel.open(server.getLocalAddress());
            client.setOption(StandardSocketOptions.SO_SNDBUF, 1 << 16);
            check(label + " to a socket", write, client, server.accept());
        }
    }

    public static void main(String[] args) throws Exception {
        onEachChannel("a heap buffer", sink -> sink.write(ByteBuffer.allocate(BYTES)));
        onEachChannel("a direct buffer", sink -> sink.write(ByteBuffer.allocateDirect(BYTES)));
        onEachChannel("two buffers", sink -> sink.write(
                new ByteBuffer[] {ByteBuffer.allocateDirect(BYTES / 2), ByteBuffer.allocate(BYTES / 2)}));
    }
}
