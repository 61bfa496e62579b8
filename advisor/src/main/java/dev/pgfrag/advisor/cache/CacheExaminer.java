package dev.pgfrag.advisor.cache;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Readers;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.PageType.Purpose;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.IndexStats;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Gathers what can be said about one index and the caches. One instance serves one run.
public record CacheExaminer(WorkloadSimulator simulator, CacheSnapshot snapshot) implements Examination<CacheReport> {
    /// Of an internal page with integer keys, for a tree whose pages nobody has seen.
    private static final int BYTES_PER_DOWNLINK = 28;

    @Override
    public boolean accepts(Index index) {
        return Readers.knows(index);
    }

    @Override
    public Needs needs() {
        return simulator.required() ? Needs.of(Depth.ENTRIES).withPages() : Needs.of(Depth.ENTRIES);
    }

    @Override
    public CacheReport examine(Reading reading) throws IOException {
        Index index = reading.index();
        boolean btree = BTreeReader.reads(index) && !index.is(Trait.INVALID);
        PageCensus census = null;
        Replay replay = null;
        // Asking for the pages fails where there are none.
        if (index.hasPages() || (btree && simulator.required())) {
            census = PageCensus.of(reading.seen(), _ -> true);
            replay = simulator.replay(reading);
        } else {
            reading.note(new CacheNote.NoCensus(index.source().via().word(), btree));
        }

        ServerCounters observed = observed(reading, census, btree);
        if (observed != null && observed.leafHitPercent() != null) {
            reading.note(CacheNote.Remark.LEAF_RATIO_IGNORES_WRITES);
        }
        if (index.source().usesSharedBuffers()) {
            reading.note(CacheNote.Remark.READ_THROUGH_SHARED_BUFFERS);
        }
        return new CacheReport(
                reading.inspection().pages(),
                census,
                replay,
                observed,
                snapshot.inSharedBuffers(index).residency(reading),
                snapshot.inOsCache(index).residency(reading));
    }

    /// The server's counters, split by the best that is known of the tree's shape.
    private static @Nullable ServerCounters observed(Reading reading, @Nullable PageCensus census, boolean btree)
            throws IOException {
        Activity.Usage usage = reading.index().usage();
        if (usage == null) {
            return null;
        }
        ServerCounters all =
                new ServerCounters(new Accesses(usage.blocksHit(), usage.blocksRead()), usage.scans(), null);
        if (census != null) {
            return BTreeReader.entries(reading)
                    .map(entries -> all.split(
                            entries.tree().meta().fastLevel(),
                            census.pages(Purpose.METADATA),
                            census.pages(Purpose.RECORD)))
                    .orElse(all);
        }
        Inspection now = reading.inspection();
        IndexStats stats = now.stats();
        if (stats != null) {
            return all.split(stats.treeLevel(), stats.internalPages() + 1, stats.leafPages());
        }
        if (!btree) {
            return all;
        }
        int height = 0;
        long metadata = 1;
        for (long below = now.pages() - 1; below > 1; height++) {
            below = Math.ceilDiv(below, now.blockSize() / BYTES_PER_DOWNLINK);
            metadata += below;
        }
        ServerCounters guessed = all.split(height, metadata, Math.max(0, now.pages() - metadata));
        if (guessed.leafHitPercent() != null) {
            reading.note(new CacheNote.HeightGuessed(height));
        }
        return guessed;
    }
}
