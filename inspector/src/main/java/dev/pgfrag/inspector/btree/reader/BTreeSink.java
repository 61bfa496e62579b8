package dev.pgfrag.inspector.btree.reader;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.btree.BTreeFormat;
import dev.pgfrag.inspector.btree.Verifier;
import dev.pgfrag.inspector.btree.age.Stretches;
import dev.pgfrag.inspector.btree.digest.LeafDigests;
import dev.pgfrag.inspector.doubt.Doubts;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.pass.Pass;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.PageSink;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.btree.BTreePage;
import java.io.IOException;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/// Records the header of each page, and digests or verifies it if the command needs that.
///
/// @param digests null unless it needs the entries
record BTreeSink(BTree pages, Needs needs, @Nullable LeafDigests digests) implements PageSink {
    @Override
    public Pass.Run run(int firstBlock) {
        BTreePage page = new BTreePage();
        LeafDigests.Run leaves = digests == null ? null : digests.readerFrom(firstBlock);
        boolean verifies = needs.depth() == Depth.VERIFIED;
        boolean checksums = needs.depth().needsWholePages() && pages.index().hasChecksums();
        BitSet used = new BitSet();
        Definition definition = pages.index().definition();
        return new Pass.Run(page) {
            @Override
            public void take() throws CorruptPageException {
                PageType claimed = page.type();
                PageType type = pages.record(page, claimed);
                if (checksums && (verifies || claimed != PageType.UNREADABLE)) {
                    pages.findings().verifyChecksum(page);
                }
                if (leaves != null && type == PageType.LEAF) {
                    leaves.read(page);
                } else if (verifies && type.isLinked()) {
                    Verifier.verifyItems(page, used);
                    if (type == PageType.LEAF && definition != null) {
                        Verifier.verifyValues(page, definition.columns());
                    }
                }
            }

            @Override
            public void finish() throws IOException {
                if (leaves != null) {
                    leaves.finish();
                }
            }
        };
    }

    /// A backup has the headers at hand, so the tree can be known before its first leaf comes.
    @Override
    public BitSet readAgain(long entries) throws IOException {
        BitSet blocks = new BitSet();
        if (!needs.excerpts().isEmpty()) {
            BTree ahead = new BTree(new OpenIndex(pages.index(), pages.relation(), new Findings(false)));
            Pass.FIRST.feed(ahead.open(), false, new BTreeSink(ahead, Needs.of(Depth.HEADERS), null)::run);
            ahead.followLinks();
            for (int size : needs.excerpts()) {
                IntStream.of(Stretches.of(ahead, entries, size)).forEach(blocks::set);
            }
        }
        return blocks;
    }

    @Override
    public void finish() throws IOException {
        pages.followLinks();
        if (needs.depth() == Depth.VERIFIED) {
            Verifier.verify(pages);
        }
        new Doubts<>(pages.open(), new BTreeFormat()).settle(pages::isAsSeen);
    }

    @Override
    public Inspection inspection() {
        return new Census(pages).inspection();
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(digests);
    }
}
