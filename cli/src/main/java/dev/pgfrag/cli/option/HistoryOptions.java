package dev.pgfrag.cli.option;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.history.FileIdentity;
import dev.pgfrag.advisor.history.IndexName;
import dev.pgfrag.advisor.history.IndexRecord;
import dev.pgfrag.advisor.history.Trend;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.cli.file.HistoryFile;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.IndexSource;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The history that a run learns from and adds to.
public final class HistoryOptions {
    @Option(
            names = "--history",
            paramLabel = "FILE",
            description = "Learn from the earlier runs in this file, and add this one.")
    @Nullable
    Path file;

    /// Advice on an inventory, given what is known of each index's past.
    public interface Assessor {
        Report<Assessment> assess(Function<Index, Past> pasts) throws IOException;
    }

    /// What a run looks at.
    ///
    /// @param cluster its system identifier; null where the server does not tell
    /// @param time when it was in this state
    private record Subject(@Nullable String cluster, Instant time) {}

    public @Nullable Path file() {
        return file;
    }

    /// Refuses a wrong file before the work. A failure to save comes after it, and so is one of the report's errors.
    public Report<Assessment> around(Inventory inventory, Assessor assessor) throws IOException {
        HistoryFile history = new HistoryFile(requireNonNull(file));
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        Subject subject = subject(inventory, now);
        Map<IndexName, Index> indexes = new HashMap<>();
        inventory.indexes().forEach(index -> indexes.put(IndexName.of(index.label()), index));
        Map<IndexName, Past> pasts = new HashMap<>();
        if (!history.isNew()) {
            history.read(subject.cluster, series -> {
                Index index = indexes.get(series.name());
                if (index != null) {
                    pasts.put(series.name(), series.pastOf(index, subject.time));
                }
            });
        }
        Report<Assessment> report =
                assessor.assess(index -> pasts.getOrDefault(IndexName.of(index.label()), Past.NONE));
        try {
            return add(report, history, subject, now);
        } catch (IOException e) {
            Workers.checkInterrupt();
            return report.failing(new Omission(Label.of("--history"), Note.of(e)));
        }
    }

    private static Report<Assessment> add(Report<Assessment> report, HistoryFile history, Subject subject, Instant now)
            throws IOException {
        Map<IndexName, IndexRecord> run = new HashMap<>();
        for (Examined<Assessment> examined : report.indexes()) {
            if (!examined.isDamaged()
                    && !examined.index().is(Trait.INVALID)
                    && FileIdentity.of(examined.index()) != null) {
                run.put(IndexName.of(examined.index().label()), Assessment.record(examined));
            }
        }
        Map<IndexName, Trend> trends = new HashMap<>();
        if (!run.isEmpty()) {
            history.add(
                    subject.cluster,
                    now,
                    subject.time,
                    run,
                    series -> trends.put(series.name(), Trend.of(series, now)));
        }
        return report.with(report.indexes().stream()
                .map(examined -> {
                    Trend trend = trends.get(IndexName.of(examined.index().label()));
                    return trend == null
                            ? examined
                            : examined.with(examined.result().with(trend));
                })
                .toList());
    }

    /// The one cluster that all indexes belong to.
    private static Subject subject(Inventory inventory, Instant now) throws IOException {
        Set<IndexSource.ClusterIdentity> clusters = new HashSet<>();
        for (Index index : inventory.indexes()) {
            clusters.add(index.source()
                    .cluster()
                    .orElseThrow(() -> new ReadException("--history needs the catalog's names, and "
                            + index.label().name() + " has none")));
        }
        if (clusters.size() > 1) {
            throw new ReadException("--history takes one cluster at a time; keep one file for each");
        }
        return clusters.stream()
                .findAny()
                .map(one -> new Subject(one.identifier(), requireNonNullElse(one.asOf(), now)))
                .orElse(new Subject(null, now));
    }
}
