package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.LagException;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;

/// An index's pages from `get_raw_page`. They are fetched in batches when first read, and kept, so that the server
/// sends each once however many passes follow.
final class RemoteRelation implements Relation {
    private static final int BATCH_BYTES = 1 << 20;

    private final ListedIndex index;
    private final String call;
    private final int blockCount;
    private final int batchBlocks;
    private final Spool spool;
    private final BitSet fetched = new BitSet();

    private RemoteRelation(ListedIndex index, Extensions.Function function, int blockCount) throws IOException {
        this.index = index;
        this.blockCount = blockCount;
        call = function.rawPage("block");
        batchBlocks = (int) Math.max(1, index.throttle().portion(BATCH_BYTES) / index.blockSize());
        spool = Spool.of((long) blockCount * index.blockSize());
    }

    /// @param atRest whether to prove that the pages are one state
    static RemoteRelation open(ListedIndex index, Extensions.Function function, boolean atRest) throws IOException {
        long blocks = index.size() / index.blockSize();
        if (blocks > Integer.MAX_VALUE) {
            throw new ReadException("more than 2^31 blocks are not supported");
        }
        RemoteRelation relation = new RemoteRelation(index, function, (int) blocks);
        try {
            if (atRest && !relation.isAtRest()) {
                throw new LagException("it was written to while it was read");
            }
            return relation;
        } catch (IOException | RuntimeException e) {
            relation.close();
            throw e;
        }
    }

    @Override
    public int blockSize() {
        return index.blockSize();
    }

    @Override
    public int blockCount() {
        return blockCount;
    }

    @Override
    public <P extends Page> P read(int block, P page) throws IOException {
        fetch(block / batchBlocks);
        page.copyFrom(spool.bytes(), (long) block * blockSize(), blockSize(), block);
        return page;
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }

    private synchronized void fetch(int batch) throws IOException {
        if (!fetched.get(batch)) {
            long position = (long) batch * batchBlocks * blockSize();
            for (byte[] page : ask(batch)) {
                spool.write(position, page);
                position += page.length;
            }
            fetched.set(batch);
        }
    }

    /// Pages that are the same in two passes were all as they are at the moment between the passes.
    private boolean isAtRest() throws IOException {
        int batches = Math.ceilDiv(blockCount, batchBlocks);
        for (int batch = 0; batch < batches; batch++) {
            fetch(batch);
        }
        Page first = new Page();
        Page second = new Page();
        int special = blockSize() - BTreePage.SPECIAL_SIZE;
        for (int batch = 0, block = 0; batch < batches; batch++) {
            for (byte[] again : ask(batch)) {
                second.moveTo(again, 0, blockSize(), block);
                read(block++, first);
                // An unlogged page has no LSN to show a change, but a change of structure moves its links or bounds.
                if (first.lsn() != second.lsn()
                        || first.lower() != second.lower()
                        || first.upper() != second.upper()
                        || !first.sameBytes(special, second, special, BTreePage.SPECIAL_SIZE)) {
                    return false;
                }
            }
        }
        return index.size() == (long) blockCount * blockSize();
    }

    private List<byte[]> ask(int batch) throws IOException {
        int first = batch * batchBlocks;
        int count = Math.min(batchBlocks, blockCount - first);
        index.throttle().spend((long) count * blockSize());
        return index.channel()
                .query(
                        "select " + call + " from generate_series(?::int, ?::int) block",
                        row -> row.getBytes(1),
                        index.definition().oid(),
                        first,
                        first + count - 1);
    }
}
