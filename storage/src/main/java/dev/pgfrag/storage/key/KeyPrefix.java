package dev.pgfrag.storage.key;

import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Values;
import java.io.IOException;
import java.util.List;

/// Values for the leading columns of an index: what a search looks for.
public record KeyPrefix(List<KeyPart> parts) {

    public static KeyPrefix of(KeyPart first) {
        return new KeyPrefix(List.of(first));
    }

    /// Negative if this comes before the tuple in the index's order. The tuple must have a key, which the first
    /// downlink of an internal page has not.
    public int compareTo(IndexTuple tuple, boolean pivot) throws IOException {
        int stored = pivot ? tuple.pivotColumns(parts.size()) : parts.size();
        Values values = new Values(tuple);
        for (int column = 0; column < parts.size(); column++) {
            // A column that suffix truncation has dropped stands for minus infinity.
            if (column == stored) {
                return 1;
            }
            int order = compare(parts.get(column), values, tuple.page());
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private static int compare(KeyPart part, Values values, Page page) throws IOException {
        values.next(part.column().layout());
        if (part.isNull() || values.isNull()) {
            int nullsLast = Boolean.compare(part.isNull(), values.isNull());
            return part.column().nullsFirst() ? -nullsLast : nullsLast;
        }
        int ascending = Integer.signum(part.compareAscending(page, values.start(), values.length()));
        return part.column().descending() ? -ascending : ascending;
    }
}
