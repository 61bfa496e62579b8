package dev.pgfrag.inspector.btree.digest;

import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.pass.Pass;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.table.TableSample;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.spill.SpillStore;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The digests of all leaves of one index, which a pass fills through [#readerFrom].
public final class LeafDigests implements Closeable {
    /// For the digests of all indexes together.
    private static final AtomicLong HEAP_BUDGET =
            new AtomicLong(Runtime.getRuntime().maxMemory() / 8);

    private final KeyColumns keys;
    final @Nullable DeadRows deadRows;
    private final long tableEnd;

    private final int chunkBlocks;
    private final SpillStore store;
    private final SpillStore.Item[] chunks;

    // By block.
    private final int[] offsets;
    private final char[] entries;

    private final TableSample.Deaths sampled = new TableSample.Deaths();
    private EntryTotals totals = EntryTotals.NONE;

    /// @param deadRows those whose entries to leave out; null if the table was not read
    public LeafDigests(Index index, Relation relation, @Nullable DeadRows deadRows) {
        this(index, relation, deadRows, HEAP_BUDGET);
    }

    LeafDigests(Index index, Relation relation, @Nullable DeadRows deadRows, AtomicLong heapBudget) {
        keys = new KeyColumns(index.definition());
        this.deadRows = deadRows;
        // Elsewhere the table's file may be behind the index's. VACUUM passes over an index that is not valid.
        boolean settled = index.isSettled() && !index.is(Trait.INVALID);
        tableEnd = settled && deadRows != null ? deadRows.tableBlocks() : Long.MAX_VALUE;

        chunkBlocks = Pass.chunkBlocks(relation);
        store = new SpillStore("digests", heapBudget);
        chunks = new SpillStore.Item[Math.ceilDiv(relation.blockCount(), chunkBlocks)];
        offsets = new int[relation.blockCount()];
        entries = new char[relation.blockCount()];
    }

    /// Digests the leaves of one run of a [Pass], in physical order and on one thread.
    public final class Run {
        private final Digester digester = new Digester(keys, deadRows, tableEnd);
        private final int chunk;

        private Run(int chunk) {
            this.chunk = chunk;
        }

        public void read(BTreePage leaf) throws CorruptPageException {
            offsets[leaf.block()] = digester.writer.position();
            entries[leaf.block()] = (char) digester.digest(leaf);
        }

        public void finish() throws IOException {
            chunks[chunk] = store.put(digester.writer.toBytes());
            synchronized (LeafDigests.this) {
                totals = totals.plus(digester.totals());
                sampled.add(digester.items.sampled);
            }
        }
    }

    public Run readerFrom(int firstBlock) {
        return new Run(firstBlock / chunkBlocks);
    }

    synchronized EntryTotals totals() {
        return totals;
    }

    synchronized TableSample.Share unseenDeaths() {
        return sampled.share();
    }

    /// The live entries of a leaf.
    int entries(int block) {
        return entries[block];
    }

    /// Hands over all live entries in key order.
    void play(BTree tree, EntryRuns runs) throws IOException {
        ByteBuffer[] views = new ByteBuffer[chunks.length];
        for (int chunk = 0; chunk < chunks.length; chunk++) {
            views[chunk] = store.view(chunks[chunk]);
        }
        DigestFormat.Player player = new DigestFormat.Player(keys.count(), runs);
        for (int position = 0; position < tree.leafCount(); position++) {
            Workers.checkInterrupt();
            int block = tree.leaf(position);
            if (entries[block] > 0) {
                player.play(views[block / chunkBlocks], offsets[block]);
            }
        }
    }

    @Override
    public void close() throws IOException {
        store.close();
    }
}
