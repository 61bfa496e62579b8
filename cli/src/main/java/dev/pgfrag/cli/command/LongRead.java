package dev.pgfrag.cli.command;

import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Inventory;
import dev.pgfrag.storage.page.AccessMethod;

/// Tells of `--sample` before a full read that may take over a minute.
final class LongRead {
    // Bytes a second from a cloud volume, and as hexadecimal text from a server.
    private static final long FILE_RATE = 200L << 20;
    private static final long SERVER_RATE = 50L << 20;

    private LongRead() {}

    /// @param maxRate the user's limit in bytes a second, or 0
    static void announce(Inventory inventory, Sampling sampling, long maxRate, Context context) {
        if (sampling.when() == Sampling.When.LARGE) {
            return;
        }
        long bytes = 0;
        double seconds = 0;
        boolean anyLarge = false;
        for (Index index : inventory.indexes()) {
            if (index.method() == AccessMethod.BTREE && index.evidence() instanceof Evidence.Pages pages) {
                long size = index.listedSize();
                long rate = pages instanceof Evidence.FilePages ? FILE_RATE : SERVER_RATE;
                bytes += size;
                seconds += (double) size / (maxRate == 0 ? rate : Math.min(rate, maxRate));
                anyLarge |= sampling.isWorthIt(size / pages.blockSize());
            }
        }
        if (seconds > 60 && anyLarge) {
            context.complain(
                    "reading all " + Units.size(bytes) + " may take " + Units.count((long) Math.ceil(seconds / 60))
                            + " minutes; --sample reads a small part of each large index");
        }
    }
}
