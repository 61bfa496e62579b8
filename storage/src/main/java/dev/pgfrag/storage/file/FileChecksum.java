package dev.pgfrag.storage.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/// The checksums that a backup's manifest gives for whole files. SHA-1 is pgBackRest's, the others are PostgreSQL's.
public enum FileChecksum {
    CRC32C,
    SHA1,
    SHA224,
    SHA256,
    SHA384,
    SHA512;

    private static final int BUFFER_BYTES = 1 << 16;

    public interface Update {
        void with(byte[] bytes, int offset, int length);
    }

    /// A checksum that is being computed.
    ///
    /// @param result gives its bytes in the order in which a manifest has them
    public record Sum(Update update, Supplier<byte[]> result) {
        public void add(byte[] bytes, int length) {
            update.with(bytes, 0, length);
        }

        /// In hexadecimal.
        public String finish() {
            return HexFormat.of().formatHex(result.get());
        }
    }

    public Sum begin() {
        if (this == CRC32C) {
            Checksum crc = new java.util.zip.CRC32C();
            // The server writes the bytes in the order of its memory.
            ByteBuffer result = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            return new Sum(
                    crc::update, () -> result.putInt(0, (int) crc.getValue()).array());
        }
        try {
            MessageDigest digest = MessageDigest.getInstance(name().replace("SHA", "SHA-"));
            return new Sum(digest::update, digest::digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /// Of the next bytes of a stream, or of as many as it has.
    public String of(InputStream in, long length, Throttle throttle) throws IOException {
        Sum sum = begin();
        byte[] buffer = new byte[BUFFER_BYTES];
        long left = length;
        for (int count; (count = in.readNBytes(buffer, 0, (int) Math.min(BUFFER_BYTES, left))) > 0; left -= count) {
            sum.add(buffer, count);
            throttle.spend(count);
        }
        return sum.finish();
    }
}
