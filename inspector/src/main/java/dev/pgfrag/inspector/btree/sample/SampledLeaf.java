package dev.pgfrag.inspector.btree.sample;

import dev.pgfrag.inspector.btree.digest.LeafDigest;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.source.Index;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// A live leaf of a sample.
///
/// @param page a copy of its own, which nobody may move
/// @param runsOn whether the high key equals the last entry's key, so that the next leaf is likely to start with that
/// @param onlyKey the bytes of the key, if all entries have the same
public record SampledLeaf(
        BTreePage page,
        LeafDigest digest,
        boolean runsOn,
        @Nullable ByteBuffer onlyKey) {
    static SampledLeaf of(Index index, BTreePage page) throws CorruptPageException {
        LeafDigest digest = new LeafDigest(index, page);
        if (page.itemCount() < page.firstDataItem()) {
            return new SampledLeaf(page, digest, false, null);
        }
        IndexTuple last = page.tuple(page.itemCount());
        int key = last.offset() + IndexTuple.HEADER_SIZE;
        int length = last.baseSize() - IndexTuple.HEADER_SIZE;
        IndexTuple highKey = page.right() == BTreePage.NONE ? null : page.tuple(1);
        boolean runsOn = highKey != null
                && highKey.size() >= last.baseSize()
                && highKey.hasNulls() == last.hasNulls()
                && page.sameBytes(highKey.offset() + IndexTuple.HEADER_SIZE, page, key, length);
        boolean alike = last.sameValues(page.tuple(page.firstDataItem()));
        return new SampledLeaf(page, digest, runsOn, alike ? ByteBuffer.wrap(page.copy(key, length)) : null);
    }
}
