package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.TablePages;
import dev.pgfrag.storage.page.Page;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/// A table's pages from `get_raw_page`.
record RemoteTablePages(ListedIndex index, Extensions.Function function) implements TablePages {
    private static final int BATCH_BYTES = 1 << 20;

    @Override
    public long nextTransaction() throws ReadException {
        return index.channel()
                .one("select txid_snapshot_xmax(txid_current_snapshot()) & 4294967295", row -> row.getLong(1));
    }

    @Override
    public void read(int[] blocks, Reader reader) throws IOException {
        int blockSize = index.blockSize();
        long end = index.tableSize() / blockSize;
        long[] present = Arrays.stream(blocks)
                .filter(block -> block >= 0 && block < end)
                .asLongStream()
                .toArray();
        int batch = (int) Math.max(1, index.throttle().portion(BATCH_BYTES) / blockSize);
        Page page = new Page();
        for (int first = 0; first < present.length; first += batch) {
            long[] asked = Arrays.copyOfRange(present, first, Math.min(present.length, first + batch));
            index.throttle().spend((long) asked.length * blockSize);
            List<byte[]> pages = index.channel()
                    .query(
                            "select " + function.rawPage("block") + " from unnest(?::int8[]) block",
                            row -> row.getBytes(1),
                            index.definition().table().oid(),
                            asked);
            for (int n = 0; n < asked.length; n++) {
                page.moveTo(pages.get(n), 0, blockSize, (int) asked[n]);
                reader.read(page);
            }
        }
    }
}
