package dev.pgfrag.inspector.method;

import dev.pgfrag.inspector.page.DecodedPage.Item;
import dev.pgfrag.inspector.page.PageFormat;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.MethodReader;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.PageSink;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A method whose indexes are read in one pass over whole pages, and whose items are believed only where the whole
/// page is sound. It says what its pages have to be like, where they lead, and what to collect of them.
public abstract class WholePageReader implements MethodReader, PageFormat<Page> {
    private final AccessMethod method;
    private final Set<PageType> firstPage;

    /// @param firstPage the types that block 0 may have
    protected WholePageReader(AccessMethod method, PageType... firstPage) {
        this.method = method;
        this.firstPage = Set.of(firstPage);
    }

    /// @param deadRows null if the table was not read
    protected abstract Collector collector(OpenIndex open, @Nullable DeadRows deadRows);

    /// The checks of a page in use. All other methods of this class may rely on them.
    protected abstract void verify(Page page, PageType type) throws CorruptPageException;

    /// The blocks that searches go on to from a page that leads them, each to be of one of the [#targets].
    protected IntStream links(Page page, PageType type) {
        return IntStream.empty();
    }

    protected Set<PageType> targets(PageType from) {
        return Set.of(PageType.INTERNAL, PageType.LEAF);
    }

    /// For a method with pages whose items have no line pointers.
    protected int itemCount(Page page, PageType type) {
        return page.itemCount();
    }

    protected abstract Item item(Page page, PageType type, int number) throws CorruptPageException;

    @Override
    public long root(Relation relation) throws ReadException {
        throw new ReadException("a " + method.title() + " index has no root");
    }

    @Override
    public final PageFormat<Page> format() {
        return this;
    }

    @Override
    public final Page newView() {
        return new Page();
    }

    @Override
    public final boolean needsWholePages(Depth depth) {
        return depth != Depth.NOTHING;
    }

    @Override
    public final PageSink sink(OpenIndex open, Needs needs, @Nullable DeadRows deadRows) {
        return new WholePageSink(this, new WholePages(open), collector(open, deadRows), needs.depth());
    }

    @Override
    public final List<Item> items(Page page, PageType type, OpenIndex open) throws CorruptPageException {
        List<Item> items = new ArrayList<>();
        for (int number = 1; number <= itemCount(page, type); number++) {
            items.add(item(page, type, number));
        }
        return items;
    }

    @Override
    public final PageType verify(Page page, boolean checksums, Findings findings) {
        PageType type = PageType.of(method, page);
        if (checksums) {
            findings.verifyChecksum(page);
        }
        if (type == PageType.UNREADABLE && !page.hasSaneHeader()) {
            findings.badHeader(page);
            return type;
        }
        try {
            if (type == PageType.UNREADABLE) {
                throw page.corrupt("its special space is not that of a " + method.title() + " index");
            }
            if (type != PageType.ZERO && (page.block() == 0 ? !firstPage.contains(type) : type == PageType.META)) {
                throw page.corrupt(page.block() == 0 ? "the first page is " + type.phrase() : "a second metapage");
            }
            if (!type.isUnused()) {
                verify(page, type);
            }
            return type;
        } catch (CorruptPageException e) {
            findings.inconsistent(e);
            return PageType.UNREADABLE;
        }
    }
}
