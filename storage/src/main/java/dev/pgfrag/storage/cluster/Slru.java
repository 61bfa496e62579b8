package dev.pgfrag.storage.cluster;

import dev.pgfrag.storage.file.SourcePath;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/// One of the logs that a server keeps in files of 32 pages, such as `pg_xact`. Not for use by several threads.
final class Slru {
    private static final int PAGES_PER_FILE = 32;
    private static final int FILES_KEPT = 64;

    private final SourcePath directory;
    private final int fileSize;
    private final Map<Long, byte[]> files = new HashMap<>();

    Slru(SourcePath directory, int blockSize) {
        this.directory = directory;
        this.fileSize = PAGES_PER_FILE * blockSize;
    }

    /// The byte at a position of the whole log. What has not been written yet reads as zero.
    int u8(long position) throws IOException {
        long number = position / fileSize;
        byte[] file = files.get(number);
        if (file == null) {
            if (files.size() == FILES_KEPT) {
                files.clear();
            }
            file = load(number);
            files.put(number, file);
        }
        int offset = (int) (position % fileSize);
        return offset < file.length ? Byte.toUnsignedInt(file[offset]) : 0;
    }

    long u32(long position) throws IOException {
        return u8(position) | u8(position + 1) << 8 | u8(position + 2) << 16 | (long) u8(position + 3) << 24;
    }

    private byte[] load(long number) throws IOException {
        String name = Long.toHexString(number).toUpperCase(Locale.ROOT);
        try {
            return SmallFile.bytes(directory.resolve("0".repeat(Math.max(0, 4 - name.length())) + name));
        } catch (NoSuchFileException e) {
            // A log without its directory would make every transaction look unfinished.
            if (!directory.exists()) {
                throw new NoSuchFileException(directory.toString());
            }
            return new byte[0];
        }
    }
}
