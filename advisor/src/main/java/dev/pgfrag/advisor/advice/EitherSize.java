package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.Caveat;
import java.util.ArrayList;
import java.util.List;

/// The advice for an index whose rebuilt size depends on a minor version that its files do not record.
final class EitherSize {
    private EitherSize() {}

    /// A rebuild is advised only if it pays at the larger size too, and only that much counts as its gain.
    static Advice amend(Advice advice, Rebuild rebuild, Criteria criteria) {
        for (Caveat caveat : rebuild.forecast().caveats()) {
            if (caveat instanceof Caveat.MayLoseDeduplication sizes) {
                return amend(advice, rebuild, criteria, sizes);
            }
        }
        return advice;
    }

    private static Advice amend(Advice advice, Rebuild rebuild, Criteria criteria, Caveat.MayLoseDeduplication sizes) {
        long sureGain = rebuild.currentBytes() - sizes.bytesWithout();
        long lasting = Math.clamp(
                advice.lastingBytes() - (sizes.bytesWithout() - sizes.bytesWith()), 0, advice.lastingBytes());
        List<Reason> reasons = new ArrayList<>(List.of(new Reason.TwoSizes(sizes)));
        if (advice.verdict() != Verdict.KEEP && !criteria.areMet(sureGain, rebuild.currentBytes())) {
            return new Advice(Verdict.KEEP, advice.pattern(), reasons, List.of(), lasting);
        }
        reasons.addAll(0, advice.reasons());
        return new Advice(
                advice.verdict(),
                advice.pattern(),
                reasons,
                advice.sql(),
                lasting,
                advice.afterVacuum(),
                advice.remedies());
    }
}
