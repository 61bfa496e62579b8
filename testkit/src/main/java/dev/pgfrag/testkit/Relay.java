package dev.pgfrag.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/// Stands between clients and a cluster that listens on the loopback address, and counts what passes.
public final class Relay implements AutoCloseable {
    private final ServerSocket door = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final AtomicLong roundTrips = new AtomicLong();
    private final AtomicLong answeredBytes = new AtomicLong();

    public Relay(Cluster cluster) throws IOException {
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    join(door.accept(), new Socket(InetAddress.getLoopbackAddress(), cluster.port()));
                }
            } catch (IOException _) {
                // The door is closed.
            }
        });
    }

    public int port() {
        return door.getLocalPort();
    }

    /// How often the server has begun to answer something that a client sent.
    public long roundTrips() {
        return roundTrips.get();
    }

    public long answeredBytes() {
        return answeredBytes.get();
    }

    @Override
    public void close() throws IOException {
        door.close();
    }

    private void join(Socket client, Socket server) {
        AtomicBoolean asked = new AtomicBoolean();
        Thread.startVirtualThread(() -> pass(client, server, _ -> asked.set(true)));
        Thread.startVirtualThread(() -> pass(server, client, bytes -> {
            answeredBytes.addAndGet(bytes);
            roundTrips.addAndGet(asked.getAndSet(false) ? 1 : 0);
        }));
    }

    private static void pass(Socket from, Socket to, IntConsumer count) {
        try (InputStream in = from.getInputStream();
                OutputStream out = to.getOutputStream()) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[1 << 16];
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                count.accept(length);
                out.write(buffer, 0, length);
            }
        } catch (IOException _) {
            // One side has hung up, and closing tells the other.
        }
    }
}
