package dev.pgfrag.inspector.method;

import dev.pgfrag.inspector.SeenPages;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import java.util.Arrays;
import java.util.Set;

/// What a pass over whole pages learns of each, for a method whose pages have no key order.
public final class WholePages extends SeenPages {
    static final int[] NO_LINKS = {};

    // By block.
    private final float[] fills = new float[blockCount()];
    private final char[] items = new char[blockCount()];
    private final long[] lsns = new long[blockCount()];
    private final int[][] links = new int[blockCount()][];

    WholePages(OpenIndex open) {
        super(open);
        Arrays.fill(links, NO_LINKS);
    }

    @Override
    public double fill(int block) {
        return fills[block];
    }

    /// Its line pointers.
    public int items(int block) {
        return items[block];
    }

    /// The blocks that a page leads to, which may lie anywhere.
    public int[] links(int block) {
        return links[block];
    }

    /// A build logs its pages in batches, so neighbours share an LSN until something changes them.
    public boolean isAsBuilt(int block) {
        return lsns[block] > 1 && block >= 2 && lsns[block] == lsns[block - 1] && lsns[block] == lsns[block - 2];
    }

    /// Adds a finding unless `to` is of one of these types. One that is unreadable has a finding of its own.
    ///
    /// @param link completes "leads to"
    /// @return whether it is
    public boolean expect(int from, String link, long to, Set<PageType> expected, Findings findings) {
        if (to < 0 || to >= blockCount()) {
            findings.disagree(from, (int) to, link + Findings.leadsPastTheEnd((int) to));
            return false;
        }
        PageType type = type((int) to);
        if (!expected.contains(type) && type != PageType.UNREADABLE) {
            findings.disagree(from, (int) to, link + " leads to block " + to + ", which is " + type.phrase());
        }
        return expected.contains(type);
    }

    void record(Page page, PageType type, double fill, int[] targets) {
        int block = page.block();
        recordType(block, type);
        fills[block] = (float) fill;
        items[block] = (char) page.itemCount();
        lsns[block] = page.lsn();
        links[block] = targets;
    }

    /// Every change of a link is logged. Where nothing is, no page is known to be as it was.
    boolean isAsSeen(Page page) {
        return page.isLogged() && contains(page.block()) && page.lsn() == lsns[page.block()];
    }
}
