package dev.pgfrag.inspector.tree;

import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/// Tells damage from a write in flight, where no crash or backup has torn pages: such a write ends within moments.
public final class TornPages {
    private static final Duration LONGEST_WRITE = Duration.ofSeconds(1);

    private TornPages() {}

    /// Turns the doubt about a page into damage if it keeps failing its checksum with the same contents.
    public static void reread(Evidence.Pages evidence, Findings findings) throws IOException {
        Map<Integer, Integer> before = failing(evidence, findings);
        if (before.isEmpty()) {
            return;
        }
        try {
            Thread.sleep(LONGEST_WRITE);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            Workers.checkInterrupt();
        }
        failing(evidence, findings).forEach((block, computed) -> {
            if (computed.equals(before.get(block))) {
                findings.impossible(block, "the page fails its checksum, and still does when read again");
            }
        });
    }

    /// The checksums that the doubtful pages should have and do not, by block.
    private static Map<Integer, Integer> failing(Evidence.Pages evidence, Findings findings) throws IOException {
        Map<Integer, Integer> failing = new TreeMap<>();
        if (findings.doubts().isEmpty()) {
            return failing;
        }
        // Opened anew, since an open relation may be a copy.
        try (Relation relation = evidence.open()) {
            Page page = new Page();
            for (Damage doubt : findings.doubts()) {
                if (relation.contains(doubt.block())
                        && !relation.read(doubt.block(), page).isNew()) {
                    int computed = PageChecksum.of(page);
                    if (computed != page.checksum()) {
                        failing.put(doubt.block(), computed);
                    }
                }
            }
        }
        return failing;
    }
}
