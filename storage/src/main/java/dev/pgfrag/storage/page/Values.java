package dev.pgfrag.storage.page;

/// Steps through the column values of an index tuple. It starts before the first.
public final class Values {
    private final IndexTuple tuple;
    private final int first;
    private final int limit;
    private int column = -1;
    private int start;
    private int end;
    private boolean nullPassed;

    public Values(IndexTuple tuple) {
        this.tuple = tuple;
        first = tuple.offset() + tuple.dataOffset();
        limit = tuple.offset() + tuple.baseSize();
        start = first;
        end = first;
    }

    /// Moves to the next column, which is laid out like this. A NULL takes no room.
    public void next(Layout layout) throws CorruptPageException {
        column++;
        nullPassed |= isNull();
        start = isNull() ? end : layout.start(tuple.page(), end, limit);
        end = isNull() ? end : layout.end(tuple.page(), start, limit);
    }

    public boolean isNull() {
        return tuple.isNull(column);
    }

    /// Where the value starts on its page, any varlena header included.
    public int start() {
        return start;
    }

    public int length() {
        return end - start;
    }

    /// The size of a tuple that ended with this value.
    public int truncatedSize() {
        return Page.maxAlign((nullPassed ? IndexTuple.HEADER_SIZE_WITH_NULLS : IndexTuple.HEADER_SIZE) + end - first);
    }

    /// Whether both have the same bytes here, or both are NULL.
    public boolean sameAs(Values other) {
        return length() == other.length() && tuple.page().sameBytes(start, other.tuple.page(), other.start, length());
    }
}
