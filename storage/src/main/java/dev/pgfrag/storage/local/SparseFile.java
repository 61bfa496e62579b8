package dev.pgfrag.storage.local;

import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.os.ScatteredRead;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.SparseRelation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// A large local relation that is read a block here and a block there. A mapping would read around each.
///
/// @param guest whether a server may be using the file's cache, which is then left as it was
record SparseFile(Segments segments, Throttle throttle, boolean guest) implements SparseRelation {
    /// Enough to keep any device busy.
    private static final int IN_FLIGHT_BYTES = 4 << 20;

    @Override
    public int blockSize() {
        return segments.geometry().blockSize();
    }

    @Override
    public int blockCount() {
        return segments.blockCount();
    }

    @Override
    public List<byte[]> fetch(int... blocks) throws IOException {
        List<byte[]> copies = new ArrayList<>();
        for (int[] batch : throttle.batches(blocks, blockSize(), IN_FLIGHT_BYTES)) {
            throttle.spend((long) batch.length * blockSize());
            copies.addAll(ScatteredRead.of(segments, batch, guest));
        }
        return copies;
    }

    @Override
    public List<CorruptPageException> flaws() {
        return segments.flaws();
    }

    @Override
    public void close() throws IOException {
        segments.confirm();
    }
}
