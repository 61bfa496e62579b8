package dev.pgfrag.advisor.forecast;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.TableRows;
import java.io.IOException;
import java.util.Optional;

/// What a forecast may draw on, and what is asked of it. Every access method goes by one order:
///
/// 1. The index's own pages come first.
/// 2. The table's [#rows] are asked for where there are no pages, or where dead entries leave the pages' range wide.
/// 3. Without rows, the server's counters say how many of the pages' entries are dead ([DeadCounts]).
/// 4. Without either, there are the server's figures, and last the planner's statistics.
///
/// @param threshold where the forecast has to be sure
public record Evidence(Reading reading, WhatIf whatIf, Threshold threshold) {
    /// A question to a table's rows.
    public interface RowQuery<T> {
        /// Empty if the answer would not be worth the reading.
        Optional<T> ask(TableRows rows) throws IOException;
    }

    public Index index() {
        return reading.index();
    }

    /// A sample stops growing once this has been asked for.
    public Inspection now() throws IOException {
        return reading.inspection();
    }

    /// That of the rebuilt index, for an access method that has one.
    public int fillfactor() {
        return requireNonNull(whatIf.applyTo(index().options()).effectiveFillfactor(index().method()));
    }

    /// Empty where the route does not read the rows, and with a note where they cannot be read.
    public <T> Optional<T> rows(RowQuery<T> query) throws IOException {
        Optional<TableRows> rows = index().source().rows();
        try {
            return rows.isEmpty() ? Optional.empty() : query.ask(rows.get());
        } catch (TableRows.ClosedException e) {
            Workers.checkInterrupt();
            reading.missRows(e.reason());
            reading.note(new Caveat.RowsNotSampled(e.reason()));
            return Optional.empty();
        }
    }
}
