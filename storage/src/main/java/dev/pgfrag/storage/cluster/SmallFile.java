package dev.pgfrag.storage.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.SourcePath;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/// Reads the files of a data directory that are small by nature, without trusting them to be.
public final class SmallFile {
    private static final int LIMIT = 1 << 20;

    private SmallFile() {}

    static byte[] bytes(SourcePath path) throws IOException {
        try {
            return path.head(LIMIT);
        } catch (ReadException e) {
            throw new ReadException(path + ": " + e.getMessage(), e);
        }
    }

    public static String text(SourcePath path) throws IOException {
        return new String(bytes(path), UTF_8);
    }

    /// Whether the CRC-32C of all bytes before `offset` stands there.
    static boolean hasCrcAt(byte[] bytes, int offset) {
        if (bytes.length < offset + Integer.BYTES) {
            return false;
        }
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, offset);
        return (int) crc.getValue()
                == ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(offset);
    }
}
