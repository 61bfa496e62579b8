package dev.pgfrag.inspector.pass;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import dev.pgfrag.storage.page.RefusedPageException;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/// Collects what is wrong with an index, from any thread.
///
/// Pages that were written at different moments can disagree without being damaged. Where that is possible, as on a
/// running or crashed server, such a finding is only a doubt, until its method's reader settles it.
public final class Findings {
    /// One lost segment breaks thousands of links. The lowest blocks are kept, so two runs list the same.
    private static final int MOST_LISTED = 100;

    /// More are kept than listed, since the one that proves to be damage may be any of them.
    private static final int MOST_DOUBTS = 100_000;

    private static final Comparator<Damage> BY_BLOCK =
            Comparator.comparingInt(Damage::block).thenComparing(Damage::problem);

    private final boolean settled;
    private final NavigableSet<Damage> damage = new TreeSet<>(BY_BLOCK);
    private final NavigableSet<Doubt> doubts = new TreeSet<>(Comparator.comparing(Doubt::finding, BY_BLOCK));
    private long dropped;

    public Findings(boolean settled) {
        this.settled = settled;
    }

    /// Follows the name of a link.
    public static String leadsPastTheEnd(int block) {
        return " leads to block " + Integer.toUnsignedString(block) + ", past the end of the index";
    }

    /// Something that no order of writes explains.
    public synchronized void impossible(int block, String problem) {
        add(damage, new Damage(block, problem), MOST_LISTED);
    }

    public void impossible(CorruptPageException corruption) {
        impossible(corruption.block(), corruption.problem());
    }

    /// Something that a write not yet made, or made halfway, would explain.
    public void inconsistent(int block, String problem) {
        inconsistent(Doubt.Grounds.TREE, block, problem);
    }

    /// The same, for what a single page holds.
    public void inconsistent(CorruptPageException corruption) {
        inconsistent(Doubt.Grounds.CONTENTS, corruption);
    }

    /// For a page that was read whole from a cluster that keeps checksums.
    public void verifyChecksum(Page page) {
        try {
            PageChecksum.verify(page);
        } catch (CorruptPageException e) {
            inconsistent(Doubt.Grounds.CHECKSUM, e);
        }
    }

    /// For a page whose header fits none of its method's, and that is not all zero.
    public void badHeader(Page page) {
        if (page.isNew()) {
            inconsistent(
                    Doubt.Grounds.CONTENTS,
                    page.block(),
                    "the header is that of a new page, but the page is not all zero");
        } else {
            impossible(
                    page.block(),
                    "impossible header: lower " + page.lower() + ", upper " + page.upper() + ", special "
                            + page.special() + ", page size " + page.statedSize() + ", layout version "
                            + page.layoutVersion() + ", flags 0x" + Integer.toHexString(page.headerFlags()));
        }
    }

    public void inconsistent(Doubt.Grounds grounds, CorruptPageException corruption) {
        if (corruption instanceof RefusedPageException) {
            impossible(corruption);
        } else {
            inconsistent(grounds, corruption.block(), corruption.problem());
        }
    }

    public void inconsistent(Doubt.Grounds grounds, int block, String problem) {
        add(new Doubt(new Damage(block, problem), grounds, block));
    }

    /// Two pages that cannot both be right.
    public void disagree(int block, int other, String problem) {
        add(new Doubt(new Damage(block, problem), Doubt.Grounds.LINK, other));
    }

    public synchronized boolean isEmpty() {
        return damage.isEmpty() && doubts.isEmpty();
    }

    public synchronized List<Damage> damage() {
        return List.copyOf(damage);
    }

    public synchronized List<Damage> doubts() {
        return doubts.stream().limit(MOST_LISTED).map(Doubt::finding).toList();
    }

    /// How many findings the two lists leave out.
    public synchronized long unlisted() {
        return dropped + Math.max(0, doubts.size() - MOST_LISTED);
    }

    /// The doubts that have any of these grounds.
    public synchronized List<Doubt> open(Doubt.Grounds... grounds) {
        List<Doubt.Grounds> wanted = List.of(grounds);
        return doubts.stream().filter(doubt -> wanted.contains(doubt.grounds())).toList();
    }

    public synchronized void confirm(Doubt doubt) {
        dismiss(doubt);
        impossible(doubt.block(), doubt.finding().problem());
    }

    public synchronized void dismiss(Doubt doubt) {
        doubts.remove(doubt);
    }

    private synchronized void add(Doubt doubt) {
        if (settled) {
            add(damage, doubt.finding(), MOST_LISTED);
        } else {
            add(doubts, doubt, MOST_DOUBTS);
        }
    }

    private <T> void add(NavigableSet<T> list, T finding, int most) {
        if (list.add(finding) && list.size() > most) {
            list.removeLast();
            dropped++;
        }
    }
}
