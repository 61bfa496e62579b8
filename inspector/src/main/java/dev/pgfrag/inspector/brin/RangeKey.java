package dev.pgfrag.inspector.brin;

import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Term;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.brin.BrinTuple;
import dev.pgfrag.storage.source.Index;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The first key of a BRIN index, where its summary is a least and a greatest value that compare as integers.
///
/// @param preceding the table's columns before it
record RangeKey(Layout layout, List<Layout> preceding) {
    private static final Set<String> INTEGER_CLASSES = Set.of(
            "int4_minmax_ops", "int8_minmax_ops", "date_minmax_ops", "timestamp_minmax_ops", "timestamptz_minmax_ops");

    /// The values from `least` to `greatest`.
    record Bounds(long least, long greatest) {
        double width() {
            return (double) greatest - (double) least;
        }
    }

    /// Empty for an expression, since only the server could evaluate it.
    static Optional<RangeKey> of(Index index) {
        Definition definition = index.definition();
        if (definition == null) {
            return Optional.empty();
        }
        Column column = definition.columns().getFirst();
        Term term = definition.terms().getFirst();
        return term.expression() == null
                        && INTEGER_CLASSES.contains(column.operatorClass())
                        && column.layout().length() >= Integer.BYTES
                ? Optional.of(new RangeKey(column.layout(), term.support().preceding()))
                : Optional.empty();
    }

    /// Null if the summary has no values of this key.
    @Nullable
    Bounds bounds(BrinTuple tuple) {
        int at = tuple.pointer().offset() + tuple.dataOffset();
        boolean fits =
                tuple.dataOffset() + 2 * layout.length() <= tuple.pointer().length();
        return tuple.isFirstAllNull() || !fits
                ? null
                : new Bounds(value(tuple.page(), at), value(tuple.page(), at + layout.length()));
    }

    /// Of all row versions on these table pages, dead ones too. Null if none has a value.
    @Nullable
    Bounds bounds(List<Page> pages) throws CorruptPageException {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (Page page : pages) {
            for (int item = 1; page.hasSaneHeader() && item <= page.itemCount(); item++) {
                LinePointer pointer = page.linePointer(item);
                HeapTuple row = pointer.state() == LinePointer.NORMAL ? HeapTuple.at(page, pointer) : null;
                if (row != null && !row.isNull(preceding.size())) {
                    long value = value(row);
                    least = Math.min(least, value);
                    greatest = Math.max(greatest, value);
                }
            }
        }
        return least > greatest ? null : new Bounds(least, greatest);
    }

    private long value(HeapTuple row) throws CorruptPageException {
        int at = row.dataStart();
        for (int column = 0; column < preceding.size(); column++) {
            Layout before = preceding.get(column);
            at = row.isNull(column) ? at : before.end(row.page(), before.start(row.page(), at, row.end()), row.end());
        }
        return value(row.page(), layout.end(row.page(), layout.align(at), row.end()) - layout.length());
    }

    private long value(Page page, int at) {
        return layout.length() == Long.BYTES ? page.i64(at) : page.i32(at);
    }
}
