package dev.pgfrag.inspector.method;

import dev.pgfrag.inspector.page.DecodedPage.Item;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Tid;
import java.util.List;
import java.util.stream.IntStream;

/// Checks and shows the items of a page that has line pointers. Those of most methods begin like an [IndexTuple].
public final class Items {
    /// What a tuple says of its own length.
    public interface Length {
        int at(Page page, LinePointer pointer);
    }

    private Items() {}

    /// Checks that each line pointer leads to a tuple of at least `least` bytes, which agrees about its length.
    ///
    /// @param gaps whether line pointers may be out of use
    public static void verify(Page page, int least, boolean gaps, Length length) throws CorruptPageException {
        page.requireWholeLinePointers();
        int bytes = 0;
        for (int item = 1; item <= page.itemCount(); item++) {
            LinePointer pointer = page.linePointer(item);
            if (gaps && pointer.state() == LinePointer.UNUSED) {
                continue;
            }
            if ((pointer.state() != LinePointer.NORMAL && !pointer.isDead()) || !page.holds(pointer, least)) {
                throw page.badLinePointer(item);
            }
            if (length.at(page, pointer) != pointer.length()) {
                throw page.badTuple(item);
            }
            bytes += pointer.length();
        }
        if (bytes > page.special() - page.upper()) {
            throw page.corrupt("its tuples overlap");
        }
    }

    public static void verifyTuples(Page page, int least) throws CorruptPageException {
        verify(page, least, false, (view, pointer) -> new IndexTuple(view, pointer.offset()).size());
    }

    /// Of a verified page without gaps, where each item starts.
    public static IntStream offsets(Page page) {
        return IntStream.rangeClosed(1, page.itemCount())
                .map(item -> page.linePointer(item).offset());
    }

    /// The blocks that the tuples of an internal page lead to.
    public static IntStream children(Page page) {
        return offsets(page).map(at -> Tid.at(page, at).block());
    }

    /// Each block once, and none for a link that is not set.
    public static IntStream distinctLinks(IntStream links) {
        return links.filter(block -> block != Page.NO_BLOCK).distinct();
    }

    /// A tuple that leads to a row or to a child.
    public static Item tuple(Page page, int number, boolean downlink) {
        LinePointer pointer = page.linePointer(number);
        Tid tid = Tid.at(page, pointer.offset());
        String data = new IndexTuple(page, pointer.offset()).hex(pointer.length());
        return downlink
                ? new Item(number, Item.Role.DOWNLINK, pointer, Integer.toUnsignedLong(tid.block()), List.of(), data)
                : new Item(number, Item.Role.ENTRY, pointer, null, List.of(tid), data);
    }

    /// The bytes of an item after its header.
    public static String hex(Page page, LinePointer pointer, int header) {
        return page.hex(pointer.offset() + header, pointer.offset() + pointer.length());
    }
}
