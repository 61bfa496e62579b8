package dev.pgfrag.storage.key;

import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.KeyPart;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;

/// A value of a key column whose order follows from its bytes.
public final class Key implements KeyPart {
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

    @Override
    public Column column() {
        return type.column();
    }

    @Override
    public boolean isNull() {
        return isNull;
    }

    @Override
    public int compareAscending(Page page, int start, int length) throws CorruptPageException {
        return type.compare(number, bytes, page, start, length);
    }
}
