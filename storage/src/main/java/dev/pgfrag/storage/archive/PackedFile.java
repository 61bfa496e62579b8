package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.file.FileChecksum;
import dev.pgfrag.storage.file.StreamedFile;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.Page;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// A file in a [CompressedStream], and what is at hand of it.
final class PackedFile implements Member, StreamedFile {
    /// A whole number of pages of any size.
    private static final int PIECE_BYTES = 1 << 18;

    private interface Pieces {
        /// The array is used again for the next.
        void take(byte[] piece, int length) throws IOException;
    }

    /// How much of a page is wanted.
    enum Detail {
        EXTRACT,
        /// The extract, with a checksum that holds where the real one did.
        CHECKSUM,
        WHOLE
    }

    /// A stretch of the file, decompressed.
    record Window(long start, List<byte[]> pieces) {
        boolean covers(long offset) {
            return offset >= start && (offset - start) / PIECE_BYTES < pieces.size();
        }

        void show(long offset, int size, int block, Page page) {
            page.moveTo(pieces.get((int) ((offset - start) / PIECE_BYTES)), (int) (offset % PIECE_BYTES), size, block);
        }
    }

    private final String name;
    private final long size;
    private final CompressedStream compressed;
    private final long position;
    private final @Nullable String sha1;
    private final BackupStore store;
    private final Map<Integer, BackupStore.Item> kept = new ConcurrentHashMap<>(0);
    private final Map<FileChecksum, String> checksums = new ConcurrentHashMap<>(0);
    private volatile @Nullable Extract extract;
    private volatile @Nullable Window held;
    private SoftReference<@Nullable Window> fetched = new SoftReference<>(null);

