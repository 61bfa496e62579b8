package dev.pgfrag.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/// Stands between clients and a server, and counts what passes.
public final class Relay implements AutoCloseable {
    private final ServerSocket door = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final AtomicLong roundTrips = new AtomicLong();
    private final AtomicLong answeredBytes = new AtomicLong();

    private final Duration delay;

    /// @param delay added to each round trip
    public Relay(SocketAddress server, Duration delay) throws IOException {
        this.delay = delay;
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    join(door.accept(), SocketChannel.open(server));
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

    private void join(Socket client, SocketChannel server) throws IOException {
        client.setTcpNoDelay(true);
        if (server.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
            server.setOption(StandardSocketOptions.TCP_NODELAY, true);
        }
        InputStream questions = client.getInputStream();
        OutputStream answers = client.getOutputStream();
        AtomicBoolean asked = new AtomicBoolean();
        Thread.startVirtualThread(() -> pass(questions, Channels.newOutputStream(server), _ -> asked.set(true)));
        Thread.startVirtualThread(() -> pass(Channels.newInputStream(server), answers, bytes -> {
            answeredBytes.addAndGet(bytes);
            if (asked.getAndSet(false)) {
                roundTrips.incrementAndGet();
                LockSupport.parkNanos(delay.toNanos());
            }
        }));
    }

    private static void pass(InputStream in, OutputStream out, IntConsumer count) {
        try (in;
                out) {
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
