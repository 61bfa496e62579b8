package dev.pgfrag.inspector.gist;

import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.method.Items;
import dev.pgfrag.inspector.method.WholePageReader;
import dev.pgfrag.inspector.method.WholePages;
import dev.pgfrag.inspector.page.DecodedPage.Item;
import dev.pgfrag.inspector.page.PageFields;
import dev.pgfrag.inspector.pass.Findings;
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
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Reads GiST indexes. They have no metapage, and their root is block 0.
public final class GistReader extends WholePageReader {
    /// gist.h's names without `F_`.
    private static final String FLAGS = "LEAF DELETED TUPLES_DELETED FOLLOW_RIGHT HAS_GARBAGE";

    // GISTPageOpaqueData
    private static final int RIGHTLINK = 8;
    private static final int PAGE_FLAGS = 12;
    private static final int F_TUPLES_DELETED = 0x04;

    public GistReader() {
        super(AccessMethod.GIST, PageType.LEAF, PageType.INTERNAL);
    }

    @Override
    public long root(Relation relation) {
        return 0;
    }

    @Override
    protected Collector collector(OpenIndex open, @Nullable DeadRows deadRows) {
        BitSet thinned = new BitSet();
        return new LeafTuples(open.relation(), deadRows, 0) {
            @Override
            public synchronized void take(Page page, PageType type) {
                thinned.set(page.block(), (page.u16(page.special() + PAGE_FLAGS) & F_TUPLES_DELETED) != 0);
                super.take(page, type);
            }

            @Override
            Tid row(Page leaf, LinePointer tuple) {
                return Tid.at(leaf, tuple.offset());
            }

            @Override
            boolean isIntact(WholePages pages, int leaf) {
                return !thinned.get(leaf);
            }

            @Override
            public void finish(WholePages pages, Findings findings) {
                super.finish(pages, findings);
                requireOneParent(pages, findings);
            }
        };
    }

    @Override
    protected void verify(Page page, PageType type) throws CorruptPageException {
        Items.verifyTuples(page, IndexTuple.HEADER_SIZE);
        if (type == PageType.INTERNAL && page.itemCount() == 0) {
            throw page.corrupt("an internal page without a downlink");
        }
    }

    @Override
    public PageFields special(Page page) {
        return new PageFields()
                .link("rightlink", page.i32(page.special() + RIGHTLINK), Page.NO_BLOCK)
                .flags("flags", page.u16(page.special() + PAGE_FLAGS), FLAGS);
    }

    @Override
    protected IntStream links(Page page, PageType type) {
        return Items.distinctLinks(Items.children(page));
    }

    @Override
    protected Item item(Page page, PageType type, int number) {
        return Items.tuple(page, number, type == PageType.INTERNAL);
    }

    /// So no search can run in a circle. A page may lack a parent, as the right half of an unfinished split does.
    private static void requireOneParent(WholePages pages, Findings findings) {
        int[] parents = new int[pages.blockCount()];
        Arrays.fill(parents, Page.NO_BLOCK);
        for (int block = 0; block < parents.length; block++) {
            for (int child :
                    IntStream.of(pages.links(block)).filter(pages::contains).toArray()) {
                if (child == 0) {
                    findings.disagree(block, 0, "a downlink leads to the root");
                } else if (parents[child] != Page.NO_BLOCK) {
                    findings.disagree(
                            block,
                            parents[child],
                            "a downlink leads to block " + child + ", as one on block " + parents[child] + " does");
                }
                parents[child] = block;
            }
        }
    }
}
