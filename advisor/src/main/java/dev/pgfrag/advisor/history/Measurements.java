package dev.pgfrag.advisor.history;

import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.policy.Condition;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.storage.stats.IndexStats;
import org.jspecify.annotations.Nullable;

/// All that limits are held against, and so the figures that later runs need. Null where it was not measured.
///
/// @param verdict the one behind `VACUUM_FIRST`, so that dead rows hide no finding

public record Measurements(
        long size,
        Verdict verdict,
        @Nullable Long reclaimableBytes,
        @Nullable Long lastingBytes,
        @Nullable Double density,
        @Nullable Double fragmentation,
        @Nullable Double scatter) {

    public static Measurements of(Inspection inspection, @Nullable Rebuild rebuild, Advice advice) {
        Verdict verdict = advice.afterVacuum();
        if (verdict == Verdict.DROP) {
            // No query uses an invalid index, so all of it is waste, and its order does not matter.
            return new Measurements(inspection.size(), verdict, inspection.size(), inspection.size(), null, null, null);
        }

        return new Measurements(
                inspection.size(),
                verdict,
                rebuild == null ? null : rebuild.reclaimableBytes(),
                // A gain that is worth having and may or may not last must not pass for health.
                rebuild == null
                                || (rebuild.settledPages() == null
                                        && (verdict == Verdict.REBUILD || rebuild.hasNotableGain()))
                        ? null
                        : advice.lastingBytes(),
                inspection.density(),
                inspection.fragmentation(),
                inspection.scatterPercent());
    }

    /// @param before the figures of the baseline, for growth
    public @Nullable Double value(Condition condition, @Nullable Measurements before) {
        Long growth = before == null ? null : size - before.size;
        return switch (condition) {
            case RECLAIMABLE -> shareOfSize(reclaimableBytes);
            case RECLAIMABLE_SIZE -> bytes(reclaimableBytes);
            case LASTING -> shareOfSize(lastingBytes);
            case LASTING_SIZE -> bytes(lastingBytes);
            case DENSITY_BELOW -> density;
            case FRAGMENTATION -> fragmentation;
            case SCATTER -> scatter;
            case GROWTH -> before == null ? null : share(growth, before.size);
            case GROWTH_SIZE -> bytes(growth);
            case REDUNDANT -> null;
        };
    }

    /// A build that failed early leaves an empty file, which is no less a waste.
    private @Nullable Double shareOfSize(@Nullable Long bytes) {
        return verdict == Verdict.DROP ? Double.valueOf(100) : share(bytes, size);
    }

    private static @Nullable Double share(@Nullable Long part, long whole) {
        if (part == null) {
            return null;
        }
        return whole == 0 ? 0 : IndexStats.round(100.0 * part / whole);
    }

    private static @Nullable Double bytes(@Nullable Long bytes) {
        return bytes == null ? null : bytes.doubleValue();
    }
}
