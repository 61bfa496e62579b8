package dev.pgfrag.advisor.advice;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// A verdict with all that goes with it.
///
/// @param reasons the decisive one first
/// @param sql one statement each; empty where there is nothing to do, or no name to do it with
/// @param lastingBytes what following the advice saves on average while writes go on
/// @param afterVacuum the verdict that stands behind `VACUUM_FIRST`, and otherwise the same as `verdict`
public record Advice(
        Verdict verdict,
        WritePattern pattern,
        List<Reason> reasons,
        List<String> sql,
        long lastingBytes,
        Verdict afterVacuum,
        List<Remedy> remedies) {
    public Advice(
            Verdict verdict,
            WritePattern pattern,
            List<Reason> reasons,
            List<String> sql,
            long lastingBytes,
            Verdict afterVacuum) {
        this(verdict, pattern, reasons, sql, lastingBytes, afterVacuum, List.of());
    }

    public Advice(Verdict verdict, WritePattern pattern, List<Reason> reasons, List<String> sql, long lastingBytes) {
        this(verdict, pattern, reasons, sql, lastingBytes, verdict);
    }

    Advice withReasons(List<Reason> others) {
        return new Advice(verdict, pattern, List.copyOf(others), sql, lastingBytes, afterVacuum, remedies);
    }

    public Advice withoutRemedies(Predicate<Remedy> withdrawn) {
        return new Advice(
                verdict,
                pattern,
                reasons,
                sql,
                lastingBytes,
                afterVacuum,
                remedies.stream().filter(withdrawn.negate()).toList());
    }

    /// With these remedies after those that it has.
    public Advice withRemedies(List<Remedy> more) {
        return new Advice(
                verdict,
                pattern,
                reasons,
                sql,
                lastingBytes,
                afterVacuum,
                Stream.concat(remedies.stream(), more.stream()).toList());
    }
}
