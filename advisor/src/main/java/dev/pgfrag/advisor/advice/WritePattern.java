package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.regrowth.Landing;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.LeafOrder;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One word for how an index is written to. It describes what was learnt, and no size or verdict depends on it.
public enum WritePattern {
    /// Also where the leaves are in order and nothing more was learnt: no writes, or a recent rebuild.
    ASCENDING,
    DESCENDING,
    RANDOM,
    /// Several ascending or descending streams, such as one for each tenant.
    INTERLEAVED,
    /// Whole ranges are deleted, and their pages wait for reuse.
    QUEUE,
    PURGED,
    UNKNOWN;

    /// A split leaves half of what a build would put on a leaf. Only deletes leave much less.
    private static final double PURGED_FULLNESS = 0.39;
    private static final double FEW = 0.05;

    /// @param landing null if it is not known
    public static WritePattern of(Inspection inspection, Forecast forecast, @Nullable Landing landing) {
        IndexStats stats = inspection.stats();
        if (stats != null
                && stats.deletedPages() > FEW * inspection.pages()
                && (landing == null || landing.random() < 0.5)) {
            return QUEUE;
        }
        if (stats != null
                && forecast.leafPages() < PURGED_FULLNESS * stats.leafPages()
                && forecast.deadShare() < 0.5
                && stats.avgLeafDensity() != null
                && stats.avgLeafDensity() < PURGED_FULLNESS * Objects.requireNonNullElse(forecast.density(), 90.0)) {
            return PURGED;
        }
        if (landing == null) {
            return inspection.scatterPercent() != null && inspection.scatterPercent() < 100 * FEW ? ASCENDING : UNKNOWN;
        }
        double interleaved = landing.interleaved() + landing.grouped();
        double most =
                Math.max(Math.max(landing.ascending(), landing.descending()), Math.max(interleaved, landing.random()));
        if (most < landing.versions() / 4) {
            return UNKNOWN;
        }
        if (most == landing.random()) {
            return RANDOM;
        }
        if (most == landing.ascending()) {
            return skipsForward(inspection.order()) ? INTERLEAVED : ASCENDING;
        }
        return most == interleaved ? INTERLEAVED : DESCENDING;
    }

    /// The leaves of one stream are neighbours. If they are not, the stretches that were read missed the other streams.
    private static boolean skipsForward(@Nullable LeafOrder order) {
        return order != null && order.forwardLinks() > (1 - FEW) * order.links();
    }
}
