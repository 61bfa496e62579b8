package dev.pgfrag.cli.command;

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
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A run's use of a history: what it learns from the earlier runs, and what it adds.
final class HistoryRun {
    private final HistoryFile file;
    private final Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    private final Map<IndexName, Past> pasts = new HashMap<>();

    /// The system identifier, or null where the server does not tell.
    private final @Nullable String cluster;

    /// When the cluster was in the state that the run sees.
    private final Instant time;

    /// Refuses a wrong file before the work.
    HistoryRun(Path path, Inventory inventory) throws IOException {
        Set<IndexSource.ClusterIdentity> clusters = new HashSet<>();
        Map<IndexName, Index> indexes = new HashMap<>();
        for (Index index : inventory.indexes()) {
            indexes.put(name(index), index);
            clusters.add(index.source()
                    .cluster()
                    .orElseThrow(() -> new ReadException("--history needs the catalog's names, and "
                            + index.label().name() + " has none")));
        }
        if (clusters.size() > 1) {
            throw new ReadException("--history takes one cluster at a time; keep one file for each");
        }
        Optional<IndexSource.ClusterIdentity> only = clusters.stream().findAny();
        cluster = only.map(IndexSource.ClusterIdentity::identifier).orElse(null);
        time = only.map(IndexSource.ClusterIdentity::asOf).orElse(now);
        file = new HistoryFile(path);
        if (!file.isNew()) {
            file.read(cluster, series -> {
                Index index = indexes.get(series.name());
                if (index != null) {
                    pasts.put(series.name(), series.pastOf(index, time));
                }
            });
        }
    }

    Past pastOf(Index index) {
        return pasts.getOrDefault(name(index), Past.NONE);
    }

    /// Gives each index its trend. A failure to save comes after the work, and so is one of the report's errors.
    Report<Assessment> add(Report<Assessment> report) throws IOException {
        Map<IndexName, IndexRecord> run = new HashMap<>();
        for (Examined<Assessment> examined : report.indexes()) {
            Index index = examined.index();
            if (!examined.isDamaged() && !index.is(Trait.INVALID) && FileIdentity.of(index) != null) {
                run.put(name(index), Assessment.record(examined));
            }
        }
        Map<IndexName, Trend> trends = new HashMap<>();
        try {
            if (!run.isEmpty()) {
                file.add(cluster, now, time, run, series -> trends.put(series.name(), Trend.of(series, now)));
            }
        } catch (IOException e) {
            Workers.checkInterrupt();
            return report.failing(new Omission(Label.of("--history"), Note.of(e)));
        }
        return report.with(report.indexes().stream()
                .map(examined -> {
                    Trend trend = trends.get(name(examined.index()));
                    return trend == null
                            ? examined
                            : examined.with(examined.result().with(trend));
                })
                .toList());
    }

    private static IndexName name(Index index) {
        return IndexName.of(index.label());
    }
}
