package dev.pgfrag.storage.archive;

import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.lz4.Lz4JavaDecompressor;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.apache.commons.codec.digest.XXHash32;

/// Reads LZ4 frames whose blocks refer back to earlier ones, as pg_basebackup and pgBackRest write them. The fast
/// libraries refuse those, and commons-compress takes minutes for a gigabyte. It also reads the legacy frames of
/// `lz4 -l`, which are blocks up to the next magic number or the end of the file.
final class Lz4Frames extends BulkStream {
    private static final int MAGIC = 0x184D2204;
    private static final int LEGACY_MAGIC = 0x184C2102;
    private static final int LEGACY_BLOCK_BYTES = 8 << 20;

    /// A legacy block is never stored as it is, so it may grow by this much. Every magic number is larger.
    private static final int LONGEST_LEGACY_BLOCK = LEGACY_BLOCK_BYTES + LEGACY_BLOCK_BYTES / 255 + 16;

    private static final int HISTORY = 1 << 16;

    /// Half a token with this value is followed by more of the length.
    private static final int MORE = 15;

    // The frame's flags.
    private static final int VERSION_AND_DICTIONARY = 0xC1;
    private static final int VERSION_1 = 0x40;
    private static final int BLOCK_CHECKSUMS = 0x10;
    private static final int CONTENT_SIZE = 0x08;
    private static final int CONTENT_CHECKSUM = 0x04;

    private final DataInputStream in;
    private final XXHash32 checksum = new XXHash32();
    private boolean inFrame;
    private boolean legacy;
    private int flags;
    private int blockBytes;
    private byte[] block = {};
    private ByteBuffer joined = ByteBuffer.allocate(0);

    /// The history, and then the block that is being handed out.
    private byte[] window = {};

    private int position;
    private int end;

    Lz4Frames(InputStream in) {
        this.in = new DataInputStream(in);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, end - position);
        System.arraycopy(window, position, into, offset, count);
        position += count;
        return count;
    }

    private boolean fill() throws IOException {
        while (position == end) {
            if (inFrame) {
                readBlock();
                continue;
            }
            int first = in.read();
            if (first < 0) {
                return false;
            }
            int word = Integer.reverseBytes(first << 24 | in.readUnsignedByte() << 16 | in.readUnsignedShort());
            if (legacy && word > 0 && word <= LONGEST_LEGACY_BLOCK) {
                position = 0;
                decode(word);
            } else {
                beginFrame(word);
            }
        }
        return true;
    }

    private void beginFrame(int magic) throws IOException {
        legacy = magic == LEGACY_MAGIC;
        if (legacy) {
            prepare(LEGACY_BLOCK_BYTES, LONGEST_LEGACY_BLOCK);
            return;
        }
        if (Codec.isSkippable(magic)) {
            in.skipNBytes(Integer.toUnsignedLong(Integer.reverseBytes(in.readInt())));
            return;
        }
        flags = in.readUnsignedByte();
        int sizeCode = in.readUnsignedByte() >> 4 & 7;
        if (magic != MAGIC || (flags & VERSION_AND_DICTIONARY) != VERSION_1 || sizeCode < 4) {
            throw new IOException("no LZ4 frame begins where one should");
        }
        in.skipNBytes((flags & CONTENT_SIZE) == 0 ? 1 : 1 + Long.BYTES);
        int size = 1 << (8 + 2 * sizeCode);
        prepare(size, size);
        checksum.reset();
        inFrame = true;
    }

    private void prepare(int decodedBytes, int storedBytes) {
        if (decodedBytes != blockBytes) {
            blockBytes = decodedBytes;
            block = new byte[storedBytes];
            joined = ByteBuffer.allocate(storedBytes + 2 * HISTORY);
            window = new byte[HISTORY + blockBytes];
        }
        position = 0;
        end = 0;
    }

    private void readBlock() throws IOException {
        int header = Integer.reverseBytes(in.readInt());
        int length = header & Integer.MAX_VALUE;
        if (header == 0) {
            inFrame = false;
            if ((flags & CONTENT_CHECKSUM) != 0 && Integer.reverseBytes(in.readInt()) != (int) checksum.getValue()) {
                throw new IOException("it fails its checksum");
            }
            return;
        }
        if (length > blockBytes) {
            throw invalid();
        }
        position = Math.min(end, HISTORY);
        System.arraycopy(window, end - position, window, 0, position);
        // The highest bit marks a block that is stored as it is.
        if (header < 0) {
            in.readFully(window, position, length);
            end = position + length;
        } else {
            decode(length);
        }
        in.skipNBytes((flags & BLOCK_CHECKSUMS) == 0 ? 0 : Integer.BYTES);
        if ((flags & CONTENT_CHECKSUM) != 0) {
            checksum.update(window, position, end - position);
        }
    }

    /// A block begins with a token, the rest of the number of its first literals, and those. The library knows no
    /// earlier blocks, so it is given the history as more of these literals.
    private void decode(int length) throws IOException {
        in.readFully(block, 0, length);
        ByteBuffer rest = ByteBuffer.wrap(block, 0, length);
        try {
            int token = Byte.toUnsignedInt(rest.get());
            long literals = (long) position + (token >> 4);
            for (int next = token >> 4 == MORE ? 0xFF : 0; next == 0xFF; literals += next) {
                next = Byte.toUnsignedInt(rest.get());
            }
            joined.clear().put((byte) (Math.min(literals, MORE) << 4 | (token & MORE)));
            for (long left = literals - MORE; left >= 0; left -= 0xFF) {
                joined.put((byte) Math.min(left, 0xFF));
            }
            joined.put(window, 0, position).put(rest);
            end = new Lz4JavaDecompressor()
                    .decompress(joined.array(), 0, joined.position(), window, 0, position + blockBytes);
        } catch (BufferUnderflowException | MalformedInputException _) {
            throw invalid();
        }
        if (end < position) {
            throw invalid();
        }
    }

    private static IOException invalid() {
        return new IOException("an LZ4 block is not valid");
    }
}
