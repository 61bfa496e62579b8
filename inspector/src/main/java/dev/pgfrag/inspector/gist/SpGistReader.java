package dev.pgfrag.inspector.gist;

import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.method.Items;
import dev.pgfrag.inspector.method.WholePageReader;
import dev.pgfrag.inspector.method.WholePages;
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
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Reads SP-GiST indexes. A node leads to a tuple and not to a page, so many may share a page.
public final class SpGistReader extends WholePageReader {
    /// spgist_private.h's names without `SPGIST_`.
    private static final String FLAGS = "META DELETED LEAF NULLS";

    private static final int MAGIC = 0xBA0BABEE;
    private static final int ROOT = 1;
    private static final int ROOT_OF_NULLS = 2;

    // SpGistLeafTupleData and SpGistInnerTupleData, which both begin with two bits of state
    private static final int STATE_BITS = 2;
    private static final int HEAP_POINTER = 6;
    private static final int LEAF_HEADER = 16;
    private static final int INNER_SIZE = 4;
    private static final int INNER_HEADER = 8;

    public SpGistReader() {
        super(AccessMethod.SPGIST, PageType.META);
    }

    @Override
    public long root(Relation relation) {
        return ROOT;
    }

    @Override
    protected Collector collector(OpenIndex open, @Nullable DeadRows deadRows) {
        return new LeafTuples(open.relation(), deadRows, ROOT, ROOT_OF_NULLS) {
            @Override
            @Nullable
            Tid row(Page leaf, LinePointer tuple) {
                return isLive(leaf, tuple.offset()) ? Tid.at(leaf, tuple.offset() + HEAP_POINTER) : null;
            }

            // Placeholders tell nothing, since a split leaves them too.
            @Override
            boolean isIntact(WholePages pages, int leaf) {
                return pages.isAsBuilt(leaf);
            }
        };
    }

    @Override
    protected void verify(Page page, PageType type) throws CorruptPageException {
        if (type == PageType.META && page.i32(Page.HEADER_SIZE) != MAGIC) {
            throw new CorruptPageException(0, "the metapage lacks the magic number of an SP-GiST index");
        } else if (type == PageType.LEAF) {
            Items.verify(page, LEAF_HEADER, false, SpGistReader::statedLength);
        } else if (type == PageType.INTERNAL) {
            Items.verify(page, INNER_HEADER, false, SpGistReader::statedInnerLength);
        }
    }

    @Override
    protected IntStream links(Page page, PageType type) {
        return type == PageType.META
                ? IntStream.of(ROOT, ROOT_OF_NULLS)
                : Items.distinctLinks(Items.offsets(page).flatMap(at -> nodes(page, at)));
    }

    /// A live inner tuple is its header, a prefix, and an index tuple for each node.
    private static IntStream nodes(Page page, int inner) {
        int head = page.i32(inner);
        IntStream.Builder blocks = IntStream.builder();
        int at = inner + INNER_HEADER + (head >>> Short.SIZE);
        int left = isLive(page, inner) ? (head & 0xFFFF) >>> 3 : 0;
        for (; left > 0 && at + IndexTuple.HEADER_SIZE <= page.special(); left--) {
            blocks.add(Tid.at(page, at).block());
            at += new IndexTuple(page, at).size();
        }
        return blocks.build();
    }

    @Override
    public PageFields special(Page page) {
        return new PageFields()
                .flags("flags", page.u16(page.special()), FLAGS)
                .put("redirects", page.u16(page.special() + Short.BYTES))
                .put("placeholders", page.u16(page.special() + 2 * Short.BYTES));
    }

    @Override
    public PageFields meta(Page page) {
        return new PageFields().put("magic", page.u32(Page.HEADER_SIZE));
    }

    @Override
    protected Item item(Page page, PageType type, int number) {
        LinePointer tuple = page.linePointer(number);
        if (!isLive(page, tuple.offset())) {
            return new Item(number, Item.Role.PLACEHOLDER, tuple, "");
        }
        if (type == PageType.INTERNAL) {
            return new Item(number, Item.Role.INNER, tuple, Items.hex(page, tuple, INNER_HEADER));
        }
        Tid row = Tid.at(page, tuple.offset() + HEAP_POINTER);
        return new Item(number, Item.Role.ENTRY, tuple, null, List.of(row), Items.hex(page, tuple, LEAF_HEADER));
    }

    private static boolean isLive(Page page, int tuple) {
        return Integer.numberOfTrailingZeros(page.i32(tuple)) >= STATE_BITS;
    }

    private static int statedInnerLength(Page page, LinePointer tuple) {
        return isLive(page, tuple.offset()) ? page.u16(tuple.offset() + INNER_SIZE) : statedLength(page, tuple);
    }

    private static int statedLength(Page page, LinePointer tuple) {
        return page.i32(tuple.offset()) >>> STATE_BITS;
    }
}
