package dev.pgfrag.storage.server.pages;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.RefusedPageException;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.LagException;
import dev.pgfrag.storage.source.LiveServer.CurrentPages;
import dev.pgfrag.storage.spill.SpillStore;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An index's pages from `get_raw_page`. They are fetched in batches when first read, and kept, so that the server
/// sends each once however many passes follow.
public final class RemoteRelation implements Relation {
    /// A larger index is kept in a file.
    private static final long LARGEST_IN_MEMORY = 32L << 20;

    private final RawPages server;
    private final int batchBlocks;
    private final SpillStore store;
    private final SpillStore.@Nullable Item[] pages;
    private final Map<Integer, RefusedPageException> refused = new ConcurrentHashMap<>();

    private RemoteRelation(RawPages server) {
        this.server = server;
        batchBlocks = server.batchBlocks();
        store = new SpillStore("pages", new AtomicLong(server.size() <= LARGEST_IN_MEMORY ? server.size() : 0));
        pages = new SpillStore.Item[server.blockCount()];
    }

    /// @param atRest whether to prove that the pages are one state
    public static RemoteRelation open(RawPages server, boolean atRest) throws IOException {
        RemoteRelation relation = new RemoteRelation(server);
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
        return server.blockSize();
    }

    @Override
    public int blockCount() {
        return pages.length;
    }

    @Override
    public <P extends Page> P read(int block, P page) throws IOException {
        SpillStore.Item item = fetched(block);
        if (item == null) {
            throw requireNonNull(refused.get(block));
        }
        page.moveTo(store.bytes(item), 0, blockSize(), block);
        return page;
    }

    @Override
    public void close() throws IOException {
        store.close();
    }

    /// Null if the server refuses it.
    private synchronized SpillStore.@Nullable Item fetched(int block) throws IOException {
        if (pages[block] == null && !refused.containsKey(block)) {
            CurrentPages answer = ask(block - block % batchBlocks);
            for (Map.Entry<Integer, byte[]> page : answer.pages().entrySet()) {
                pages[page.getKey()] = store.put(page.getValue());
            }
            answer.refused().forEach(refusal -> refused.put(refusal.block(), refusal));
        }
        return pages[block];
    }

    /// Pages that are the same in two passes were all as they are at the moment between the passes.
    private boolean isAtRest() throws IOException {
        for (int block = 0; block < blockCount(); block += batchBlocks) {
            fetched(block);
        }
        Page first = new Page();
        Page second = new Page();
        int special = blockSize() - Page.TAIL_SIZE;
        for (int block = 0; block < blockCount(); block += batchBlocks) {
            for (Map.Entry<Integer, byte[]> again : ask(block).pages().entrySet()) {
                second.moveTo(again.getValue(), 0, blockSize(), again.getKey());
                read(again.getKey(), first);
                // An unlogged page has no LSN to show a change, but a change of structure moves its links or bounds.
                if (first.lsn() != second.lsn()
                        || first.lower() != second.lower()
                        || first.upper() != second.upper()
                        || !first.sameBytes(special, second, special, Page.TAIL_SIZE)) {
                    return false;
                }
            }
        }
        return !server.isResized();
    }

    private CurrentPages ask(int first) throws IOException {
        return server.current(IntStream.range(first, first + Math.min(batchBlocks, blockCount() - first))
                .boxed()
                .toList());
    }
}
