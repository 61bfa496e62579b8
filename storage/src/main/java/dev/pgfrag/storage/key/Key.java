package dev.pgfrag.storage.key;

import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.KeyPart;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;

/// A value of a key column whose order follows from its bytes.
///
/// @param number that of an integer, date or timestamp
/// @param bytes those of text or a uuid
@SuppressWarnings("ArrayRecordComponent") // It is never compared by equals.
record Key(KeyType type, long number, byte[] bytes) implements KeyPart {
    @Override
    public Column column() {
        return type.column();
    }

    @Override
    public int compareAscending(Page page, int start, int length) throws CorruptPageException {
        return type.compare(number, bytes, page, start, length);
    }
}
