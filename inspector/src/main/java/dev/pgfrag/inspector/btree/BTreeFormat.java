package dev.pgfrag.inspector.btree;

import dev.pgfrag.inspector.page.DecodedPage.Item;
import dev.pgfrag.inspector.page.DecodedPage.Item.Role;
import dev.pgfrag.inspector.page.PageFields;
import dev.pgfrag.inspector.page.PageFormat;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.key.ValueText;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.Tid;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.page.btree.MetaPage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Single pages of a B-tree. A broken item becomes a finding, and the others are still shown.
public final class BTreeFormat implements PageFormat<BTreePage> {
    /// nbtree.h's names without `BTP_`.
    private static final String FLAGS =
            "LEAF ROOT DELETED META HALF_DEAD SPLIT_END HAS_GARBAGE INCOMPLETE_SPLIT HAS_FULLXID";

    @Override
    public BTreePage newView() {
        return new BTreePage();
    }

    @Override
    public long root(Relation relation) throws IOException {
        return Integer.toUnsignedLong(new Walk(relation).meta().root());
    }

    @Override
    public PageType verify(BTreePage page, boolean checksums, Findings findings) {
        PageType type = page.type();
        if (checksums) {
            findings.verifyChecksum(page);
        }
        if (page.block() > 0 && Verifier.isPossible(page, type, findings) && type.isLinked()) {
            try {
                Verifier.verifyItems(page, new BitSet());
            } catch (CorruptPageException e) {
                findings.inconsistent(e);
            }
        }
        return type;
    }

    /// Before PostgreSQL 14, a deleted page has the transaction that it waits for in place of its level.
    @Override
    public PageFields special(BTreePage page) {
        Long level = Integer.toUnsignedLong(page.level());
        Long safeXid = null;
        if (page.has(BTreePage.DELETED) && page.has(BTreePage.HAS_FULLXID)) {
            safeXid = page.i64(Page.HEADER_SIZE);
        } else if (page.has(BTreePage.DELETED)) {
            safeXid = level;
            level = null;
        }
        return new PageFields()
                .link("btpo_prev", page.left(), BTreePage.NONE)
                .link("btpo_next", page.right(), BTreePage.NONE)
                .put("btpo_level", level)
                .flags("btpo_flags", page.flags(), FLAGS)
                .put("btpo_cycleid", page.cycleId())
                .put("safe_xid", safeXid);
    }

    /// Its own checks say what is wrong with it.
    @Override
    public boolean isMeta(PageType type) {
        return true;
    }

    @Override
    public PageFields meta(BTreePage page) throws CorruptPageException {
        MetaPage meta = MetaPage.of(page);
        return new PageFields()
                .put("version", meta.version())
                .link("root", meta.root(), BTreePage.NONE)
                .put("level", Integer.toUnsignedLong(meta.level()))
                .link("fastroot", meta.fastRoot(), BTreePage.NONE)
                .put("fastlevel", Integer.toUnsignedLong(meta.fastLevel()))
                .put("allequalimage", meta.allEqualImage());
    }

    @Override
    public List<Item> items(BTreePage page, PageType type, OpenIndex open) {
        checkLink(page, "the left link", page.left(), open);
        checkLink(page, "the right link", page.right(), open);
        List<Item> items = new ArrayList<>();
        for (int number = 1; number <= page.itemCount(); number++) {
            try {
                boolean entry = number >= page.firstDataItem() && page.has(BTreePage.LEAF);
                items.add(entry ? entry(page, number, open) : pivot(page, number, open));
            } catch (CorruptPageException e) {
                open.findings().inconsistent(e);
                items.add(new Item(number, Role.UNREADABLE, page.linePointer(number), ""));
            }
        }
        return items;
    }

    private static Item entry(BTreePage page, int number, OpenIndex open) throws CorruptPageException {
        IndexTuple tuple = page.tuple(number);
        return new Item(
                number,
                tuple.isPosting() ? Role.POSTING_LIST : Role.ENTRY,
                page.linePointer(number),
                null,
                IntStream.range(0, tuple.tidCount()).mapToObj(tuple::tid).toList(),
                key(tuple, false, open),
                tuple.hex(tuple.baseSize()));
    }

    private static Item pivot(BTreePage page, int number, OpenIndex open) throws CorruptPageException {
        IndexTuple tuple = page.tuple(number);
        boolean highKey = number < page.firstDataItem();
        if (!highKey) {
            checkLink(page, "downlink " + number, tuple.child(), open);
        }
        int beforeTid = tuple.size() - IndexTuple.PIVOT_TID_SIZE;
        boolean hasTid = tuple.pivotHasHeapTid() && beforeTid >= tuple.dataOffset();
        return new Item(
                number,
                highKey ? Role.HIGH_KEY : Role.DOWNLINK,
                page.linePointer(number),
                highKey ? null : Integer.toUnsignedLong(tuple.child()),
                hasTid ? List.of(Tid.at(page, tuple.offset() + tuple.size() - IndexTuple.TID_SIZE)) : List.of(),
                // An internal page's first downlink and a half-dead page's high key are headers and no more.
                tuple.size() == IndexTuple.HEADER_SIZE ? List.of() : key(tuple, true, open),
                tuple.hex(hasTid ? beforeTid : tuple.size()));
    }

    /// Null without a catalog, which leaves the key as bytes.
    private static @Nullable List<@Nullable String> key(IndexTuple tuple, boolean pivot, OpenIndex open) {
        Definition definition = open.index().definition();
        try {
            return definition == null ? null : ValueText.of(tuple, definition, pivot);
        } catch (CorruptPageException e) {
            open.findings().inconsistent(e);
            return null;
        }
    }

    private static void checkLink(BTreePage page, String link, int to, OpenIndex open) {
        if (!open.relation().contains(to)) {
            open.findings().inconsistent(page.block(), link + Findings.leadsPastTheEnd(to));
        } else if (to != BTreePage.NONE && to == page.block()) {
            open.findings().inconsistent(page.block(), link + " leads back to this page");
        }
    }
}
