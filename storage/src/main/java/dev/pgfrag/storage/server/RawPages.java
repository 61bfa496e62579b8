package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.index.CurrentPages;
import dev.pgfrag.storage.page.RefusedPageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Asks `get_raw_page` for blocks of one index, and goes on past those that the server cannot read.
record RawPages(ListedIndex index, Extensions.Function function) {
    private static final int BATCH_BYTES = 1 << 20;

    int batchBlocks() {
        return (int) Math.max(1, index.throttle().portion(BATCH_BYTES) / index.blockSize());
    }

    /// Leaves out the blocks that the index does not have.
    CurrentPages current(Collection<Integer> blocks) throws IOException {
        long blockCount = index.size() / index.blockSize();
        return fetch(blocks.stream()
                .filter(block -> block >= 0 && block < blockCount)
                .sorted()
                .toList());
    }

    /// @param blocks all within the index
    CurrentPages fetch(List<Integer> blocks) throws IOException {
        CurrentPages found = new CurrentPages(new HashMap<>(), new ArrayList<>());
        for (int from = 0, step = batchBlocks(); from < blocks.size(); from += step) {
            List<Integer> batch = blocks.subList(from, Math.min(blocks.size(), from + step));
            index.throttle().spend((long) batch.size() * index.blockSize());
            fetch(batch, found);
        }
        return found;
    }

    /// The server's error for an index's own page is damage. Any other failure stays what it is.
    static ReadException explain(ReadException failure, ListedIndex index) {
        return failure instanceof QueryException query && query.fault() == QueryException.Fault.DATA_CORRUPTED
                ? RefusedPageException.in(index.state().file(), ReadException.cause(failure))
                        .map(ReadException.class::cast)
                        .orElse(failure)
                : failure;
    }

    private void fetch(List<Integer> blocks, CurrentPages found) throws ReadException {
        if (blocks.isEmpty()) {
            return;
        }
        try {
            index.channel()
                    .query(
                            "select block, " + function.rawPage("block") + " from unnest(?::int[]) block",
                            row -> Map.entry(row.getInt(1), row.getBytes(2)),
                            index.definition().oid(),
                            blocks.stream().mapToInt(Integer::intValue).toArray())
                    .forEach(page -> found.pages().put(page.getKey(), page.getValue()));
        } catch (ReadException e) {
            if (!(explain(e, index) instanceof RefusedPageException refusal) || !blocks.contains(refusal.block())) {
                throw e;
            }
            found.refused().add(refusal);
            int at = blocks.indexOf(refusal.block());
            fetch(blocks.subList(0, at), found);
            fetch(blocks.subList(at + 1, blocks.size()), found);
        }
    }
}
