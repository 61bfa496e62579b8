package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Keeps what is saved of a backup as it passes: on the heap at first, and then in a temporary file that loses its
/// name at once, so that it ends with the process however that ends.
final class Stash {
    interface Item {
        byte[] bytes() throws IOException;
    }

    /// This share of the room is kept for the pages that no report can do without.
    private static final double RESERVE = 0.25;

    final KeepingLimits limits;
    private long unpacked;
    private long onHeap;
    private long inFile;

    /// Not a channel, which a cancelled command would close for the shell's next one too.
    private @Nullable RandomAccessFile file;

    Stash(KeepingLimits limits) {
        this.limits = limits;
    }

    /// The room grows with the bytes that the backup is known to hold.
    synchronized void earn(long bytes) {
        unpacked += bytes;
    }

    synchronized boolean canSpare(long bytes) {
        return onHeap + inFile + bytes <= (1 - RESERVE) * (limits.heapBytes() + fileRoom());
    }

    synchronized Item put(byte[] bytes) throws IOException {
        if (onHeap + bytes.length <= limits.heapBytes()) {
            onHeap += bytes.length;
            return () -> bytes;
        }
        if (inFile + bytes.length > fileRoom()) {
            throw new ReadException(BackupNote.Limit.NO_ROOM);
        }
        long position = inFile;
        int length = bytes.length;
        try {
            file().seek(position);
            file().write(bytes);
        } catch (IOException e) {
            throw ReadException.cannotKeep("pages", e);
        }
        inFile += length;
        return () -> get(position, length);
    }

    private long fileRoom() {
        return unpacked / 100 * limits.filePercent();
    }

    private synchronized byte[] get(long position, int length) throws IOException {
        byte[] bytes = new byte[length];
        file().seek(position);
        file().readFully(bytes);
        return bytes;
    }

    private RandomAccessFile file() throws IOException {
        if (file == null) {
            Path path = Files.createTempFile("pgfrag", ".backup");
            try {
                file = new RandomAccessFile(path.toFile(), "rw");
            } finally {
                Files.delete(path);
            }
        }
        return file;
    }
}
