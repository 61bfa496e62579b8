package dev.pgfrag.advisor.scan;

import dev.pgfrag.storage.ReadException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The part of an index to scan.
public sealed interface Range {
    Range ALL = new Shares(0, 100);

    /// A stretch of the leaves in key order, in percent.
    record Shares(double from, double to) implements Range {}

    /// `columns >= from AND columns <= to` on the leading key columns. A null bound is left out.
    record Keys(@Nullable Bound from, @Nullable Bound to) implements Range {}

    /// @param text the bound as it was typed
    /// @param fields its values, if it can be read as a row of several
    record Bound(String text, List<String> fields) {
        public Bound(String text) {
            this(text, List.of(text));
        }

        /// In an index on one column, what looks like a row is a value.
        List<String> values(int keyColumns) throws ReadException {
            if (keyColumns > 1 && fields.size() > keyColumns) {
                throw new ReadException(
                        text + " has " + fields.size() + " values, and the index has " + keyColumns + " key columns");
            }
            return keyColumns == 1 ? List.of(text) : fields;
        }
    }
}
