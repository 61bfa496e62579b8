package dev.pgfrag.cli.command;

import dev.pgfrag.advisor.check.Baseline;
import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.history.IndexName;
import dev.pgfrag.advisor.policy.Policy;
import dev.pgfrag.cli.file.BaselineFile;
import dev.pgfrag.cli.output.AtomicFile;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.cli.syntax.UsageException;
import dev.pgfrag.cli.words.Sentence;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The baseline to compare with, and the one to save.
final class BaselineOptions extends Arguments {
    private final Argument<Path> compared =
            one("--baseline FILE", Path::of, "Compare with this baseline: growth, and rebuilds that did not last.");
    private final Argument<Path> saved =
            one("--save-baseline FILE", Path::of, "Save this run as a baseline, unless an index could not be read.");
    final Argument<?> onlyNew = flag("--only-new", "Ignore the indexes that were as bad in the baseline.");

    private @Nullable Baseline baseline;
    private @Nullable Baseline replaced;
    private boolean comparisonWanted;

    /// Reads the baselines, so that a bad one fails before the indexes are read.
    void prepare(Policy policy) throws IOException {
        Path source = compared.get();
        Path destination = saved.get();
        if (source == null && (onlyNew.isGiven() || (policy.limitsGrowth() && destination == null))) {
            throw new UsageException(
                    (onlyNew.isGiven() ? "--only-new" : "a limit on growth") + " needs --baseline FILE");
        }
        comparisonWanted = source != null || policy.limitsGrowth();
        // A job that reads and saves the same file has to start somewhere.
        boolean rolling = AtomicFile.isSame(source, destination);
        if (source != null && !(rolling && Files.notExists(source))) {
            baseline = BaselineFile.read(source);
        }
        if (destination != null) {
            replaced = baseline == null || !rolling ? BaselineFile.replacedAt(destination) : baseline;
        }
    }

    @Nullable
    Baseline baseline() {
        return baseline;
    }

    /// Saves a baseline if one was asked for. What goes wrong becomes part of the report, so that every format shows
    /// it.
    Report<CheckResult> save(Report<CheckResult> report, LocalDate today) {
        Path destination = saved.get();
        if (destination == null) {
            return report;
        }
        if (report.indexes().isEmpty() || !report.errors().isEmpty()) {
            return report.noting(new Sentence("The baseline was not saved, since the run is not complete."));
        }
        Optional<IndexName> twice = Baseline.namesake(report.indexes());
        if (twice.isPresent()) {
            return unsaved(
                    report,
                    new Sentence(twice.get().name() + " is in two of the targets; keep one baseline for each cluster"));
        }
        try {
            Baseline fresh = Baseline.of(report.indexes(), today, baseline == null ? replaced : baseline);
            AtomicFile.write(destination, writer -> BaselineFile.write(fresh, writer));
        } catch (IOException e) {
            return unsaved(report, Note.of(e));
        }
        return baseline == null && comparisonWanted
                ? report.noting(
                        new Sentence("There was no baseline to compare with; " + destination + " is the first."))
                : report;
    }

    private static Report<CheckResult> unsaved(Report<CheckResult> report, Note cause) {
        return report.failing(new Omission(Label.of("--save-baseline"), cause));
    }
}
