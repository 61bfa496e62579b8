package dev.pgfrag.inspector.btree.digest;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.source.Index;
import java.nio.ByteBuffer;

/// The digest of one leaf whose neighbours are not at hand. Entries that a scan has marked dead are left out.
public final class LeafDigest {
    private final int keyColumns;
    private final ByteBuffer bytes;
    private final EntryTotals totals;

    public LeafDigest(Index index, BTreePage leaf) throws CorruptPageException {
        KeyColumns keys = new KeyColumns(index.definition());
        Digester digester = new Digester(keys, null, Long.MAX_VALUE);
        digester.digest(leaf);
        keyColumns = keys.count();
        bytes = ByteBuffer.wrap(digester.writer.toBytes());
        totals = digester.totals();
    }

    public EntryTotals totals() {
        return totals;
    }

    /// The first entry comes as one that differs from the entry before.
    public void play(EntryRuns runs) {
        if (totals.entries() > 0) {
            new DigestFormat.Player(keyColumns, runs).play(bytes, 0);
        }
    }
}
