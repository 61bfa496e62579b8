package dev.pgfrag.advisor.scan;

/// Neighbouring leaves of one layout by their places in key order, and the entries on them that a scan wants, which are
/// numbered alike in all layouts. Ends are exclusive.
record Stretch(int firstLeaf, int endLeaf, long firstEntry, long endEntry) {
    static final Stretch EMPTY = new Stretch(0, 0, 0, 0);

    int leaves() {
        return endLeaf - firstLeaf;
    }

    long entries() {
        return endEntry - firstEntry;
    }
}
