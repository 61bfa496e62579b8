package dev.pgfrag.inspector.btree.digest;

import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Compares entries column by column, by their bytes. Without a catalog, all of an entry counts as one column.
public final class KeyColumns {
    /// No pivot has this size.
    static final int UNKNOWN = 0;

    /// A value of up to this size gets a one-byte header, unless its storage is plain.
    private static final int LARGEST_PACKED = 130;

    private final Layout[] columns;
    private final int keys;
    private final boolean varlena;

    /// In an entry without NULLs, the leading columns of fixed length lie where they always do. For each byte
    /// up to the end of the last such key column, this has the size of a pivot that ends with that byte's column.
    /// The last element is for all later bytes.
    private final int[] pivotsByByte;

    private final int wholeFrom;
    private final int fixedColumns;

    /// Where the column after those starts, unless it is aligned.
    private final int fixedEnd;

    public KeyColumns(@Nullable Definition definition) {
        columns = definition == null
                ? new Layout[0]
                : definition.columns().stream().map(Column::layout).toArray(Layout[]::new);
        keys = definition == null ? 1 : definition.keyColumns();
        varlena = Arrays.stream(columns).anyMatch(column -> column.length() == Layout.VARLENA);

        int fixed = 0;
        int end = IndexTuple.HEADER_SIZE;
        int beforeLast = 0;
        int[] pivots = {};
        for (; fixed < columns.length && columns[fixed].length() > 0; fixed++) {
            end = columns[fixed].align(end) + columns[fixed].length();
            beforeLast = fixed < columns.length - 1 ? end : beforeLast;
            if (fixed < keys) {
                int start = pivots.length;
                pivots = Arrays.copyOf(pivots, end);
                Arrays.fill(pivots, start, end, Page.maxAlign(end));
            }
        }
        pivotsByByte = Arrays.copyOf(pivots, pivots.length + 1);
        if (fixed >= keys) {
            pivotsByByte[pivots.length] = -Page.maxAlign(pivots.length);
        } else if (fixed == columns.length - 1) {
            pivotsByByte[pivots.length] = Integer.MAX_VALUE;
        }
        wholeFrom = areAllColumns() && fixed >= columns.length - 1 ? beforeLast : Integer.MAX_VALUE;
        fixedColumns = fixed;
        fixedEnd = end;
    }

    public int count() {
        return keys;
    }

    /// False with INCLUDE columns, where entries may have equal keys and yet differ.
    boolean areAllColumns() {
        return keys >= columns.length;
    }

    /// Entries without NULLs that first differ in this byte or a later one have a pivot that keeps every column.
    int wholeFrom() {
        return wholeFrom;
    }

    /// Like [#pivot(IndexTuple, IndexTuple)], for entries without NULLs. It may be [#UNKNOWN], or beyond the right
    /// one's size where all of that is kept.
    ///
    /// @param difference the first byte in which they differ
    int pivot(int difference) {
        return pivotsByByte[Math.min(difference, pivotsByByte.length - 1)];
    }

    /// The bytes of the high key between two entries, which keeps the right one's columns up to the first that
    /// differs. Negative where none does; the high key then also needs a table TID, which is not included.
    int pivot(IndexTuple left, IndexTuple right) throws CorruptPageException {
        if (isSingle()) {
            return left.sameValues(right) ? -right.baseSize() : right.baseSize();
        }
        Values ofLeft = new Values(left);
        Values ofRight = new Values(right);
        for (int column = 0; column < keys; column++) {
            ofLeft.next(columns[column]);
            ofRight.next(columns[column]);
            if (!ofLeft.sameAs(ofRight)) {
                return ofRight.truncatedSize();
            }
        }
        return -ofRight.truncatedSize();
    }

    /// Takes down what a pivot would need of an entry whose neighbour is on another leaf: for each key column, a hash
    /// of its value and the size of a pivot that ends with it.
    public void fingerprint(IndexTuple entry, long[] hashes, int[] pivots) throws CorruptPageException {
        if (isSingle()) {
            int start = entry.offset() + IndexTuple.HEADER_SIZE;
            hashes[0] = hash(entry.page(), start, entry.baseSize() - IndexTuple.HEADER_SIZE) + entry.dataOffset();
            pivots[0] = entry.baseSize();
            return;
        }
        Values values = new Values(entry);
        for (int column = 0; column < keys; column++) {
            values.next(columns[column]);
            hashes[column] = hash(entry.page(), values.start(), values.length());
            pivots[column] = values.truncatedSize();
        }
    }

    boolean hasVarlena() {
        return varlena;
    }

    /// Whether the one value of variable length in each of these entries has a one-byte header, as the usual text key
    /// does. None of them is then stored by settings. They must have no NULLs.
    boolean endInShortValues(long[] words, int[] pointers, int count) {
        long common = -1;
        for (int item = 0; item < count; item++) {
            // The mask keeps an entry that is too short from leading beyond the page.
            common &= words[(new LinePointer(pointers[item]).offset() + fixedEnd) >>> 3 & (words.length - 1)];
        }
        return fixedColumns == columns.length - 1 && (common >>> (Byte.SIZE * fixedEnd) & 1) == 1;
    }

    /// Whether an entry is stored as its columns' storage and compression settings decided. These can change at any
    /// time without touching the entries, and a rebuild follows the new ones.
    boolean isStoredBySettings(IndexTuple entry) throws CorruptPageException {
        Page page = entry.page();
        // An index tries to compress a value from about a sixteenth of a page: TOAST_INDEX_TARGET.
        int largestLeftAlone = (page.size() - 32) / 16;
        Values values = new Values(entry);
        for (Layout layout : columns) {
            values.next(layout);
            if (layout.length() == Layout.VARLENA
                    && !values.isNull()
                    && Layout.varlenaHeaderSize(page, values.start()) > 1
                    && (!Layout.isPlainVarlena(page, values.start())
                            || values.length() <= LARGEST_PACKED
                            || values.length() > largestLeftAlone)) {
                return true;
            }
        }
        return false;
    }

    boolean isSingle() {
        return columns.length <= 1;
    }

    /// Each step is one-to-one, so values of one length that differ in a single word never collide.
    private static long hash(Page page, int start, int length) {
        long hash = length;
        int at = start;
        for (; at + Long.BYTES <= start + length; at += Long.BYTES) {
            hash = mix(mix(hash) ^ page.i64(at));
        }
        long rest = 0;
        for (; at < start + length; at++) {
            rest = rest << Byte.SIZE | page.u8(at);
        }
        return mix(mix(hash) ^ rest);
    }

    private static long mix(long bits) {
        long product = (bits ^ (bits >>> 32)) * 0x9E37_79B9_7F4A_7C15L;
        return product ^ (product >>> 29);
    }
}
