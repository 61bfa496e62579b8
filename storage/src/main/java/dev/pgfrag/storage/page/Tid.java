package dev.pgfrag.storage.page;

/// ItemPointerData, in the low six bytes of a word as they lie on a page.
public record Tid(long word) {

    /// It is unsigned. BlockIdData is two halves, the high one first, and not one 32-bit number.
    public int block() {
        return Integer.rotateLeft((int) word, Short.SIZE);
    }

    public int item() {
        return (char) (word >>> Integer.SIZE);
    }
}
