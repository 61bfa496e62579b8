package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ReadAheadInputStream;
import org.jspecify.annotations.Nullable;

/// One pass over the decompressed bytes of a [CompressedStream]. Each of its failures names the file and the cause.
final class Unpacking extends BulkStream {
    private static final int SKIP_BYTES = 1 << 16;

    /// A long stream is decompressed on a thread of its own, this far ahead of its reader.
    private static final int AHEAD_BYTES = 1 << 20;

    private final CompressedStream compressed;
    private final Stored stored;
    private @Nullable InputStream bytes;
    private long position;

    Unpacking(CompressedStream compressed) throws IOException {
        this.compressed = compressed;
        stored = new Stored(Files.newByteChannel(compressed.file).position(compressed.start));
    }

    /// In the decompressed bytes.
    long position() {
        return position;
    }

    /// How much of the file has been read.
    long consumed() {
        return stored.count;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (bytes == null) {
            bytes = compressed.codec == Codec.NONE || compressed.length < 2 * AHEAD_BYTES
                    ? new Decompressed()
                    : ReadAheadInputStream.builder()
                            .setInputStream(new Decompressed())
                            .setBufferSize(AHEAD_BYTES)
                            .get();
        }
        int count = bytes.read(into, offset, length);
        position += Math.max(0, count);
        return count;
    }

    void readFully(byte[] into, int length) throws IOException {
        if (readNBytes(into, 0, length) < length) {
            throw cutShort();
        }
    }

    void skipTo(long target) throws IOException {
        if (compressed.codec == Codec.NONE && target <= compressed.length) {
            stored.seek(target);
            position = target;
        } else if (compressed.codec == Codec.NONE) {
            throw cutShort();
        }
        byte[] skipped = new byte[Math.clamp(target - position, 0, SKIP_BYTES)];
        while (position < target) {
            readFully(skipped, (int) Math.min(skipped.length, target - position));
        }
    }

    /// A codec checks its checksum only at the end.
    void finish() throws IOException {
        if (compressed.codec != Codec.NONE) {
            transferTo(OutputStream.nullOutputStream());
        }
    }

    ReadException cutShort() {
        return new ReadException(compressed.file + " is cut short");
    }

    ReadException corrupt(String cause) {
        return new ReadException(compressed.file + " is corrupt: " + cause);
    }

    @Override
    public void close() throws IOException {
        try (stored.channel) {
            if (bytes != null) {
                bytes.close();
            }
        }
    }

    /// The codec's output, with failures in our own words.
    private final class Decompressed extends BulkStream {
        private @Nullable InputStream codec;

        /// All that is asked for, so that the threads seldom have to meet.
        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            try {
                if (codec == null) {
                    codec = compressed.codec.decompress(stored);
                }
                int count = codec.readNBytes(into, offset, length);
                return count == 0 && length > 0 ? -1 : count;
            } catch (IOException | RuntimeException e) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException("cancelled");
                }
                if (stored.failure != null) {
                    throw new ReadException(compressed.file + ": " + ReadException.cause(stored.failure), e);
                }
                Optional<BackupNote> refusal = compressed.codec.refusal(e);
                if (refusal.isPresent()) {
                    throw new ReadException(refusal.get(), e);
                }
                throw stored.ended ? cutShort() : corrupt(String.valueOf(e.getMessage()));
            }
        }

        @Override
        public void close() throws IOException {
            IOUtils.close(codec);
        }
    }

    /// The stream's part of its file.
    private final class Stored extends BulkStream {
        final SeekableByteChannel channel;
        long count;
        boolean ended;

        /// Of the device, which says nothing against the backup. A codec may wrap it in one of its own.
        @Nullable
        IOException failure;

        Stored(SeekableByteChannel channel) {
            this.channel = channel;
        }

        void seek(long target) throws IOException {
            channel.position(compressed.start + target);
            count = target;
        }

        /// Some releases of Java look for another gzip member only if this is not 0.
        @Override
        public int available() {
            return Math.clamp(compressed.length - count, 0, Integer.MAX_VALUE);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int read;
            try {
                read = count == compressed.length
                        ? -1
                        : channel.read(
                                ByteBuffer.wrap(into, offset, (int) Math.min(length, compressed.length - count)));
            } catch (IOException e) {
                failure = e;
                throw e;
            }
            ended = read < 0;
            count += Math.max(0, read);
            compressed.throttle.spend(Math.max(0, read));
            return read;
        }
    }
}
