package dev.pgfrag.advisor.forecast;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.digest.Entries;
import dev.pgfrag.inspector.survey.Reading;
import dev.pgfrag.inspector.tree.Outline;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Trait;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Forecasts a rebuild from the best basis that a reading and its server offer. One instance serves one run.
public final class Forecasts {
    private final WhatIf whatIf;

    public Forecasts(WhatIf whatIf) {
        this.whatIf = whatIf;
    }

    /// For a valid index without damage. Empty where there is nothing to go by.
    ///
    /// @param rebuilt takes down the rebuilt index, if all entries were read
    public Optional<Forecast> of(Reading reading, Outline.@Nullable Builder rebuilt) throws IOException {
        Index index = reading.index();
        Optional<Entries> entries = reading.entries();
        if (entries.isPresent()) {
            Forecast forecast = Forecaster.forecast(index, entries.get(), whatIf, rebuilt);
            return Optional.of(
                    entries.get().deadRows() == null
                            ? lessCounted(
                                    index, forecast, entries.get().totals().dead())
                            : forecast);
        }
        Inspection inspection = reading.inspection();
        Estimator estimator = new Estimator(
                index,
                whatIf,
                inspection.blockSize(),
                requireNonNull(index.onServer()).statistics());
        Optional<Forecast> estimate = inspection.stats() == null
                ? estimator.fromStatistics(inspection.pages())
                : Optional.of(estimator.fromFigures(inspection.stats()));
        return estimate.map(forecast -> lessCounted(index, forecast, 0));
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
