package dev.pgfrag.advisor.gin;

import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.Inspection.PagesOfKind;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.source.BuildSettings;
import dev.pgfrag.storage.source.BuildSite;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.MethodStats;
import java.io.IOException;
import java.util.List;

/// The list in which new entries wait to be moved into the tree. Every lookup reads all of it, and the insert that
/// takes it past its limit cleans it.
///
/// @param limitBytes the length at which it is cleaned; 0 if `fastupdate` is off
record PendingList(Index index, Inspection now, long limitBytes) {
    /// From here on, the list takes a lookup some fifty times as long as the tree does.
    private static final long LONG_BYTES = 1 << 20;

    /// Short enough not to be felt, and long enough to save inserts most of their work.
    private static final int LOWER_LIMIT_KILOBYTES = 256;

    private static final int LEAST_LIMIT_KILOBYTES = 64;

    static PendingList of(Reading reading) throws IOException {
        Index index = reading.index();
        Options options = index.options();
        long limit = 0;
        if (Options.isOn(options.others().getOrDefault("fastupdate", "on"))) {
            Integer own = options.integer("gin_pending_list_limit", LEAST_LIMIT_KILOBYTES, Integer.MAX_VALUE);
            BuildSite site = index.source().buildSite().orElse(null);
            limit = own != null
                    ? own * 1024L
                    : (site == null ? BuildSettings.DEFAULT : site.settings()).pendingListLimit();
        }
        return new PendingList(index, reading.inspection(), limit);
    }

    /// The pages that a rebuilt index soon takes for its list again. Cleaning leaves them deleted, for the next list.
    /// Where they were not seen, that is as many as the limit allows.
    long pagesThatReturn() {
        long most = limitBytes / now.blockSize();
        long seen = now.kinds().stream()
                .filter(pages -> pages.kind() == PageType.PENDING || pages.kind() == PageType.DELETED)
                .mapToLong(PagesOfKind::pages)
                .sum();
        return now.kinds().isEmpty() ? most : Math.min(most, seen);
    }

    List<Remedy> cures() {
        MethodStats stats = now.methodStats();
        long pages = stats == null ? 0 : stats.count("pending_pages");
        long bytes = pages * now.blockSize();
        if (bytes < LONG_BYTES) {
            return List.of();
        }
        Remedy once = new Remedy.CleanPendingList(pages, bytes, Steps.cleanPendingList(index));
        Step lower = Steps.limitPendingList(index, LOWER_LIMIT_KILOBYTES);
        return limitBytes < LONG_BYTES
                ? List.of(once)
                : List.of(once, new Remedy.PendingListLimit(limitBytes, LOWER_LIMIT_KILOBYTES * 1024L, lower));
    }
}
