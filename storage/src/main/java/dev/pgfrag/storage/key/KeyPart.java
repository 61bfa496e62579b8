package dev.pgfrag.storage.key;

import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.page.Page;
import java.io.IOException;

/// A value of one key column, to compare with stored ones.
public interface KeyPart {
    Column column();

    default boolean isNull() {
        return this instanceof Null;
    }

    /// Negative if this value is less than a stored one, whatever the column's direction. Neither is NULL.
    int compareAscending(Page page, int start, int length) throws IOException;

    /// The NULL of a column of any type.
    record Null(Column column) implements KeyPart {
        @Override
        public int compareAscending(Page page, int start, int length) {
            throw new IllegalStateException("NULL has no value");
        }
    }
}
