package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.os.BlockFile;
import dev.pgfrag.storage.os.BufferArea;
import dev.pgfrag.storage.os.OsCache;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Times scans on the real device. A run counts only with proof that it was cold: the device has read what the scan
/// asked for, or else `mincore` saw the cache empty.
final class ColdDisk implements Disk {
    private static final int LEAST_READ_PERCENT = 95;

    /// Enough for the JVM to have compiled the way to `pread`.
    private static final int WARM_UP_READS = 12_000;

    private final Eviction index;
    private final @Nullable Eviction table;
    private final boolean countsBytes = OsCache.deviceBytesRead().isPresent();

    interface Work<R> {
        R on(ColdDisk disk) throws IOException;
    }

    /// Keeps an index and perhaps its table out of the page cache while the work runs, and then puts them back.
    static <R> R lend(Index index, @Nullable Segments table, Work<R> work) throws IOException {
        try (var _ = new ExitDelay();
                Eviction coldIndex = new Eviction(index.pages().segments().orElseThrow(), index);
                Eviction coldTable = table == null ? null : new Eviction(table, index)) {
            return work.on(new ColdDisk(coldIndex, coldTable));
        }
    }

    private ColdDisk(Eviction index, @Nullable Eviction table) throws IOException {
        this.index = index;
        this.table = table;
        if (!countsBytes && !(index.isVisible() && (table == null || table.isVisible()))) {
            throw index.notCold();
        }
        double _ = cachedReadMicros();
        evict(true);
    }

    /// How long a read takes that the page cache answers. The first call also serves to warm the JVM up.
    double cachedReadMicros() throws IOException {
        try (BlockFile file = BlockFile.open(index.segments(), BlockFile.Access.NO_READAHEAD);
                BufferArea buffers = new BufferArea()) {
            file.read(0);
            long start = System.nanoTime();
            for (int n = 0; n < WARM_UP_READS; n++) {
                file.read(0, buffers);
            }
            return (System.nanoTime() - start) / 1e3 / WARM_UP_READS;
        }
    }

    @Override
    public RunCost run(List<? extends ReadSequence> scans, Io io) throws IOException {
        for (int attempt = 0; attempt < Eviction.ATTEMPTS; attempt++) {
            RunCost cost = new RunCost();
            for (ReadSequence scan : scans) {
                if (io.readsAhead()) {
                    leadIn(scan);
                }
                Eviction.pause(attempt);
                evict(!countsBytes);
                play(scan, io, cost);
            }
            long wanted = cost.reads() * index.segments().geometry().blockSize();
            if (!countsBytes || cost.deviceBytes() * 100 >= wanted * LEAST_READ_PERCENT) {
                return cost;
            }
        }
        throw index.notCold();
    }

    /// Streams blocks through the cache, so that evicting them leaves large folios that were just in use. A virtual
    /// machine may give free memory of that size back to its host, and regaining it can take longer than the read.
    /// Only ordered reads would pay for that, and never on a busy server, whose memory is all in use.
    private void leadIn(ReadSequence scan) throws IOException {
        AtomicLong blocks = new AtomicLong();
        scan.play((_, _) -> blocks.incrementAndGet());
        index.drop();
        try (BlockFile file = BlockFile.open(index.segments(), BlockFile.Access.READAHEAD)) {
            for (int block = 0; block < Math.min(blocks.get(), index.segments().blockCount()); block++) {
                Workers.checkInterrupt();
                file.read(block);
            }
        }
    }

    private void evict(boolean confirm) throws IOException {
        for (Eviction file : table == null ? List.of(index) : List.of(index, table)) {
            if (confirm) {
                file.dropAndConfirm();
            } else {
                file.drop();
            }
        }
    }

    /// The files are opened anew, since the kernel keeps its readahead state with them.
    private void play(ReadSequence scan, Io io, RunCost cost) throws IOException {
        BlockFile.Access access = switch (io) {
            case READAHEAD, PREFETCH -> BlockFile.Access.READAHEAD;
            case NO_READAHEAD -> BlockFile.Access.NO_READAHEAD;
            case DIRECT -> BlockFile.Access.DIRECT;
        };
        Segments heap = (table == null ? index : table).segments();
        try (BlockFile indexFile = BlockFile.open(index.segments(), access);
                BlockFile tableFile = BlockFile.open(heap, access);
                BufferArea buffers = new BufferArea()) {
            Stopwatch stopwatch = new Stopwatch(indexFile, tableFile, buffers, cost);
            long before = OsCache.deviceBytesRead().orElse(0);
            scan.play(stopwatch);
            cost.transfer(OsCache.deviceBytesRead().orElse(0) - before);
        }
    }

    /// Times each call by itself, as `track_io_timing` does.
    private final class Stopwatch implements Reader {
        private final BlockFile indexFile;
        private final BlockFile tableFile;
        private final BufferArea buffers;
        private final int indexBlocks = index.segments().blockCount();
        private final RunCost cost;
        private final BitSet indexBlocksRead = new BitSet();

        Stopwatch(BlockFile indexFile, BlockFile tableFile, BufferArea buffers, RunCost cost) {
            this.buffers = buffers;
            this.indexFile = indexFile;
            this.tableFile = tableFile;
            this.cost = cost;
        }

        @Override
        public void read(ScannedFile source, int block) throws IOException {
            boolean inIndex = source == ScannedFile.INDEX;
            int place = inIndex ? coldStandIn(block) : block;
            long start = System.nanoTime();
            (inIndex ? indexFile : tableFile).read(place, buffers);
            cost.read(source, System.nanoTime() - start);
        }

        @Override
        public void prefetch(ScannedFile source, int block) {
            boolean inIndex = source == ScannedFile.INDEX;
            int place = inIndex ? standIn(block) : block;
            long start = System.nanoTime();
            (inIndex ? indexFile : tableFile).prefetch(place, place + 1);
            cost.spend(source, System.nanoTime() - start);
        }

        /// Spins rather than sleeps, as a busy server keeps its core.
        @Override
        public void pause(long nanos) {
            for (long end = System.nanoTime() + nanos; System.nanoTime() - end < 0; ) {
                Thread.onSpinWait();
            }
        }

        /// A rebuilt index can be longer than the file. Its scan then starts another lap through it.
        private int standIn(int block) {
            return block < indexBlocks ? block : 1 + (block - 1) % (indexBlocks - 1);
        }

        private int coldStandIn(int block) {
            int place = standIn(block);
            if (indexBlocksRead.get(place)) {
                index.drop();
                indexBlocksRead.clear();
            }
            indexBlocksRead.set(place);
            return place;
        }
    }
}
