package dev.pgfrag.storage.server.pages;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.page.RefusedPageException;
import dev.pgfrag.storage.page.SparseRelation;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.source.LiveServer.CurrentPages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;

/// Blocks of an index or its table from `get_raw_page`, many to a statement.
///
/// @param blockCount as it was when the fork was opened
public record RawPages(ListedIndex index, long relation, String fork, int blockCount) implements SparseRelation {
    private static final int BATCH_BYTES = 1 << 20;

    public static RawPages open(ListedIndex index, long relation, String fork) throws ReadException {
        long blocks = index.sizeOf(relation, fork) / index.blockSize();
        if (blocks > Integer.MAX_VALUE) {
            throw new ReadException("more than 2^31 blocks are not supported");
        }
        return new RawPages(index, relation, fork, (int) blocks);
    }

    /// The server's error for an index's own page is damage. Any other failure stays what it is.
    public static ReadException explain(ReadException failure, ListedIndex index) {
        return failure instanceof QueryException query && query.fault() == QueryException.Fault.DATA_CORRUPTED
                ? RefusedPageException.in(index.state().file(), ReadException.cause(failure))
                        .map(ReadException.class::cast)
                        .orElse(failure)
                : failure;
    }

    @Override
    public int blockSize() {
        return index.blockSize();
    }

    @Override
    public List<byte[]> fetch(int... blocks) throws IOException {
        List<byte[]> copies = new ArrayList<>();
        for (int[] batch : batches(blocks)) {
            index.throttle().spend((long) batch.length * blockSize());
            copies.addAll(ask(batch));
        }
        return copies;
    }

    /// Leaves out the blocks that the fork does not have, and goes on past those that the server cannot read.
    public CurrentPages current(Collection<Integer> blocks) throws IOException {
        CurrentPages found = new CurrentPages(new HashMap<>(), new ArrayList<>());
        for (int[] batch : batches(blocks.stream()
                .mapToInt(block -> block)
                .filter(this::contains)
                .sorted()
                .toArray())) {
            index.throttle().spend((long) batch.length * blockSize());
            collect(batch, found);
        }
        return found;
    }

    int batchBlocks() {
        return (int) Math.max(1, index.throttle().portion(BATCH_BYTES) / blockSize());
    }

    boolean isResized() throws ReadException {
        return index.sizeOf(relation, fork) != (long) blockCount * blockSize();
    }

    private List<int[]> batches(int[] blocks) {
        return index.throttle().batches(blocks, blockSize(), BATCH_BYTES);
    }

    private void collect(int[] blocks, CurrentPages found) throws ReadException {
        try {
            List<byte[]> pages = blocks.length == 0 ? List.of() : ask(blocks);
            for (int n = 0; n < blocks.length; n++) {
                found.pages().put(blocks[n], pages.get(n));
            }
        } catch (RefusedPageException refusal) {
            int at = Arrays.binarySearch(blocks, refusal.block());
            if (at < 0) {
                throw refusal;
            }
            found.refused().add(refusal);
            collect(Arrays.copyOfRange(blocks, 0, at), found);
            collect(Arrays.copyOfRange(blocks, at + 1, blocks.length), found);
        }
    }

    private List<byte[]> ask(int[] blocks) throws ReadException {
        String call = index.extensions().rawPage("?::oid", fork, "block");
        try {
            return index
                    .channel()
                    .query("select " + call + " as page from unnest(?::int[]) block", relation, blocks)
                    .stream()
                    .map(row -> row.bytes("page"))
                    .toList();
        } catch (ReadException e) {
            throw explain(e, index);
        }
    }
}
