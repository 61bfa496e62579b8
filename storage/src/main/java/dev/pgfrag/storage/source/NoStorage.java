package dev.pgfrag.storage.source;

/// The source of an index that exists only in the catalog.
record NoStorage(Via via, int blockSize) implements IndexSource {
    @Override
    public long listedSize() {
        return 0;
    }

    @Override
    public long size() {
        return 0;
    }
}