    /// @param sha1 given for a file that has its stream to itself, which is then read only when it is needed
    PackedFile(
            String name,
            long size,
            CompressedStream compressed,
            long position,
            @Nullable String sha1,
            BackupStore store) {
        this.name = name;
        this.size = size;
        this.compressed = compressed;
        this.position = position;
        this.sha1 = sha1;
        this.store = store;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public byte[] head(int limit) throws IOException {
        return head(limit, false);
    }

    /// @param skimmed whether pages may lack what their extract lacks
    byte[] head(int limit, boolean skimmed) throws IOException {
        byte[] head = new byte[(int) Math.min(limit, size)];
        Extract known = usefulExtract();
        int step = known == null ? Page.DEFAULT_SIZE : known.blockSize;
        Page page = new Page();
        for (int start = 0; start < head.length; start += step) {
            if (!show(start / step, step, 0, page, skimmed ? Detail.EXTRACT : Detail.WHOLE)) {
                fetch(start).show(start, step, 0, page);
            }
            int length = Math.min(step, head.length - start);
            System.arraycopy(page.copy(0, length), 0, head, start, length);
        }
        return head;
    }

    /// Moves `page` to the file's page of this number, and calls it `block`. False if that is not at hand.
    boolean show(int number, int blockSize, int block, Page page, Detail detail) throws IOException {
        Window window = held;
        if (window != null) {
            window.show((long) number * blockSize, blockSize, block, page);
            return true;
        }
        Extract known = usefulExtract();
        // An extract has to guess the size of the pages where a file begins with an empty one.
        if (known == null || known.blockSize != blockSize) {
            return false;
        }
        BackupStore.Item whole = kept.get(number);
        if (whole == null && (detail == Detail.WHOLE ? !known.hasWhole(number) : known.isDropped())) {
            return false;
        }
        byte[] bytes = whole != null ? whole.bytes() : known.read(number, detail == Detail.CHECKSUM ? block : -1);
        page.moveTo(bytes, 0, blockSize, block);
        return true;
    }

    /// Unless the first pass foresaw the algorithm, it takes the bytes that are at hand, or else a pass.
    @Override
    public String checksum(FileChecksum algorithm, Throttle throttle) throws IOException {
        String known = checksums.get(algorithm);
        if (known != null) {
            return known;
        }
        return size <= mostHeldBytes()
                ? algorithm.of(new ByteArrayInputStream(head((int) size)), size, Throttle.NONE)
                : compressed.readApart(position, in -> algorithm.of(in, size, Throttle.NONE));
    }

    @Override
    public int stream() {
        return compressed.number;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public long mostHeldBytes() {
        return store.limits.heldBytes();
    }

    @Override
    public void hold() throws IOException {
        held = readOn(in -> window(in, 0, size));
    }

    @Override
    public void release() {
        held = null;
    }

    @Override
    public void pass(int firstBlock, Visitor visitor) throws IOException {
        int blockSize = extract().blockSize;

        AtomicInteger pages = new AtomicInteger();
        Pieces visit = (piece, length) -> {
            for (int start = 0; start + blockSize <= length; start += blockSize) {
                int number = pages.getAndIncrement();
                if (visitor.visit(piece, start, blockSize, firstBlock + number) && !kept.containsKey(number)) {
                    kept.put(number, store.put(Arrays.copyOfRange(piece, start, start + blockSize)));
                }
            }
        };
        readOn(in -> stream(in, size, visit));
    }

    @Override
    public void stop() throws IOException {
        compressed.stop();
    }

    @Override
    public long entries() throws IOException {
        return extract().entries;
    }

    /// Makes the extract, and the checksum that a manifest is expected to give, from the bytes that come next.
    Extract skim(Unpacking in, FileChecksum algorithm, Runnable progress) throws IOException {
        FileChecksum.Sum sum = algorithm.begin();
        ExtractWriter writer = new ExtractWriter(store, name, size);
        stream(in, size, (piece, length) -> {
            // A tar's size is known only as far as it has been read.
            store.earn(isAlone() ? 0 : length);
            writer.add(piece, length);
            sum.add(piece, length);
            progress.run();
        });
        checksums.put(algorithm, sum.finish());
        Extract made = writer.finish();
        extract = made;
        return made;
    }

    private synchronized Extract extract() throws IOException {
        Extract made = extract;
        if (made != null) {
            return made;
        }
        compressed.fetches.incrementAndGet();
        return compressed.readApart(position, in -> skim(in, FileChecksum.CRC32C, () -> {}));
    }

    /// Null where there is none yet, and fetching the file costs no more than making one would.
    private @Nullable Extract usefulExtract() throws IOException {
        return extract != null || (isAlone() && size > mostHeldBytes()) ? extract() : null;
    }

    boolean isDropped() {
        Extract made = extract;
        return made != null && made.isDropped();
    }

    /// As much as may be held around an offset. It costs a pass, unless the last such window is still in memory.
    synchronized Window fetch(long offset) throws IOException {
        Window window = fetched.get();
        if (window == null || !window.covers(offset)) {
            long length = Math.ceilDiv(mostHeldBytes(), PIECE_BYTES) * PIECE_BYTES;
            long start = offset - offset % length;
            window = compressed.readApart(position + start, in -> window(in, start, Math.min(length, size - start)));
            fetched = new SoftReference<>(window);
            compressed.fetches.incrementAndGet();
        }
        return window;
    }

    private boolean isAlone() {
        return sha1 != null;
    }

    private <T> T readOn(CompressedStream.Reader<T> reader) throws IOException {
        return isAlone() ? compressed.readApart(position, reader) : compressed.readOn(position, reader);
    }

    private Window window(Unpacking in, long start, long length) throws IOException {
        List<byte[]> pieces = new ArrayList<>();
        stream(
                in,
                length,
                (piece, count) ->
                        pieces.add(Arrays.copyOf(piece, Math.ceilDiv(count, Page.DEFAULT_SIZE) * Page.DEFAULT_SIZE)));
        return new Window(start, pieces);
    }

    /// Returns the length. The checksum can be checked only where that is the whole file.
    private long stream(Unpacking in, long length, Pieces pieces) throws IOException {
        FileChecksum.Sum digest = isAlone() && length == size ? FileChecksum.SHA1.begin() : null;
        byte[] piece = new byte[(int) Math.min(PIECE_BYTES, length)];
        for (long left = length; left > 0; left -= piece.length) {
            int count = (int) Math.min(piece.length, left);
            in.readFully(piece, count);
            if (digest != null) {
                digest.add(piece, count);
            }
            pieces.take(piece, count);
        }
        if (digest != null && !digest.finish().equals(sha1)) {
            throw in.corrupt(name + " does not have the checksum that the manifest gives");
        }
        return length;
    }
}
