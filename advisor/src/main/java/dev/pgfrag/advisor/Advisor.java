package dev.pgfrag.advisor;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Judge;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.WritePattern;
import dev.pgfrag.advisor.forecast.Estimator;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Forecaster;
import dev.pgfrag.advisor.forecast.Outlines;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.digest.Entries;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Reading;
import dev.pgfrag.inspector.table.DeadEntries;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.tree.Outline;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.IndexOnServer;
import dev.pgfrag.storage.index.Trait;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Takes an index from its reading to its advice. One instance serves one run: it reads each table once.
public final class Advisor implements Examination<Assessment> {
    private final Judge judge;
    private final boolean forScans;
    private final TableFindings tables = new TableFindings();

    /// @param forScans whether assessments keep their outlines
    public Advisor(Criteria criteria, WhatIf whatIf, boolean forScans) {
        this.judge = new Judge(criteria, whatIf);
        this.forScans = forScans;
    }

    @Override
    public Depth depth() {
        return Depth.ENTRIES;
    }

    @Override
    public Assessment examine(Reading reading) throws IOException {
        Index index = reading.index();
        Inspection inspection = reading.inspection();
        if (index.is(Trait.INVALID)) {
            return Assessment.of(null, judge.invalid(index, inspection));
        }
        if (!inspection.damage().isEmpty()) {
            return Assessment.of(null, judge.damaged(index, inspection));
        }
        Optional<Entries> entries = reading.entries();
        Assessment assessment =
                entries.isPresent() ? simulate(index, inspection, entries.get()) : estimate(index, inspection);
        if (assessment.rebuild() != null) {
            assessment.rebuild().forecast().caveats().forEach(reading::note);
        }
        return assessment;
    }

    private Assessment estimate(Index index, Inspection inspection) throws IOException {
        IndexOnServer server = requireNonNull(index.onServer());
        Estimator estimator = new Estimator(index, judge.whatIf(), inspection.blockSize(), server.statistics());
        Optional<Forecast> forecast = inspection.stats() == null
                ? estimator.fromStatistics(inspection.pages())
                : Optional.of(estimator.fromFigures(inspection.stats()));
        if (forecast.isEmpty()) {
            return Assessment.of(null, judge.unknown(index));
        }
        DeadRows deadRows = TableFindings.of(server.activity()).deadRows();
        return conclude(
                index,
                inspection,
                forecast.get(),
                countedShare(index, forecast.get().entries(), 0, deadRows));
    }

    private Assessment simulate(Index index, Inspection inspection, Entries entries) throws IOException {
        TableFindings.Finding table = tables.of(index);
        DeadRows deadRows = table.deadRows();
        Outline.Builder rebuilt = forScans ? new Outline.Builder() : null;
        Forecast forecast = table.explain(Forecaster.forecast(index, entries, judge.whatIf(), deadRows, rebuilt));
        double hiddenShare = 0;
        if (index.activity() != null) {
            hiddenShare =
                    countedShare(index, forecast.entries(), entries.totals().dead(), deadRows);
        } else if (deadRows != null
                && !deadRows.provenNone()
                && index.evidence() instanceof Evidence.FilePages files
                && files.table() != null) {
            try {
                hiddenShare = DeadEntries.share(entries.tree(), files.table());
            } catch (IOException e) {
                forecast = TableFindings.Finding.failed(e).explain(forecast);
            }
        }
        Assessment assessment = conclude(index, inspection, forecast, hiddenShare);
        return rebuilt == null ? assessment : assessment.keeping(Outlines.of(entries, rebuilt));
    }

    /// @param hiddenShare the share of the forecast's entries whose rows are dead
    private Assessment conclude(Index index, Inspection inspection, Forecast forecast, double hiddenShare) {
        WritePattern pattern = WritePattern.of(inspection, forecast);
        Rebuild rebuild = Rebuild.of(inspection, forecast, pattern, hiddenShare);
        return Assessment.of(rebuild, judge.sound(index, inspection, pattern, rebuild));
    }

    /// The hidden share by a server's counters. A partial index is taken to have its table's.
    ///
    /// @param killed the entries that the forecast has left out as dead
    private static double countedShare(Index index, long entries, long killed, @Nullable DeadRows deadRows) {
        if (deadRows == null || deadRows.dead() == 0 || entries == 0) {
            return 0;
        }
        // The server's count goes on including rows that the index has shed by itself.
        double dead = index.is(Trait.PARTIAL)
                ? (double) (entries + killed) * deadRows.dead() / Math.max(1, deadRows.rows())
                : Math.min(deadRows.dead(), entries + killed - (deadRows.rows() - deadRows.dead()));
        return Math.clamp((dead - killed) / entries, 0, 1);
    }
}
