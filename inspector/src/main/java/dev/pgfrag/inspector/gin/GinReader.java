package dev.pgfrag.inspector.gin;

import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.method.Items;
import dev.pgfrag.inspector.method.WholePageReader;
import dev.pgfrag.inspector.page.DecodedPage.Item;
import dev.pgfrag.inspector.page.PageFields;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.Tid;
import dev.pgfrag.storage.page.gin.GinMetaPage;
import dev.pgfrag.storage.page.gin.GinPage;
import dev.pgfrag.storage.page.gin.GinTuple;
import dev.pgfrag.storage.page.gin.PostingList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Reads GIN indexes.
public final class GinReader extends WholePageReader {
    /// pageinspect's names.
    private static final String FLAGS = "data leaf deleted meta list list_fullrow incomplete_split compressed";

    public GinReader() {
        super(AccessMethod.GIN, PageType.META);
    }

    @Override
    public long root(Relation relation) {
        return GinPage.ROOT;
    }

    @Override
    protected Collector collector(OpenIndex open, @Nullable DeadRows deadRows) {
        return new GinTrees(open.relation(), deadRows);
    }

    @Override
    protected void verify(Page page, PageType type) throws CorruptPageException {
        switch (type) {
            case META -> GinMetaPage.of(page);
            case POSTING_LEAF -> GinPage.postings(page, null);
            // VACUUM empties such a page before it deletes it.
            case POSTING_INTERNAL -> GinPage.postingItems(page, GinPage.POSTING_ITEM_SIZE);
            default -> verifyEntries(page, type);
        }
    }

    private static void verifyEntries(Page page, PageType type) throws CorruptPageException {
        Items.verifyTuples(page, IndexTuple.HEADER_SIZE);
        if (type == PageType.INTERNAL && page.itemCount() == 0) {
            throw page.corrupt("the internal page has no downlink");
        }
        for (int item = 1; item <= page.itemCount(); item++) {
            GinTuple tuple = GinPage.tuple(page, item);
            if (type == PageType.LEAF) {
                tuple.postings(null);
            } else {
                tuple.base();
            }
        }
    }

    @Override
    protected IntStream links(Page page, PageType type) {
        return switch (type) {
            case INTERNAL -> Items.children(page);
            case POSTING_INTERNAL ->
                IntStream.rangeClosed(1, GinPage.maxoff(page))
                        .map(item -> Tid.at(page, GinPage.postingItem(item)).block());
            default -> IntStream.empty();
        };
    }

    @Override
    protected Set<PageType> targets(PageType from) {
        return from == PageType.INTERNAL ? TreeWalk.ENTRY_TREE : TreeWalk.POSTING_TREE;
    }

    @Override
    public PageFields special(Page page) {
        return new PageFields()
                .link("rightlink", GinPage.right(page), Page.NO_BLOCK)
                .put("maxoff", GinPage.maxoff(page))
                .flags("flags", GinPage.flags(page), FLAGS);
    }

    @Override
    public PageFields meta(Page page) throws CorruptPageException {
        GinMetaPage meta = GinMetaPage.of(page);
        return new PageFields()
                .put("version", meta.version())
                .link("pending_head", meta.head(), Page.NO_BLOCK)
                .link("pending_tail", meta.tail(), Page.NO_BLOCK)
                .put("n_pending_pages", meta.pendingPages())
                .put("n_pending_tuples", meta.pendingTuples());
    }

    /// All rows of a posting tree's leaf are shown as one item.
    @Override
    protected int itemCount(Page page, PageType type) {
        return switch (type) {
            case POSTING_LEAF -> 1;
            case POSTING_INTERNAL -> GinPage.maxoff(page);
            default -> page.itemCount();
        };
    }

    @Override
    protected Item item(Page page, PageType type, int number) throws CorruptPageException {
        return switch (type) {
            case LEAF -> entry(page, number);
            case POSTING_LEAF -> postings(page);
            case POSTING_INTERNAL -> postingDownlink(page, number);
            default -> Items.tuple(page, number, type == PageType.INTERNAL);
        };
    }

    private static Item entry(Page page, int number) throws CorruptPageException {
        GinTuple tuple = GinPage.tuple(page, number);
        if (tuple.hasPostingTree()) {
            return Items.tuple(page, number, true);
        }
        long[] rows = new long[tuple.size()];
        List<Tid> tids = tids(rows, tuple.postings(rows));
        String key = tuple.plain().hex(tuple.base());
        return new Item(number, Item.Role.POSTING_LIST, page.linePointer(number), null, tids, key);
    }

    private static Item postings(Page page) throws CorruptPageException {
        long[] rows = new long[page.size()];
        List<Tid> tids = tids(rows, GinPage.postings(page, rows));
        LinePointer place = LinePointer.of(
                GinPage.POSTING_DATA, LinePointer.NORMAL, Math.max(0, page.lower() - GinPage.POSTING_DATA));
        return new Item(1, Item.Role.POSTING_LIST, place, null, tids, "");
    }

    private static Item postingDownlink(Page page, int number) {
        int at = GinPage.postingItem(number);
        LinePointer place = LinePointer.of(at, LinePointer.NORMAL, GinPage.POSTING_ITEM_SIZE);
        long child = Integer.toUnsignedLong(Tid.at(page, at).block());
        return new Item(number, Item.Role.DOWNLINK, place, child, List.of(Tid.at(page, at + Integer.BYTES)), "");
    }

    private static List<Tid> tids(long[] rows, int count) {
        return Arrays.stream(rows, 0, count)
                .mapToObj(row -> Tid.of(PostingList.block(row), PostingList.item(row)))
                .toList();
    }
}
