package dev.pgfrag.inspector.btree.sample;

import dev.pgfrag.inspector.table.RowLookup;
import dev.pgfrag.inspector.table.RowLookup.RowState;
import dev.pgfrag.inspector.table.Tables.TableNote;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Tid;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.source.Heap;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/// Entries of the sampled leaves, each as likely as any other, that were followed to their rows.
public final class FollowedEntries {
    /// Entries cost no read where the visibility map covers their page. So up to this many are followed
    /// for each page that may be read.
    private static final int MOST_PER_PAGE = 12;

    /// An entry behind this many equals is taken to have live ones among them.
    private static final int LOOK_BACK = 32;

    /// A key's first entry brings the key, its second a posting list, and each later one only a TID.
    private static final int LATER = 2;

    /// @param size its bytes without a posting list
    /// @param rank how many entries with its key come before it on the leaf, counted up to 2
    /// @param liveRank the same without the dead ones, if that was asked for and it is not dead itself
    public record Followed(SampledLeaf leaf, int size, RowState row, int rank, int liveRank) {}

    /// An entry on its way there.
    private static final class Trail {
        final SampledLeaf leaf;
        final int size;

        /// The rows of its equals as far as they will be looked at, and last its own.
        final Tid[] tids;

        final int rank;
        int next;
        RowState row = RowState.LIVE;
        int liveRank;

        Trail(SampledLeaf leaf, int size, Tid[] tids, int rank) {
            this.leaf = leaf;
            this.size = size;
            this.tids = tids;
            this.rank = Math.min(LATER, rank);
            next = tids.length - 1;
            liveRank = tids.length == 1 ? this.rank : 0;
        }

        /// Takes the state of the row at `next`, and says whether another is needed.
        boolean step(RowState state) {
            if (next == tids.length - 1) {
                row = state;
            } else if (state != RowState.DEAD) {
                liveRank++;
            }
            return --next >= 0 && row != RowState.DEAD && liveRank < LATER;
        }
    }

    private final Index index;
    private final SplittableRandom random;
    private final List<Followed> entries = new ArrayList<>();
    private int pagesRead;
    private boolean tableRead;
    private @Nullable TableNote failure;

    FollowedEntries(Index index, SplittableRandom random) {
        this.index = index;
        this.random = random;
    }

    public List<Followed> entries() {
        return Collections.unmodifiableList(entries);
    }

    public boolean isTableRead() {
        return tableRead;
    }

    public @Nullable TableNote failure() {
        return failure;
    }

    /// Of the table and its visibility map.
    int pagesRead() {
        return pagesRead;
    }

    /// Follows as many entries as can be with about `allowance` pages. False if none could be.
    boolean add(List<SampledLeaf> leaves, int allowance, boolean byKey) throws IOException {
        Heap heap = index.source().heap().orElse(null);
        if (heap == null || failure != null || entries.size() > 2L * MOST_PER_PAGE * allowance) {
            return false;
        }
        try (RowLookup rows = new RowLookup(heap)) {
            List<Trail> trails = affordable(leaves, allowance, byKey, rows);
            for (Queue<Trail> open = new ArrayDeque<>(trails); !open.isEmpty(); ) {
                for (RowState state : rows.states(nextRows(open))) {
                    Trail trail = open.remove();
                    if (trail.step(state)) {
                        open.add(trail);
                    }
                }
            }
            trails.forEach(one -> entries.add(new Followed(one.leaf, one.size, one.row, one.rank, one.liveRank)));
            pagesRead += rows.pagesRead();
            tableRead = true;
            return !trails.isEmpty();
        } catch (IOException e) {
            Workers.checkInterrupt();
            failure = TableNote.excuse(index, e);
            return false;
        }
    }

    private List<Trail> affordable(List<SampledLeaf> leaves, int allowance, boolean byKey, RowLookup rows)
            throws IOException {
        for (int count = Math.clamp((long) MOST_PER_PAGE * allowance, 1, Integer.MAX_VALUE); ; ) {
            List<Trail> trails = draw(leaves, count, byKey);
            int cost = rows.cost(nextRows(trails), allowance);
            if (cost <= allowance || count <= allowance / 2) {
                // The draw that happened to fit leans towards rows that cost no read, and those are live.
                return cost <= allowance / 2 ? trails : draw(leaves, count, byKey);
            }
            count = Math.max(allowance / 2, (int) (0.95 * trails.size() * allowance / cost));
        }
    }

    private static Tid[] nextRows(Collection<Trail> trails) {
        return trails.stream().map(trail -> trail.tids[trail.next]).toArray(Tid[]::new);
    }

    /// One entry from each of so many equal stretches of all the leaves' entries.
    private List<Trail> draw(List<SampledLeaf> leaves, int most, boolean byKey) throws CorruptPageException {
        long all = leaves.stream()
                .mapToLong(leaf -> leaf.digest().totals().entries())
                .sum();
        long[] ranks = new long[(int) Math.min(most, all)];
        double stretch = (double) all / ranks.length;
        Arrays.setAll(ranks, n -> Math.min(all - 1, (long) ((n + random.nextDouble()) * stretch)));
        List<Trail> trails = new ArrayList<>();
        long first = 0;
        for (SampledLeaf leaf : leaves) {
            pick(leaf, ranks, first, byKey, trails);
            first += leaf.digest().totals().entries();
        }
        return trails;
    }

    /// @param first the rank of the leaf's first entry
    private static void pick(SampledLeaf leaf, long[] ranks, long first, boolean byKey, List<Trail> trails)
            throws CorruptPageException {
        BTreePage page = leaf.page();
        Tid[] tids = new Tid[(int) leaf.digest().totals().entries()];
        IndexTuple previous = null;
        int keyStart = 0;
        for (int item = page.firstDataItem(), at = 0;
                trails.size() < ranks.length && ranks[trails.size()] < first + tids.length;
                item++) {
            if (page.linePointer(item).isDead()) {
                continue;
            }
            IndexTuple tuple = page.tuple(item);
            keyStart = byKey && previous != null && previous.sameValues(tuple) ? keyStart : at;
            previous = tuple;
            for (int n = 0; n < tuple.tidCount(); n++, at++) {
                tids[at] = tuple.tid(n);
                while (trails.size() < ranks.length && ranks[trails.size()] == first + at) {
                    int rank = byKey ? at - keyStart : 0;
                    int from = rank < LOOK_BACK ? at - rank : at;
                    trails.add(new Trail(leaf, tuple.baseSize(), Arrays.copyOfRange(tids, from, at + 1), rank));
                }
            }
        }
    }
}
