package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.Caveat;
import java.util.List;

/// The advice for an index whose rebuilt size depends on a minor version that its files do not record.
final class EitherSize {
    private EitherSize() {}

    /// A rebuild is advised only if it pays at the larger size too, and only that much counts as its gain.
    static Ruling amend(Ruling ruling, Rebuild rebuild, Criteria criteria) {
        for (Caveat caveat : rebuild.forecast().caveats()) {
            if (caveat instanceof Caveat.MayLoseDeduplication sizes) {
                Reason twoSizes = new Reason.TwoSizes(sizes);
                long lasting = Math.clamp(
                        ruling.lastingBytes() - (sizes.bytesWithout() - sizes.bytesWith()), 0, ruling.lastingBytes());
                boolean pays = criteria.areMet(rebuild.currentBytes() - sizes.bytesWithout(), rebuild.currentBytes());
                return pays || ruling.verdict() == Verdict.KEEP
                        ? new Ruling(ruling.verdict(), lasting, ruling.reasons()).plus(List.of(twoSizes))
                        : new Ruling(Verdict.KEEP, lasting, twoSizes);
            }
        }
        return ruling;
    }
}
