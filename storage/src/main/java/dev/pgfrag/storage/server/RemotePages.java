package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.pages.RawPages;
import dev.pgfrag.storage.server.pages.RemoteRelation;
import dev.pgfrag.storage.source.Pages;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/// Pages fetched with pageinspect. Each is current and whole, but writes go on between one and the next.
///
/// @param settled whether opening has to prove that no page changed meanwhile
record RemotePages(ListedIndex listed, Batches batches, boolean settled) implements Pages {
    /// Pages come as hexadecimal text.
    private static final long HEXADECIMAL_RATE = 50L << 20;

    @Override
    public Relation open() throws IOException {
        if (!listed.state().built()) {
            throw new ReadException(new ServerNote.NotBuilt());
        }
        Optional<byte[]> whole = settled ? Optional.empty() : batches.pages(listed);
        if (whole.isPresent()) {
            listed.throttle().spend(whole.get().length);
            return new CopiedPages(MemorySegment.ofArray(whole.get()), listed.blockSize());
        }
        return RemoteRelation.open(openSparse(), settled);
    }

    @Override
    public RawPages openSparse() throws ReadException {
        batches.readsAlone(listed);
        return RawPages.open(listed, listed.oid(), "main");
    }

    @Override
    public long usualRate() {
        return HEXADECIMAL_RATE;
    }

    /// A small index whose pages came in one piece.
    private record CopiedPages(MemorySegment bytes, int blockSize) implements Relation {
        @Override
        public int blockCount() {
            return (int) (bytes.byteSize() / blockSize);
        }

        @Override
        public <P extends Page> P read(int block, P page) {
            page.copyFrom(bytes, (long) block * blockSize, blockSize, block);
            return page;
        }
    }
}
