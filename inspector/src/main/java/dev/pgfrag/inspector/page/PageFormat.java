package dev.pgfrag.inspector.page;

import dev.pgfrag.inspector.page.DecodedPage.Item;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a page of one access method has to be like, and what it shows. None of that needs another page.
public interface PageFormat<P extends Page> {
    P newView();

    /// The block where searches begin.
    long root(Relation relation) throws IOException;

    /// Returns the type as which the page's contents can be read.
    PageType verify(P page, boolean checksums, Findings findings);

    /// Of a page that has the method's special space.
    PageFields special(P page);

    /// Null for a method without a metapage.
    default @Nullable PageFields meta(P page) throws CorruptPageException {
        return null;
    }

    /// Whether a block 0 of this type is to be shown as the metapage.
    default boolean isMeta(PageType type) {
        return type == PageType.META;
    }

    List<Item> items(P page, PageType type, OpenIndex open) throws CorruptPageException;

    /// From 0 to 1, for a page that has items.
    default double fill(Page page, PageType type) {
        return 1 - (double) page.freeSpace() / Math.max(1, page.special() - Page.HEADER_SIZE);
    }

    /// Reads no other block. Damage never stops it: that is when people look at pages.
    default DecodedPage decode(OpenIndex open, long block, boolean withItems, boolean withHex) throws IOException {
        Findings findings = open.findings();
        open.relation().requireBlock(block);
        // A copy, so that all parts show the same moment even while a server writes the file.
        P page = open.relation().read((int) block, newView());
        page.moveTo(page.copy(0, page.size()), 0, page.size(), (int) block);

        boolean checksums = open.index().hasChecksums();
        PageType claimed = PageType.of(open.index().method(), page);
        PageType type = verify(page, checksums, findings);
        PageFields meta = null;
        try {
            meta = block == 0 && isMeta(type) ? meta(page) : null;
        } catch (CorruptPageException e) {
            findings.inconsistent(e);
        }
        boolean hasItems = type.hasItems() || type.isLinked();
        List<Item> items = hasItems ? items(page, type, open) : List.of();
        return new DecodedPage(
                page.block(),
                open.relation().blockCount(),
                claimed,
                DecodedPage.Header.of(page, checksums),
                claimed == PageType.ZERO || claimed == PageType.UNREADABLE ? null : special(page),
                meta,
                hasItems ? DecodedPage.Contents.of(page, items, fill(page, type)) : null,
                withItems ? items : null,
                withHex ? page.hex(0, page.size()) : null,
                findings.damage(),
                findings.doubts());
    }
}
