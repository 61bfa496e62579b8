package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.IndexOnServer;
import dev.pgfrag.storage.page.SparseRelation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// Scattered pages of an index or its table from `get_raw_page`, many to a statement.
///
/// @param call the function's call for a column named `block`
record RemoteBlocks(ListedIndex index, long relation, String call, int blockCount) implements SparseRelation {
    private static final int BATCH_BYTES = 2 << 20;

    static RemoteBlocks open(ListedIndex index, IndexOnServer.Fork fork) throws ReadException {
        Definition definition = index.definition();
        long relation = fork == IndexOnServer.Fork.INDEX
                ? definition.oid()
                : definition.table().oid();
        String name = fork == IndexOnServer.Fork.VISIBILITY_MAP ? "vm" : "main";
        long size = index.channel()
                .one("select coalesce(pg_relation_size(?::oid, ?::text), -1)", row -> row.getLong(1), relation, name);
        if (size < 0) {
            throw new ReadException(ListedIndex.DROPPED);
        }
        if (size / index.blockSize() > Integer.MAX_VALUE) {
            throw new ReadException("more than 2^31 blocks are not supported");
        }
        return new RemoteBlocks(
                index, relation, index.getRawPage().rawPage("?::oid", name, "block"), (int) (size / index.blockSize()));
    }

    @Override
    public int blockSize() {
        return index.blockSize();
    }

    @Override
    public List<byte[]> fetch(int... blocks) throws IOException {
        List<byte[]> copies = new ArrayList<>();
        for (int[] batch : index.throttle().batches(blocks, blockSize(), BATCH_BYTES)) {
            index.throttle().spend((long) batch.length * blockSize());
            copies.addAll(index.channel()
                    .query("select " + call + " from unnest(?::int[]) block", row -> row.getBytes(1), relation, batch));
        }
        return copies;
    }
}
