package dev.pgfrag.inspector.table;

import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.Tid;
import dev.pgfrag.storage.source.Heap;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Looks up single rows of a table, at a cost that does not depend on its size. It keeps the pages that it has read.
/// For one thread.
public final class RowLookup implements Closeable {
    /// What a rebuild will make of the HOT chain that an entry points to.
    public enum RowState {
        LIVE,
        DEAD,
        /// Live only because a transaction is not known to have ended.
        UNDECIDED
    }

    private final Relation table;
    private final @Nullable Relation map;
    private final HotChains chains;
    private final Heap heap;

    // By block. A page that vouches for nothing, or has no rows to judge, is null.
    private final Map<Integer, @Nullable Page> tablePages = new HashMap<>();
    private final Map<Integer, @Nullable Page> mapPages = new HashMap<>();

    public RowLookup(Heap heap) throws IOException {
        this.heap = heap;
        chains = new HotChains(heap.visibility());
        table = heap.openSparse();
        try {
            map = heap.openVisibilityMap();
        } catch (IOException | RuntimeException e) {
            try (table) {
                throw e;
            }
        }
    }

    public int pagesRead() {
        return tablePages.size() + mapPages.size();
    }

    /// How many pages will have been read once these rows are looked up.
    ///
    /// @param allowance no more than half of this is read of the visibility map to find out
    public int cost(Tid[] tids, int allowance) throws IOException {
        int[] blocks = blocks(tids);
        int[] ofMap = missingOfMap(blocks);
        if (mapPages.size() + ofMap.length > allowance / 2) {
            return pagesRead() + ofMap.length + blocks.length;
        }
        // This reads pages of the map, so it comes before they are counted.
        int missing = missingOfTable(blocks).length;
        return pagesRead() + missing;
    }

    /// A row that has not reached the file is not dead.
    public List<RowState> states(Tid[] tids) throws IOException {
        load(table, missingOfTable(blocks(tids)), tablePages);
        List<RowState> states = new ArrayList<>();
        for (Tid tid : tids) {
            Page page = tablePages.get(tid.block());
            int item = tid.item();
            try {
                states.add(
                        page == null || item < 1 || item > page.itemCount() ? RowState.LIVE : chains.state(page, item));
            } catch (CorruptPageException e) {
                TablePages.excuse(e, heap);
                states.add(RowState.LIVE);
            }
        }
        return states;
    }

    @Override
    public void close() throws IOException {
        try (map) {
            table.close();
        }
    }

    private int[] blocks(Tid[] tids) {
        BitSet blocks = new BitSet();
        for (Tid tid : tids) {
            if (table.contains(tid.block())) {
                blocks.set(tid.block());
            }
        }
        return blocks.stream().toArray();
    }

    private int[] missingOfMap(int[] blocks) {
        return Arrays.stream(blocks)
                .map(block -> block / VisibilityMap.blocksPerPage(table.blockSize()))
                .filter(block -> map != null && map.contains(block) && !mapPages.containsKey(block))
                .distinct()
                .toArray();
    }

    private int[] missingOfTable(int[] blocks) throws IOException {
        if (map != null) {
            load(map, missingOfMap(blocks), mapPages);
        }
        return Arrays.stream(blocks)
                .filter(block -> !tablePages.containsKey(block) && !isAllVisible(block))
                .toArray();
    }

    private boolean isAllVisible(int block) {
        int perPage = VisibilityMap.blocksPerPage(table.blockSize());
        Page page = mapPages.get(block / perPage);
        return page != null && VisibilityMap.isAllVisible(page, block % perPage);
    }

    private void load(Relation relation, int[] blocks, Map<Integer, @Nullable Page> pages) throws IOException {
        Workers.checkInterrupt();
        for (Page page : relation.fetchPages(blocks, Page::new)) {
            pages.put(page.block(), TablePages.isSound(page, heap) ? page : null);
        }
    }
}
