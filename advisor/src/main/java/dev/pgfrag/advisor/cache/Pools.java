package dev.pgfrag.advisor.cache;

import dev.pgfrag.advisor.cache.Replay.AccessesByLevel;
import dev.pgfrag.inspector.outline.Outline;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One tree's traces in pools of any size, which is counted in buffers.
final class Pools {
    /// A search for a size ends when it is known to one part in this many.
    private static final int PRECISION = 200;

    private final Outline tree;
    private final Trace warmup;
    private final Trace counted;
    private final int blockSize;
    private final Map<Long, AccessesByLevel> warmAccesses = new HashMap<>();

    Pools(Outline tree, Trace warmup, Trace counted, int blockSize) {
        this.tree = tree;
        this.warmup = warmup;
        this.counted = counted;
        this.blockSize = blockSize;
    }

    Replay.Outcome outcome(long buffers, boolean warm) throws InterruptedIOException {
        List<Replay.Need> needs = new ArrayList<>();
        for (int percent : Replay.GOALS) {
            needs.add(new Replay.Need(percent, bytesFor(percent)));
        }
        AccessesByLevel accesses = warm ? warm(buffers) : counted.play(new BufferPool(buffers, tree.blockCount()));
        return new Replay.Outcome(accesses, (long) counted.leaves() * blockSize, needs);
    }

    AccessesByLevel warm(long buffers) throws InterruptedIOException {
        long useful = Math.min(buffers, tree.blockCount());
        AccessesByLevel accesses = warmAccesses.get(useful);
        if (accesses == null) {
            BufferPool pool = new BufferPool(useful, tree.blockCount());
            warmup.play(pool);
            accesses = counted.play(pool);
            warmAccesses.put(useful, accesses);
        }
        return accesses;
    }

    /// By bisection. A clock sweep can do slightly worse with more buffers, so what is certain is that the answer
    /// reaches the goal and that a size just below it does not.
    private @Nullable Long bytesFor(int percent) throws InterruptedIOException {
        long tooSmall = 0;
        long enough = tree.blockCount();
        if (!reaches(enough, percent)) {
            return null;
        }
        while (enough - tooSmall > Math.max(1, enough / PRECISION)) {
            long middle = (tooSmall + enough) / 2;
            if (reaches(middle, percent)) {
                enough = middle;
            } else {
                tooSmall = middle;
            }
        }
        return enough * blockSize;
    }

    private boolean reaches(long buffers, int percent) throws InterruptedIOException {
        Accesses leaves = warm(buffers).leaf();
        return leaves.total() > 0 && leaves.hits() * 100 >= leaves.total() * percent;
    }
}
