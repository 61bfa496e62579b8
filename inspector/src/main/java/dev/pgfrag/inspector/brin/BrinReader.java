package dev.pgfrag.inspector.brin;

import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.method.Items;
import dev.pgfrag.inspector.method.WholePageReader;
import dev.pgfrag.inspector.page.DecodedPage.Item;
import dev.pgfrag.inspector.page.PageFields;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.brin.BrinMetaPage;
import dev.pgfrag.storage.page.brin.BrinTuple;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Reads BRIN indexes.
public final class BrinReader extends WholePageReader {

    public BrinReader() {
        super(AccessMethod.BRIN, PageType.META);
    }

    @Override
    protected Collector collector(OpenIndex open, @Nullable DeadRows deadRows) {
        return new Summaries(RangeKey.of(open.index()).orElse(null));
    }

    @Override
    protected void verify(Page page, PageType type) throws CorruptPageException {
        if (type == PageType.META) {
            BrinMetaPage.of(page);
        } else if (type == PageType.SUMMARY) {
            Items.verify(page, BrinTuple.HEADER_SIZE, true, BrinReader::statedLength);
        }
    }

    /// A summary does not state its length, but its header has to fit.
    private static int statedLength(Page page, LinePointer tuple) {
        return Math.max(tuple.length(), new BrinTuple(page, tuple).dataOffset());
    }

    @Override
    protected IntStream links(Page page, PageType type) {
        return type == PageType.REVMAP ? Items.distinctLinks(BrinMetaPage.summaries(page)) : IntStream.empty();
    }

    @Override
    protected Set<PageType> targets(PageType from) {
        return Set.of(PageType.SUMMARY);
    }

    @Override
    public double fill(Page page, PageType type) {
        return type == PageType.REVMAP
                ? (double) BrinMetaPage.summaries(page).count() / BrinMetaPage.rangesPerRevmapPage(page.size())
                : super.fill(page, type);
    }

    @Override
    protected int itemCount(Page page, PageType type) {
        return type == PageType.SUMMARY ? page.itemCount() : 0;
    }

    @Override
    public PageFields special(Page page) {
        return new PageFields().flags("flags", page.u16(page.size() - Integer.BYTES), "EVACUATE_PAGE");
    }

    @Override
    public PageFields meta(Page page) throws CorruptPageException {
        BrinMetaPage meta = BrinMetaPage.of(page);
        return new PageFields()
                .put("version", meta.version())
                .put("pagesperrange", meta.pagesPerRange())
                .put("lastrevmappage", meta.lastRevmapPage());
    }

    @Override
    protected Item item(Page page, PageType type, int number) {
        LinePointer pointer = page.linePointer(number);
        if (pointer.state() == LinePointer.UNUSED) {
            return new Item(number, Item.Role.PLACEHOLDER, pointer, "");
        }
        BrinTuple tuple = new BrinTuple(page, pointer);
        String data = Items.hex(page, pointer, tuple.dataOffset());
        return new Item(number, Item.Role.SUMMARY, pointer, tuple.firstBlock(), List.of(), data);
    }
}
