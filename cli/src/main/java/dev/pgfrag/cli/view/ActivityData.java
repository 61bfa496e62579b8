package dev.pgfrag.cli.view;

import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.storage.index.Activity;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/// A running server's counters as data.
final class ActivityData {
    private ActivityData() {}

    /// Adds nothing without a server.
    static void describe(@Nullable Activity activity, Fields fields) {
        if (activity == null) {
            return;
        }
        Activity.Usage usage = activity.usage();
        Activity.Rows rows = activity.rows();
        fields.put(
                "activity",
                new Fields()
                        .put("standby", activity.standby())
                        .put("scans", usage == null ? null : usage.scans())
                        .put("entries_per_scan", usage == null ? null : usage.entriesPerScan())
                        .put("blocks_read", usage == null ? null : usage.blocksRead())
                        .put("counters_reset", usage == null ? null : moment(usage.since()))
                        .put("live_rows", rows == null ? null : rows.live())
                        .put("dead_rows", rows == null ? null : rows.dead())
                        .put("last_vacuum", rows == null ? null : moment(rows.lastVacuum())));
    }

    private static @Nullable String moment(@Nullable Instant instant) {
        return instant == null ? null : instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
