package dev.pgfrag.advisor.forecast;

import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.Values;
import java.io.IOException;
import java.util.List;

/// Sizes the high key between two neighbouring leaf entries, as suffix truncation leaves it.
///
/// That happens once a page, so the build remembers only where its entries came from, and they are read again here.
final class Pivots {
    static final int HEAP_TID_SIZE = Page.maxAlign(IndexTuple.TID_SIZE);

    private final Relation relation;
    private final BuildRules rules;
    private final BTreePage leftPage = new BTreePage();
    private final BTreePage rightPage = new BTreePage();

    Pivots(Relation relation, BuildRules rules) {
        this.relation = relation;
        this.rules = rules;
    }

    static long source(int block, int item) {
        return (long) block << Short.SIZE | item;
    }

    /// If not, the high key between two different entries is as large as the right one.
    boolean canDropColumns() {
        return rules.definition() != null && rules.definition().columns().size() > 1;
    }

    int between(long lastLeft, long firstRight) throws IOException {
        IndexTuple right = tuple(firstRight, rightPage);
        if (!rules.truncatesPivots()) {
            return right.baseSize();
        }
        IndexTuple left =
                block(lastLeft) == rightPage.block() ? rightPage.tuple(item(lastLeft)) : tuple(lastLeft, leftPage);
        Definition definition = rules.definition();
        if (definition == null) {
            return right.baseSize() + (left.sameValues(right) ? HEAP_TID_SIZE : 0);
        }
        return truncated(left, right, definition.keys());
    }

    /// Keeps the right entry's columns up to the first that differs.
    private static int truncated(IndexTuple left, IndexTuple right, List<Column> keys) throws CorruptPageException {
        Values ofLeft = new Values(left);
        Values ofRight = new Values(right);
        int header = IndexTuple.HEADER_SIZE;
        boolean same = true;
        for (int column = 0; same && column < keys.size(); column++) {
            Layout layout = keys.get(column).layout();
            ofLeft.next(layout);
            ofRight.next(layout);
            same = ofLeft.sameAs(ofRight);
            header = ofRight.isNull() ? IndexTuple.HEADER_SIZE_WITH_NULLS : header;
        }
        return Page.maxAlign(header + ofRight.bytesPassed()) + (same ? HEAP_TID_SIZE : 0);
    }

    private IndexTuple tuple(long source, BTreePage page) throws IOException {
        return relation.read(block(source), page).tuple(item(source));
    }

    private static int block(long source) {
        return (int) (source >>> Short.SIZE);
    }

    private static int item(long source) {
        return (int) (source & 0xFFFF);
    }
}
