package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.CommitLog;
import dev.pgfrag.storage.cluster.Visibility;
import dev.pgfrag.storage.page.SparseRelation;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.pages.RawPages;
import dev.pgfrag.storage.source.Heap;

/// The pages of an index's table, fetched with pageinspect. Those in shared buffers carry no checksum.
record RemoteHeap(ListedIndex listed, CommitLog commitLog) implements Heap {
    /// Each pushes one of the application's pages out of shared buffers.
    private static final int MOST_PAGES = 1024;

    @Override
    public SparseRelation openSparse() throws ReadException {
        return RawPages.open(listed, listed.definition().table().oid(), "main");
    }

    @Override
    public SparseRelation openVisibilityMap() throws ReadException {
        return RawPages.open(listed, listed.definition().table().oid(), "vm");
    }

    @Override
    public Visibility visibility() {
        return new Visibility(commitLog);
    }

    @Override
    public long nextTransaction() throws ReadException {
        return listed.channel()
                .one("select txid_snapshot_xmax(txid_current_snapshot()) & 4294967295 as next")
                .number("next");
    }

    @Override
    public int allowance(int wanted) {
        return Math.min(wanted, MOST_PAGES);
    }
}
