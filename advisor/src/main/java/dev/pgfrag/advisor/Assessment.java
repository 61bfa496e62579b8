package dev.pgfrag.advisor;

import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Blockers;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.duration.Seconds;
import dev.pgfrag.advisor.history.FileIdentity;
import dev.pgfrag.advisor.history.IndexRecord;
import dev.pgfrag.advisor.history.Measurements;
import dev.pgfrag.advisor.history.Trend;
import dev.pgfrag.advisor.regrowth.Regrowth;
import dev.pgfrag.advisor.regrowth.Span;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.inspector.outline.Outlines;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.stats.Activity;
import java.lang.ref.SoftReference;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// All that pgfrag concludes about one index.
///
/// @param rebuild null for a damaged or invalid index, and where statistics are missing
/// @param regrowth null where it is unknown, or was not simulated because the verdict does not depend on it
/// @param isBeyondReach whether it has no forecast because of its access method or an open load, so that no check
///     should wait for one
/// @param outlines for scans, which begin when all indexes have been read. A run that is short of memory loses these
///     rather than its advice.
/// @param scans evidence only, which the advice never depends on; null unless the index was scanned
/// @param trend null without a history
/// @param duration of the rebuild, which the advice never depends on; null unless the command asked for it
public record Assessment(
        @Nullable Rebuild rebuild,
        @Nullable Regrowth regrowth,
        Advice advice,
        boolean isBeyondReach,
        @Nullable SoftReference<Outlines> outlines,
        @Nullable Scans scans,
        @Nullable Trend trend,
        @Nullable Seconds duration) {

    public static final Comparator<Examined<Assessment>> MOST_URGENT_FIRST =
            mostUrgentFirst(Examined::result, SizeTotal::of);

    /// Damage first, then whatever else calls for action, then what was not judged. Each goes by its lasting gain and
    /// then by its size.
    public static <T> Comparator<T> mostUrgentFirst(Function<T, Assessment> assessment, Function<T, SizeTotal> sizes) {
        return Comparator.comparing((T one) -> assessment.apply(one).advice.verdict() == Verdict.DAMAGED)
                .thenComparing(one -> assessment.apply(one).advice.verdict() != Verdict.KEEP)
                .thenComparing(one -> assessment.apply(one).isUnjudged())
                .thenComparing(
                        sizes, Comparator.comparingLong(SizeTotal::lastingBytes).thenComparingLong(SizeTotal::size))
                .reversed();
    }

    /// What would stall or defeat the work that the advice on these indexes calls for.
    public static List<Reason.Blocker> blockers(List<Examined<Assessment>> indexes) {
        return Blockers.of(indexes.stream()
                .filter(one -> one.result().advice.verdict() != Verdict.KEEP)
                .map(Examined::index));
    }

    public static Assessment withoutForecast(Advice advice) {
        return new Assessment(null, null, advice, false, null, null, null, null);
    }

    public static Assessment beyondReach(Advice advice) {
        return new Assessment(null, null, advice, true, null, null, null, null);
    }

    Assessment with(Scans timed) {
        return new Assessment(rebuild, regrowth, advice, isBeyondReach, null, timed, trend, duration);
    }

    Assessment with(Advice other) {
        return new Assessment(rebuild, regrowth, other, isBeyondReach, outlines, scans, trend, duration);
    }

    public Assessment with(Trend seen) {
        return new Assessment(rebuild, regrowth, advice, isBeyondReach, outlines, scans, seen, duration);
    }

    public Assessment taking(Rebuild costed, Seconds modelled) {
        return new Assessment(costed, regrowth, advice, isBeyondReach, outlines, scans, trend, modelled);
    }

    public static Measurements measure(Examined<Assessment> examined) {
        return Measurements.of(examined.inspection(), examined.result().rebuild, examined.result().advice);
    }

    /// What a history keeps of it.
    public static IndexRecord record(Examined<Assessment> examined) {
        Rebuild rebuild = examined.result().rebuild;
        Span span = rebuild == null ? null : rebuild.span();
        Activity activity = examined.index().activity();
        return new IndexRecord(
                measure(examined),
                FileIdentity.of(examined.index()),
                rebuild == null ? null : rebuild.forecast().entries(),
                activity == null ? null : activity.writes(),
                span == null ? null : new IndexRecord.Promise(span.entries(), span.rows(), span.days()));
    }

    /// Whether that is why it is to be rebuilt.
    public static boolean hasChangedCollation(Examined<Assessment> examined) {
        return !examined.index().changedCollations().isEmpty() && !examined.isDamaged();
    }

    /// Most tables with a text column have a TOAST index, which holds only its metapage.
    public static boolean isEmptyToast(Examined<Assessment> examined) {
        return examined.index().is(Trait.TOAST)
                && examined.inspection().pages() <= 1
                && examined.result().advice().verdict() == Verdict.KEEP;
    }

    /// Whether the index is kept only for want of a forecast.
    public boolean isUnjudged() {
        return advice.verdict() == Verdict.KEEP && rebuild == null;
    }
}
