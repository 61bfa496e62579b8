package dev.pgfrag.advisor.cache;

import dev.pgfrag.advisor.cache.CacheReport.Residency;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.btree.digest.Entries;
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
import java.util.BitSet;
import java.util.Optional;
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
        return new Case(reading).report();
    }

    /// The work on one index.
    private final class Case {
        private final Index index;
        private final Reading reading;
        private @Nullable ServerCounters observed;
        private PageCensus.@Nullable Blocks blocks;
        private @Nullable Replay replay;

        Case(Reading reading) {
            this.reading = reading;
            index = reading.index();

            Activity.Usage usage = index.usage();
            if (usage != null) {
                observed = new ServerCounters(new Accesses(usage.blocksHit(), usage.blocksRead()), usage.scans(), null);
            }
        }

        CacheReport report() throws IOException {
            if (index.hasPages()) {
                fromPages();
            } else {
                fromServer();
            }
            if (observed != null && observed.leafHitPercent() != null) {
                reading.note(CacheNote.Remark.LEAF_RATIO_IGNORES_WRITES);
            }

            if (index.source().usesSharedBuffers()) {
                reading.note(CacheNote.Remark.READ_THROUGH_SHARED_BUFFERS);
            }
            return new CacheReport(
                    reading.inspection().pages(),
                    blocks == null ? null : blocks.all(),
                    replay,
                    observed,
                    residency(snapshot.inSharedBuffers(index)),
                    residency(snapshot.inOsCache(index)));
        }

        private void fromPages() throws IOException {
            blocks = new PageCensus.Blocks(index.method(), reading.relation());
            if (index.is(Trait.INVALID)) {
                reading.note(CacheNote.Remark.INVALID_NOT_REPLAYED);
            }
            if (!BTreeReader.reads(index)) {

                if (!index.is(Trait.INVALID) && reading.findings().damage().isEmpty()) {
                    replay = simulator.replay(reading);
                }
                return;
            }
            Optional<Entries> entries = BTreeReader.linkedEntries(reading);
            if (entries.isPresent()) {
                PageCensus census = blocks.all();
                split(
                        entries.get().tree().meta().fastLevel(),
                        census.pages(Purpose.METADATA),
                        census.pages(Purpose.RECORD));
                replay = simulator.replay(reading, entries.get());
            }
        }

        private void fromServer() throws IOException {
            boolean btree = BTreeReader.reads(index) && !index.is(Trait.INVALID);
            if (btree && simulator.required()) {
                index.pages();
            }
            reading.note(new CacheNote.NoCensus(index.source().via().word(), btree));
            Inspection inspection = reading.inspection();
            IndexStats stats = inspection.stats();
            if (stats != null) {
                split(stats.treeLevel(), stats.internalPages() + 1, stats.leafPages());
            } else if (btree) {
                guessHeight(inspection.pages(), inspection.blockSize() / BYTES_PER_DOWNLINK);
            }
        }

        private void guessHeight(long pages, int downlinks) {
            int height = 0;
            long metadata = 1;
            for (long below = pages - 1; below > 1; height++) {
                below = Math.ceilDiv(below, downlinks);
                metadata += below;
            }
            split(height, metadata, Math.max(0, pages - metadata));
            if (observed != null && observed.leafHitPercent() != null) {
                reading.note(new CacheNote.HeightGuessed(height));
            }
        }

        private void split(int height, long metadataPages, long leafPages) {
            observed = observed == null ? null : observed.split(height, metadataPages, leafPages);
        }

        private @Nullable Residency residency(CacheSnapshot.Sighting sighting) {
            if (sighting.remark() != null) {
                reading.note(sighting.remark());
            }
            BitSet cached = sighting.blocks();
            return cached == null
                    ? null
                    : new Residency(cached.cardinality(), blocks == null ? null : blocks.among(cached::get));
        }
    }
}
