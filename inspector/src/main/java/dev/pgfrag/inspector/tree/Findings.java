package dev.pgfrag.inspector.tree;

import dev.pgfrag.storage.page.CorruptPageException;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/// Collects what is wrong with an index, from any thread.
///
/// Pages that were written at different moments can disagree without being damaged. Where that is possible, as on a
/// running or crashed server, such a finding is only a doubt.
public final class Findings {
    /// One lost segment breaks thousands of links. The lowest blocks are kept, so two runs list the same.
    private static final int MOST_LISTED = 100;

    private static final Comparator<Damage> BY_BLOCK =
            Comparator.comparingInt(Damage::block).thenComparing(Damage::problem);

    private final boolean settled;
    private final NavigableSet<Damage> damage = new TreeSet<>(BY_BLOCK);
    private final NavigableSet<Damage> doubts = new TreeSet<>(BY_BLOCK);
    private long unlisted;

    public Findings(boolean settled) {
        this.settled = settled;
    }

    /// Something that no order of writes explains.
    public synchronized void impossible(int block, String problem) {
        add(damage, new Damage(block, problem));
    }

    /// Something that a write not yet made, or made halfway, would explain.
    public synchronized void inconsistent(int block, String problem) {
        add(settled ? damage : doubts, new Damage(block, problem));
    }

    public void inconsistent(CorruptPageException corruption) {
        inconsistent(corruption.block(), corruption.problem());
    }

    public synchronized boolean isEmpty() {
        return damage.isEmpty() && doubts.isEmpty();
    }

    public synchronized List<Damage> damage() {
        return List.copyOf(damage);
    }

    public synchronized List<Damage> doubts() {
        return List.copyOf(doubts);
    }

    /// How many findings the two lists leave out.
    public synchronized long unlisted() {
        return unlisted;
    }

    private void add(NavigableSet<Damage> list, Damage finding) {
        if (list.add(finding) && list.size() > MOST_LISTED) {
            list.removeLast();
            unlisted++;
        }
    }
}
