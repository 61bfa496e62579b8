package dev.pgfrag.storage.server.pages;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.pgfrag.storage.ReadException;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/// Room for a copy of an index: memory for a small one, else a private temporary file that loses its name at once.
record Spool(Arena arena, MemorySegment bytes, @Nullable FileChannel file) implements Closeable {
    private static final long LARGEST_IN_MEMORY = 32L << 20;

    @SuppressWarnings("MustBeClosedChecker") // The arena is closed with the spool.
    static Spool of(long size) throws IOException {
        Arena arena = Arena.ofShared();
        if (size <= LARGEST_IN_MEMORY) {
            return new Spool(arena, arena.allocate(size), null);
        }
        FileChannel file = null;
        try {
            file = FileChannel.open(Files.createTempFile("pgfrag", ".pages"), READ, WRITE, DELETE_ON_CLOSE);
            return new Spool(arena, file.map(FileChannel.MapMode.READ_WRITE, 0, size, arena), file);
        } catch (IOException e) {
            new Spool(arena, MemorySegment.NULL, file).close();
            throw ReadException.cannotKeep("pages", e);
        }
    }

    /// A full disk is an error for `write`, where it would be a fault for the mapping.
    void write(long position, byte[] page) throws ReadException {
        if (file == null) {
            MemorySegment.copy(page, 0, bytes, ValueLayout.JAVA_BYTE, position, page.length);
            return;
        }
        try {
            for (ByteBuffer rest = ByteBuffer.wrap(page); rest.hasRemaining(); ) {
                file.write(rest, position + rest.position());
            }
        } catch (IOException e) {
            throw ReadException.cannotKeep("pages", e);
        }
    }

    @Override
    public void close() throws IOException {
        try (file) {
            arena.close();
        }
    }
}
