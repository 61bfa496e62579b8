package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.storage.source.Index;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A verdict with all that goes with it.
///
/// @param afterVacuum the verdict that stands behind `VACUUM_FIRST`, and otherwise the same as `verdict`
/// @param reasons the decisive one first
/// @param step null where there is nothing to do, or an invalid index is not shown to be a leftover
/// @param asked the options that a rebuild is to have
/// @param lastingBytes what following the advice saves on average while writes go on
public record Advice(
        Verdict verdict,
        Verdict afterVacuum,
        WritePattern pattern,
        List<Reason> reasons,
        @Nullable Step step,
        WhatIf asked,
        long lastingBytes,
        List<Remedy> remedies) {
    /// One statement each; empty where there is nothing to do, or no way to do it.
    public List<String> sql() {
        return step == null ? List.of() : step.sql();
    }

    /// Whether the verdict calls for it or not.
    public Step rebuild(Index index) {
        return Steps.rebuild(index, asked);
    }

    /// The step for whoever has to act on the index, even against the verdict `KEEP`.
    public @Nullable Step fix(Index index) {
        return verdict == Verdict.KEEP ? rebuild(index) : step;
    }

    /// With these reasons after those that it has.
    public Advice withReasons(List<? extends Reason> more) {
        List<Reason> all = Stream.concat(reasons.stream(), more.stream()).toList();
        return new Advice(verdict, afterVacuum, pattern, all, step, asked, lastingBytes, remedies);
    }

    /// With these remedies after those that it has.
    public Advice withRemedies(List<Remedy> more) {
        return with(Stream.concat(remedies.stream(), more.stream()));
    }

    public Advice withoutRemedies(Predicate<Remedy> withdrawn) {
        return with(remedies.stream().filter(withdrawn.negate()));
    }

    private Advice with(Stream<Remedy> others) {
        return new Advice(verdict, afterVacuum, pattern, reasons, step, asked, lastingBytes, others.toList());
    }
}
