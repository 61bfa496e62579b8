package dev.pgfrag.advisor.cache;

import dev.pgfrag.inspector.Findings;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.IndexOnServer;
import dev.pgfrag.storage.index.IndexStats;
import dev.pgfrag.storage.index.LagException;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.PageType.Role;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Gathers what can be said about one index and the caches.
public record CacheExaminer(Simulator simulator, CacheSnapshot snapshot) implements Examination<CacheReport> {
    /// Of an internal page with integer keys, for a tree whose pages nobody has seen.
    private static final int BYTES_PER_DOWNLINK = 28;

    @Override
    public boolean accepts(AccessMethod method) {
        return method != AccessMethod.OTHER;
    }

    @Override
    public CacheReport examine(Index index) throws IOException {
        return new Case(index).report();
    }

    /// The work on one index.
    private final class Case {
        private final Index index;

        private final List<String> assumptions = new ArrayList<>();
        private @Nullable Observed observed;
        private PageCensus.@Nullable Blocks blocks;
        private @Nullable Replay replay;

        Case(Index index) {
            this.index = index;

            Activity.Usage usage =
                    index.activity() == null ? null : index.activity().usage();
            if (usage != null) {
                observed = new Observed(new Accesses(usage.blocksHit(), usage.blocksRead()), usage.scans(), null);
            }
        }

        CacheReport report() throws IOException {

            Inspection inspection = index.evidence() instanceof Evidence.Pages || index.onServer() == null
                    ? fromPages()
                    : fromServer(index.onServer());
            if (observed != null && observed.leafHitPercent() != null) {
                assumptions.add("The estimated leaf ratio counts one descent for each scan. Inserts and VACUUM use"
                        + " pages too, so on an index with many writes it is usually too high.");
            }

            if (index.evidence() instanceof Evidence.RemotePages || index.evidence() instanceof Evidence.Pgstatindex) {
                assumptions.add(
                        "This route reads through shared buffers. The server's figures are from before that; the next run's will include it.");
            }
            return new CacheReport(
                    inspection,
                    blocks == null ? null : blocks.all(),
                    replay,
                    observed,
                    residency(snapshot.sharedBuffers().of(index)),
                    residency(snapshot.inOsCache(index)),
                    List.copyOf(assumptions));
        }

        private Inspection fromPages() throws IOException {
            Evidence.Pages evidence = index.pages();
            try (Relation relation = evidence.open()) {
                blocks = new PageCensus.Blocks(index.method(), relation);
                if (index.method() == AccessMethod.BTREE) {
                    return btree(evidence, BTree.read(relation, evidence.settled()), blocks.all());
                }
                if (simulator.required()) {
                    assumptions.add("Only B-trees are replayed, so the workload does not apply to this index.");
                }
                Findings findings = new Findings(evidence.settled());
                relation.flaws().forEach(findings::inconsistent);
                blocks.reportUnreadable(index.method(), findings);
                return Inspection.ofFindings(
                        (long) relation.blockCount() * relation.blockSize(), relation.blockSize(), findings);
            }
        }

        private Inspection btree(Evidence.Pages evidence, BTree tree, PageCensus census) throws IOException {
            Inspection inspection = Inspection.of(index, evidence, tree);
            assumptions.addAll(inspection.assumptions());
            if (index.is(Trait.INVALID)) {
                assumptions.add("The index is invalid, so no query uses it and nothing is replayed.");
                return inspection;
            }
            if (!inspection.damage().isEmpty()) {
                return inspection;
            }
            if (inspection.lagging()) {
                throw LagException.of(index, "many of its pages have not been written yet");
            }
            split(tree.meta().fastLevel(), census.pages(Role.METADATA), census.pages(Role.RECORD));
            try {
                replay = simulator.replay(index, tree, snapshot.sharedBuffers().bytes(index), assumptions);
                return inspection;
            } catch (CorruptPageException e) {
                if (!evidence.settled()) {
                    throw LagException.of(index, ReadException.cause(e));
                }
                tree.findings().inconsistent(e);
                return Inspection.of(index, evidence, tree);
            }
        }

        private Inspection fromServer(IndexOnServer live) throws IOException {
            boolean btree = index.method() == AccessMethod.BTREE && !index.is(Trait.INVALID);
            if (btree && simulator.required()) {
                index.pages();
            }
            assumptions.add("The " + index.evidence().source() + " route gives no pages, so there is no census"
                    + (btree ? " and no replay." : "."));
            if (btree && index.evidence() instanceof Evidence.Pgstatindex) {
                IndexStats stats = live.pgstatindex();
                split(stats.treeLevel(), stats.internalPages() + 1, stats.leafPages());
                return Inspection.ofFigures(stats, live.blockSize());
            }
            Inspection inspection = Inspection.ofSize(live.size(), live.blockSize());
            if (btree) {
                guessHeight(inspection.pages(), live.blockSize() / BYTES_PER_DOWNLINK);
            }
            return inspection;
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
                assumptions.add("Tree level " + height + " is guessed from the size; wide keys make a higher tree.");
            }
        }

        private void split(int height, long metadataPages, long leafPages) {
            observed = observed == null ? null : observed.split(height, metadataPages, leafPages);
        }

        private @Nullable Residency residency(CacheSnapshot.Sighting sighting) {
            if (sighting.remark() != null) {
                assumptions.add(sighting.remark());
            }
            BitSet cached = sighting.blocks();
            return cached == null
                    ? null
                    : new Residency(cached.cardinality(), blocks == null ? null : blocks.among(cached));
        }
    }
}
