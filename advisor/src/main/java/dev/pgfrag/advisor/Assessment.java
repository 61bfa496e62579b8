package dev.pgfrag.advisor;

import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.inspector.Damage;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Result;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// All that pgfrag concludes about one index.
///
/// @param rebuild null for a damaged or invalid index, and where statistics are missing
/// @param scans evidence only, which the advice never depends on; null unless the index was scanned
public record Assessment(
        Inspection inspection,
        @Nullable Rebuild rebuild,
        Advice advice,
        @Nullable Scans scans) implements Result {
    /// Damage first, then the largest lasting gain, then whatever else calls for action, then the largest index.
    public static final Comparator<Assessment> MOST_URGENT_FIRST = Comparator.comparing(
                    (Assessment one) -> one.advice.verdict() == Verdict.DAMAGED)
            .thenComparingLong(one -> one.advice.lastingBytes())
            .thenComparing(one -> one.advice.verdict() != Verdict.KEEP)
            .thenComparingLong(one -> one.inspection.size())
            .reversed();

    public Assessment(Inspection inspection, @Nullable Rebuild rebuild, Advice advice) {
        this(inspection, rebuild, advice, null);
    }

    public Assessment with(Scans timed) {
        return new Assessment(inspection, rebuild, advice, timed);
    }

    @Override
    public List<Damage> damage() {
        return inspection.damage();
    }

    @Override
    public List<Damage> doubts() {
        return inspection.doubts();
    }

    @Override
    public List<String> assumptions() {
        List<String> all = new ArrayList<>(inspection.assumptions());
        if (rebuild != null) {
            all.addAll(rebuild.forecast().caveats());
        }
        if (scans != null) {
            all.addAll(scans.notes());
        }
        return all;
    }

    /// Whether the index is kept only for want of a forecast.
    public boolean isUnjudged() {
        return advice.verdict() == Verdict.KEEP && rebuild == null;
    }
}
