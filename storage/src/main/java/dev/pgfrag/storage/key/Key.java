package dev.pgfrag.storage.key;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Values;
import java.util.Arrays;

/// A value of an index's first key column. It compares in the index's own order, with DESC and NULLS FIRST applied.
public final class Key implements Comparable<Key> {
    private final KeyType type;
    private final boolean isNull;
    private final long number;
    private final byte[] bytes;

    Key(KeyType type, boolean isNull, long number, byte[] bytes) {
        this.type = type;
        this.isNull = isNull;
        this.number = number;
        this.bytes = bytes;
    }

    public boolean isNull() {
        return isNull;
    }

    /// Negative if this key comes before the tuple's first column. The tuple must have one, which the first downlink
    /// of an internal page has not.
    public int compareTo(IndexTuple tuple) throws CorruptPageException {
        Values values = new Values(tuple);
        values.next(type.column().layout());
        if (isNull || values.isNull()) {
            return compareNulls(values.isNull());
        }
        return directed(type.compare(number, bytes, tuple.page(), values.start(), values.length()));
    }

    /// Negative if this key comes before another of the same index.
    @Override
    public int compareTo(Key other) {
        if (isNull || other.isNull) {
            return compareNulls(other.isNull);
        }
        return directed(
                number != other.number
                        ? Long.compare(number, other.number)
                        : Arrays.compareUnsigned(bytes, other.bytes));
    }

    private int compareNulls(boolean otherIsNull) {
        int nullsLast = Boolean.compare(isNull, otherIsNull);
        return type.column().nullsFirst() ? -nullsLast : nullsLast;
    }

    private int directed(int ascending) {
        return type.column().descending() ? -Integer.signum(ascending) : ascending;
    }
}
