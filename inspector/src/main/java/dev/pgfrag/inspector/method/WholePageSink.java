package dev.pgfrag.inspector.method;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.doubt.Doubts;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.Pass;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.PageSink;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.stats.MethodStats;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;

/// Verifies and records each page, and hands those that are sound to the method's [Collector].
record WholePageSink(WholePageReader reader, WholePages pages, Collector collector, Depth depth) implements PageSink {
    @Override
    public Pass.Run run(int firstBlock) {
        boolean checksums = pages.index().hasChecksums();
        return new Pass.Run(new Page()) {
            @Override
            public void take() throws CorruptPageException {
                PageType type = reader.verify(view, checksums, pages.findings());
                boolean leads = type.purpose() == PageType.Purpose.METADATA;
                int[] links = leads ? reader.links(view, type).toArray() : WholePages.NO_LINKS;
                pages.record(view, type, type.hasItems() ? reader.fill(view, type) : 0, links);
                if (type != PageType.UNREADABLE && type != PageType.ZERO) {
                    collector.take(view, type);
                }
            }
        };
    }

    @Override
    public BitSet readAgain(long entries) {
        BitSet blocks = new BitSet();
        blocks.set(0, depth == Depth.ENTRIES && collector.readsPagesAgain() ? pages.blockCount() : 0);
        return blocks;
    }

    @Override
    public void finish() throws IOException {
        int blocks = pages.blockCount();
        Findings findings = pages.findings();
        // A build leaves links to pages that it has yet to write.
        if (!pages.index().is(Trait.INVALID)) {
            if (!hasFirstPage()) {
                findings.disagree(
                        0, blocks > 1 ? 1 : 0, blocks == 0 ? "the file is empty" : "the first page is all zero");
            }
            for (int from = 0; from < blocks; from++) {
                for (int to : pages.links(from)) {
                    pages.expect(from, "a link", to, reader.targets(pages.type(from)), findings);
                }
            }
            collector.finish(pages, findings);
        }
        new Doubts<>(pages.open(), reader).settle(pages::isAsSeen);
    }

    @Override
    public Inspection inspection() {
        Inspection.Shape shape = pages.shape(List.of());
        long unwritten = shape.zeroPages() - collector.reservedPages();
        MethodStats stats = collector.stats(pages);
        return Inspection.of(pages.open(), hasFirstPage(), unwritten, null, null, shape, null, stats, pages.kinds());
    }

    private boolean hasFirstPage() {
        return pages.contains(0) && pages.type(0) != PageType.ZERO;
    }
}
