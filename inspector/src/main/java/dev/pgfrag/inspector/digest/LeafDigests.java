package dev.pgfrag.inspector.digest;

import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.inspector.tree.LeafReader;
import dev.pgfrag.inspector.tree.Pass;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The digests of all leaves of one index, which a pass fills through [#readerFrom].
public final class LeafDigests implements Closeable {
    private final KeyColumns keys;

    private final int chunkBlocks;
    private final DigestStore store;

    // By block.
    private final int[] offsets;
    private final char[] entries;

    private EntryTotals totals = EntryTotals.NONE;

    /// @param definition null without a catalog
    public LeafDigests(Relation relation, @Nullable Definition definition) {
        this(relation, definition, DigestStore.SHARED_BUDGET);
    }

    LeafDigests(Relation relation, @Nullable Definition definition, AtomicLong heapBudget) {
        keys = new KeyColumns(definition);

        chunkBlocks = Pass.chunkBlocks(relation);
        store = new DigestStore(Math.ceilDiv(relation.blockCount(), chunkBlocks), heapBudget);
        offsets = new int[relation.blockCount()];
        entries = new char[relation.blockCount()];
    }

    /// The reader for the run of a [Pass] that starts at this block.
    public LeafReader readerFrom(int firstBlock) {
        Digester digester = new Digester(keys);
        return new LeafReader() {
            @Override
            public void read(BTreePage leaf) throws CorruptPageException {
                offsets[leaf.block()] = digester.position();
                entries[leaf.block()] = (char) digester.digest(leaf);
            }

            @Override
            public void finish() throws IOException {
                store.put(firstBlock / chunkBlocks, digester.digests());
                add(digester.totals());
            }
        };
    }

    public synchronized EntryTotals totals() {
        return totals;
    }

    /// The live entries of a leaf.
    public int entries(int block) {
        return entries[block];
    }

    /// Hands over all live entries in key order.
    public void play(BTree tree, EntryRuns runs) throws IOException {
        DigestFormat.Player player = new DigestFormat.Player(keys.count(), runs);
        for (int position = 0; position < tree.leafCount(); position++) {
            Workers.checkInterrupt();
            int block = tree.leaf(position);
            if (entries[block] > 0) {
                player.play(store.get(block / chunkBlocks), offsets[block]);
            }
        }
    }

    @Override
    public void close() throws IOException {
        store.close();
    }

    private synchronized void add(EntryTotals part) {
        totals = totals.plus(part);
    }
}
