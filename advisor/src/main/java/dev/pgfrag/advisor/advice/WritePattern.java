package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.LeafOrder;
import dev.pgfrag.inspector.Shape;
import dev.pgfrag.storage.index.IndexStats;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// How an index is written to, as far as one look at its pages can tell. docs/advice.md has the evidence for the rules.
public enum WritePattern {
    /// In order or nearly so: ascending keys, no writes, or a recent rebuild.
    ASCENDING,
    DESCENDING,
    RANDOM,
    /// Several ascending or descending streams, such as one for each tenant.
    INTERLEAVED,
    /// Whole ranges are deleted, and their pages wait for reuse.
    QUEUE,
    PURGED,
    UNKNOWN;

    /// Random inserts keep an index between 65 and 75% full, whatever it started from.
    private static final double RANDOM_DENSITY = 70;

    private static final double LEAST_RANDOM_DENSITY = 62;

    /// A queue soon carries this share of deleted pages again, with a VACUUM for every 5% of its rows replaced.
    private static final double QUEUE_SLACK = 0.1;

    private static final int FEWEST_LEAVES = 8;

    /// The first rule that fits decides.
    public static WritePattern of(Inspection inspection, Forecast forecast) {
        IndexStats stats = inspection.stats();
        if (stats == null || stats.avgLeafDensity() == null) {
            return UNKNOWN;
        }
        // Against a fresh build's, so that a low fillfactor is not taken for a purge.
        double fullness = stats.avgLeafDensity() / Objects.requireNonNullElse(forecast.density(), 90.0);
        double deleted = deletedShare(inspection);
        boolean fewLeaves = stats.leafPages() < FEWEST_LEAVES;
        if (fullness < 0.39 && (!fewLeaves || deleted > 0.5)) {
            return PURGED;
        }
        // Where the live leaves are half empty too, the deleted pages are not the whole story.
        if (deleted > 0.05 && (isBacklog(inspection) || fullness > 0.7)) {
            return QUEUE;
        }
        LeafOrder order = inspection.order();
        Shape shape = inspection.shape();
        if (fewLeaves) {
            return UNKNOWN;
        }
        return order == null || shape == null ? byFigures(stats) : byLinks(order, shape);
    }

    /// Whether a queue has more deleted pages than its VACUUM interval explains.
    public static boolean isBacklog(Inspection inspection) {
        return deletedShare(inspection) >= 1.0 / 3;
    }

    static double deletedShare(Inspection inspection) {
        IndexStats stats = inspection.stats();
        return stats == null ? 0 : (double) stats.deletedPages() / inspection.pages();
    }

    /// The size that a rebuilt index drifts back to, for the same number of rows.
    @Nullable
    Long settledPages(Inspection inspection, Forecast forecast) {
        long fresh = forecast.pages();
        LeafOrder order = inspection.order();
        return switch (this) {
            // The rebuilt pages are never written again, so what was saved stays saved.
            case ASCENDING, DESCENDING -> fresh;
            // Each stream splits its last page once more, and has a link against its direction to show for it.
            case INTERLEAVED -> {
                long streams = order == null ? 0 : Math.min(order.forwardLinks(), order.backwardLinks());
                yield Math.max(fresh, Math.min(inspection.pages(), fresh + streams));
            }
            case RANDOM -> afterRandomInserts(forecast);
            case PURGED -> order != null && splitsEverywhere(order) ? afterRandomInserts(forecast) : fresh;
            case QUEUE -> {
                double slack = isBacklog(inspection) ? QUEUE_SLACK : 1 / (1 - deletedShare(inspection)) - 1;
                yield Math.round(fresh * (1 + slack));
            }
            case UNKNOWN -> null;
        };
    }

    private static WritePattern byLinks(LeafOrder order, Shape shape) {
        double links = Math.max(1, order.links());
        double jumps = order.links() - order.sequentialLinks();
        if (jumps < 0.05 * links) {
            return ASCENDING;
        }
        if (order.reverseLinks() > 0.05 * links && order.reverseLinks() > 0.7 * jumps) {
            return DESCENDING;
        }
        if (Math.min(order.forwardLinks(), order.backwardLinks()) < 0.3 * jumps) {
            return INTERLEAVED;
        }
        // Keys that arrive a little late split the newest few leaves once more, and never touch an old one.
        if (order.nearLinks() > 0.8 * order.backwardLinks()) {
            return order.rising() ? ASCENDING : DESCENDING;
        }
        // A split leaves two half-full pages. Emptier ones mean deletes or updates, whose future nobody can see.
        return splitsEverywhere(order) && shape.shareFilledBelow(45) < 0.1 ? RANDOM : UNKNOWN;
    }

    /// pgstatindex sees only the backward links, so to it ascending keys and interleaved streams look alike.
    private static WritePattern byFigures(IndexStats stats) {
        double backward = Objects.requireNonNullElse(stats.leafFragmentation(), 0.0);
        double density = Objects.requireNonNullElse(stats.avgLeafDensity(), 0.0);
        if (backward > 90) {
            return DESCENDING;
        }
        return backward > 40 && backward < 60 && density >= LEAST_RANDOM_DENSITY ? RANDOM : UNKNOWN;
    }

    /// A split in the middle of the key range jumps to the end of the file and back, so half the jumps go backward,
    /// and far.
    private static boolean splitsEverywhere(LeafOrder order) {
        long jumps = order.links() - order.sequentialLinks();
        return jumps >= 0.2 * order.links()
                && order.backwardLinks() > 0.4 * jumps
                && order.backwardLinks() < 0.6 * jumps
                && order.nearLinks() < 0.5 * order.backwardLinks();
    }

    private static long afterRandomInserts(Forecast forecast) {
        double density = Objects.requireNonNullElse(forecast.density(), RANDOM_DENSITY);
        return Math.round(forecast.pages() * Math.max(1, density / RANDOM_DENSITY));
    }
}
