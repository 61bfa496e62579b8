package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.local.LocalPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// A compressed stream in a file, or in part of one. It can only be read from its start, so it remembers where the
/// last reader stopped.
final class CompressedStream {
    interface Reader<T> {
        T read(Unpacking in) throws IOException;
    }

    private static final AtomicInteger NUMBERS = new AtomicInteger();

    final int number = NUMBERS.incrementAndGet();

    /// The passes that were made for pages that were not at hand.
    final AtomicInteger fetches = new AtomicInteger();

    final Path file;
    final long start;
    final long length;
    final Codec codec;
    final Throttle throttle;
    private @Nullable Unpacking open;

    CompressedStream(Path file, long start, long length, Codec codec, Throttle throttle) {
        this.file = file;
        this.start = start;
        this.length = length;
        this.codec = codec;
        this.throttle = throttle;
    }

    /// All of a file, in whatever compression it has.
    static CompressedStream of(Path file, Throttle throttle) throws IOException {
        return new CompressedStream(
                file, 0, Files.size(file), Codec.of(new LocalPath(file).head(Tar.RECORD_BYTES)), throttle);
    }

    /// Winds on to a position, or back to the start and then on.
    synchronized <T> T readOn(long position, Reader<T> reader) throws IOException {
        if (open != null && open.position() > position) {
            stop();
        }
        if (open == null) {
            open = new Unpacking(this);
        }
        open.skipTo(position);
        return reader.read(open);
    }

    /// In a pass of its own, which leaves the other readers their place.
    <T> T readApart(long position, Reader<T> reader) throws IOException {
        try (Unpacking in = new Unpacking(this)) {
            in.skipTo(position);
            return reader.read(in);
        }
    }

    synchronized void stop() throws IOException {
        try (var _ = open) {
            open = null;
        }
    }
}
