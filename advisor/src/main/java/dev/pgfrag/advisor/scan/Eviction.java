package dev.pgfrag.advisor.scan;

import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.local.CacheOwner;
import dev.pgfrag.storage.os.BlockFile;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.BitSet;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/// One relation that is kept out of the page cache for a while. Closing puts back what was cached before.
final class Eviction implements AutoCloseable {
    /// The pages would not leave the cache, so no time that was taken is a cold scan's.
    static final class NotColdException extends ReadException {
        private final transient TimingObstacle obstacle;

        private NotColdException(TimingObstacle obstacle) {
            super(obstacle);
            this.obstacle = obstacle;
        }

        TimingObstacle obstacle() {
            return obstacle;
        }
    }

    static final int ATTEMPTS = 5;

    /// A running server dirties a few pages at any time.
    private static final int MOST_LEFT_PERCENT = 1;

    private final Segments segments;
    private final BlockFile file;
    private final BitSet cachedBefore;
    private final boolean visible;

    /// @param segments of `index`, or of its table
    Eviction(Segments segments, Index index) throws IOException {
        this.segments = segments;
        file = BlockFile.open(segments, BlockFile.Access.NO_READAHEAD);
        try {
            Optional<BitSet> cached = file.cachedBlocks();
            visible = cached.isPresent();
            cachedBefore = cached.orElseGet(this::everything);
        } catch (IOException e) {
            file.close();
            throw e;
        }
        // A fresh copy or clone is dirty, and dirty pages stay.
        if (TimingRules.cacheOwner(segments.first(), index) == CacheOwner.NOBODY) {
            file.sync();
        }
    }

    Segments segments() {
        return segments;
    }

    /// Whether the kernel shows this user what is cached.
    boolean isVisible() {
        return visible;
    }

    void drop() {
        file.dropAll();
    }

    /// Drops the pages, and looks whether they went if it may.
    void dropAndConfirm() throws IOException {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            file.dropAll();
            long left = file.cachedBlocks().map(BitSet::cardinality).orElse(0);
            if (left * 100 <= (long) segments.blockCount() * MOST_LEFT_PERCENT) {
                return;
            }
            pause(attempt);
        }
        throw notCold();
    }

    /// Lets reads and writes that are under way finish: their pages cannot be dropped before.
    static void pause(int attempt) throws IOException {
        LockSupport.parkNanos(Duration.ofMillis(1L << (2 * attempt)).toNanos());
        Workers.checkInterrupt();
    }

    NotColdException notCold() throws IOException {
        String type = Files.getFileStore(segments.first().local().orElseThrow()).type();
        return new NotColdException(
                type.equals("tmpfs") || type.equals("ramfs")
                        ? new TimingObstacle.InMemory(type)
                        : new TimingObstacle.StaysCached(type));
    }

    /// Works in an interrupted thread too.
    @Override
    public void close() throws IOException {
        try (file) {
            file.dropAll();
            for (int first = cachedBefore.nextSetBit(0); first >= 0; ) {
                int end = cachedBefore.nextClearBit(first);
                file.prefetch(first, end);
                first = cachedBefore.nextSetBit(end);
            }
            if (!cachedBefore.isEmpty()) {
                file.read(cachedBefore.length() - 1);
            }
        }
    }

    /// Where nobody can tell what was cached, too much is the lesser harm.
    private BitSet everything() {
        BitSet all = new BitSet();
        all.set(0, segments.blockCount());
        return all;
    }
}
