package dev.pgfrag.inspector.doubt;

import dev.pgfrag.inspector.page.PageFormat;
import dev.pgfrag.inspector.pass.Doubt;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.FilePages;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Tells damage from a page that is half written.
record TornPages<P extends Page>(FilePages files, PageFormat<P> format, Findings findings) {
    private static final Duration LONGEST_WRITE = Duration.ofSeconds(1);

    void settle() throws IOException {
        if (!files.torn()) {
            reread();
        } else if (files.backup() != null) {
            dateChecksums(files.backup());
        }
    }

    /// A wrong checksum in a backup is damage unless replay would overwrite the page.
    private void dateChecksums(DataDirectory backup) throws IOException {
        List<Doubt> doubts = findings.open(Doubt.Grounds.CHECKSUM);
        if (doubts.isEmpty()) {
            return;
        }
        try (Relation relation = files.openSkimmed()) {
            Page page = new Page();
            for (Doubt doubt : doubts) {
                if (!backup.mayBeTorn(relation.peek(doubt.block(), page))) {
                    findings.confirm(doubt);
                }
            }
        }
    }

    /// Where no crash or backup has torn pages, a write ends within moments. So a page that is wrong in itself, and
    /// stays the same for that long, is damaged. A checksum that has come right is no doubt any more.
    private void reread() throws IOException {
        Map<Doubt, Integer> before = failing(findings.open(Doubt.Grounds.CHECKSUM, Doubt.Grounds.CONTENTS));
        if (before.isEmpty()) {
            return;
        }
        Throttle.sleep(LONGEST_WRITE);
        failing(before.keySet()).forEach((doubt, contents) -> {
            if (!contents.equals(before.get(doubt))) {
                return;
            }
            if (doubt.grounds() == Doubt.Grounds.CHECKSUM) {
                findings.dismiss(doubt);
                findings.impossible(doubt.block(), "the page fails its checksum, and still does when read again");
            } else {
                findings.confirm(doubt);
            }
        });
    }

    /// The doubts whose pages are still wrong, each with a hash of its page.
    private Map<Doubt, Integer> failing(Collection<Doubt> doubts) throws IOException {
        Map<Doubt, Integer> failing = new HashMap<>();
        if (doubts.isEmpty()) {
            return failing;
        }
        // Opened anew, since an open relation may be a copy.
        try (Relation relation = files.open()) {
            P page = format.newView();
            for (Doubt doubt : doubts) {
                if (!relation.contains(doubt.block())) {
                    continue;
                }
                Findings again = new Findings(true);
                format.verify(relation.read(doubt.block(), page), files.checksums(), again);
                if (!again.isEmpty()) {
                    failing.put(doubt, PageChecksum.of(page));
                } else if (doubt.grounds() == Doubt.Grounds.CHECKSUM) {
                    findings.dismiss(doubt);
                }
            }
        }
        return failing;
    }
}
