package dev.pgfrag.storage.local;

import dev.pgfrag.storage.os.BlockFile;
import dev.pgfrag.storage.os.FreeMemory;
import dev.pgfrag.storage.os.OsCache;
import dev.pgfrag.storage.page.CacheHints;
import java.io.IOException;
import java.util.BitSet;
import java.util.Optional;

/// What reading a large file adds to the OS cache. Beside a server, that is taken out again, so that the server's own
/// pages are not pushed out; what was cached before stays.
///
/// @param ours the blocks that are ours to evict
record CacheFootprint(MappedFile file, int room, BitSet ours) implements CacheHints {
    /// A smaller file is not worth a native call, and this much room can always be found.
    private static final long SMALL_BYTES = 32 << 20;

    static CacheHints of(MappedFile file) throws IOException {
        long bytes = file.size();
        if (bytes <= SMALL_BYTES || !OsCache.isSupported()) {
            return NONE;
        }
        boolean guest = CacheOwner.of(file.segments.first()) != CacheOwner.NOBODY;
        FreeMemory memory = FreeMemory.now();
        long roomBytes = Math.max(SMALL_BYTES, (guest ? memory.free() : memory.available()) / 2);
        if (bytes <= roomBytes && (!guest || file.seemsCached())) {
            return NONE;
        }
        int room = Math.clamp(roomBytes / file.blockSize(), 1, Integer.MAX_VALUE);
        // Where the kernel does not say what was cached, any page may be the server's.
        Optional<BitSet> cached = guest ? OsCache.cachedBlocks(file.segments) : Optional.empty();
        if (cached.isEmpty()) {
            return new CacheFootprint(file, room, new BitSet());
        }
        BitSet ours = cached.get();
        ours.flip(0, file.blockCount());
        return new CacheFootprint(file, ours.cardinality() <= room ? Integer.MAX_VALUE : room, ours);
    }

    @Override
    public void doneWith(int first, int end) throws IOException {
        int from = ours.nextSetBit(first);
        if (from < 0 || from >= end) {
            return;
        }
        file.unmap(first, end);
        try (BlockFile cache = BlockFile.open(file.segments, BlockFile.Access.NO_READAHEAD)) {
            while (from >= 0 && from < end) {
                int to = Math.min(end, ours.nextClearBit(from));
                cache.drop(from, to);
                from = ours.nextSetBit(to);
            }
        }
    }
}
