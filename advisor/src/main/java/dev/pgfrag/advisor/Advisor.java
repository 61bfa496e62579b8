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
import dev.pgfrag.inspector.table.Tables;
import dev.pgfrag.inspector.tree.Outline;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.IndexOnServer;
import dev.pgfrag.storage.index.Trait;
import java.io.IOException;
import java.util.Optional;

/// Takes an index from its reading to its advice. One instance serves one run: it reads each table once.
public final class Advisor implements Examination<Assessment> {
    private final Judge judge;
    private final boolean forScans;
    private final Tables tables = new Tables();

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
    public Tables.TableReading table(Index index) throws IOException {
        return index.is(Trait.INVALID) ? Tables.TableReading.NONE : tables.of(index);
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
        return conclude(index, inspection, lessCounted(index, forecast.get(), 0));
    }

    private Assessment simulate(Index index, Inspection inspection, Entries entries) throws IOException {
        Outline.Builder rebuilt = forScans && !inspection.lagging() ? new Outline.Builder() : null;
        Forecast forecast = Forecaster.forecast(index, entries, judge.whatIf(), rebuilt);
        if (entries.deadRows() == null) {
            forecast = lessCounted(index, forecast, entries.totals().dead());
        }
        Assessment assessment = conclude(index, inspection, forecast);
        return rebuilt == null ? assessment : assessment.keeping(Outlines.of(entries, rebuilt));
    }

    private Assessment conclude(Index index, Inspection inspection, Forecast forecast) {
        WritePattern pattern = WritePattern.of(inspection, forecast);
        Rebuild rebuild = Rebuild.of(inspection, forecast, pattern);
        return Assessment.of(rebuild, judge.sound(index, inspection, pattern, rebuild));
    }

    /// Where the table cannot be read, a server's counters are all that is known of dead rows. A partial index is
    /// taken to have its table's share.
    ///
    /// @param killed the entries that the forecast has left out as dead
    private static Forecast lessCounted(Index index, Forecast forecast, long killed) {
        Activity.Rows rows = index.activity() == null ? null : index.activity().rows();
        long entries = forecast.entries();
        if (rows == null || rows.dead() == 0 || entries == 0) {
            return forecast;
        }
        // The server's count goes on including rows that the index has shed by itself.
        double dead = index.is(Trait.PARTIAL)
                ? (double) (entries + killed) * rows.dead() / (rows.live() + rows.dead())
                : Math.min(rows.dead(), entries + killed - rows.live());
        return forecast.without(Math.clamp((dead - killed) / entries, 0, 1))
                .reaching(forecast.pagesLow(), forecast.pagesHigh());
    }
}
