package dev.pgfrag.advisor.method;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.forecast.Accuracy;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.BuildInput;
import dev.pgfrag.advisor.forecast.BuildRates;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Threshold;
import dev.pgfrag.advisor.forecast.UnseenRows;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.method.LiveEntries;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.table.TableSample;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.RowSample;
import dev.pgfrag.storage.source.TableRows;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The entries that a rebuild would keep, of a method that has one for each row.
///
/// @param low with `high`, how few and how many they may be
/// @param dead the others that the index holds; null if unknown
public record Survivors(
        double count, double low, double high, @Nullable Long dead, Basis basis, List<Caveat> caveats) {
    /// What autovacuum lets pass by default, and so the share of rows that may have changed where nothing counts them.
    private static final double UNCOUNTED_SHARE = 0.2;
    /// Of the planner's count of rows, which comes from a sample.
    private static final double SAMPLE_ERROR = 0.1;
    /// Fewer dead entries than this share are not worth a look at the table.
    private static final double FEW_DEAD = 0.03;
    private static final double STANDARD_ERRORS = 3;

    /// From all pages of the index. Where the table's pages were not read, a sample of its rows tells how many are
    /// dead.
    ///
    /// @param share of the rows that get an entry
    public static Survivors of(Reading reading, LiveEntries entries, double share, Threshold threshold)
            throws IOException {
        Index index = reading.index();
        DeadRows found = entries.deadRows();
        Survivors seen;
        if (found == null) {
            seen = ofCount(reading, entries.kept(), entries.dead(), Basis.ENTRIES, share, threshold);
        } else {
            TableSample.Share dead = entries.unseenDeaths();
            long kept = entries.kept();
            Activity.Rows counted = index.countedRows();
            long unseen = found.undecided() + (counted == null ? 0 : Math.max(0, counted.dead() - found.count()));

            seen = new Survivors(
                    kept * (1 - dead.likely()),
                    Math.max(0, kept * (1 - dead.most()) - unseen),
                    kept * (1 - dead.least()),
                    entries.dead() + Math.round(kept * dead.likely()),
                    Basis.ENTRIES,
                    found.isSampled() ? List.of(Caveat.Plain.TABLE_SAMPLED) : List.of());
        }
        return index.filesMayLag() ? seen.lagging(reading) : seen;
    }

    /// From a count of the index's entries, dead ones included.
    ///
    /// @param killed the entries beside these that a scan has marked dead
    public static Survivors ofCount(
            Reading reading, long entries, long killed, Basis basis, double share, Threshold threshold)
            throws IOException {
        Survivors counted = byCounters(reading.index(), entries, killed, basis);
        RowSample sample = counted.low < entries * (1 - FEW_DEAD)
                        && !UnseenRows.of(reading.index(), reading.inspection()).arePossible()
                ? sample(reading, threshold).orElse(null)
                : null;
        if (sample == null) {
            return counted;
        }
        Survivors live = ofRows(reading.index(), sample, share);
        double count = Math.min((double) entries, live.count);
        return new Survivors(
                count,
                Math.min(count, live.low),
                Math.min((double) entries, live.high),
                killed + Math.round(entries - count),
                live.basis,
                live.caveats);
    }

    /// The table's live rows, if they can be read, and the index is so large that a rebuild could be worth it.
    public static Optional<RowSample> sample(Reading reading, Threshold threshold) throws IOException {
        Optional<TableRows> rows = reading.index().source().rows();
        try {
            return rows.isPresent() && threshold.isMet(reading.inspection().size(), 0)
                    ? Optional.of(rows.get().sample(reading.index(), new TableRows.Draw(TableRows.Effort.USUAL, false)))
                    : Optional.empty();
        } catch (TableRows.ClosedException e) {
            Workers.checkInterrupt();
            reading.missRows(e.reason());
            reading.note(new Caveat.RowsNotSampled(e.reason()));
            return Optional.empty();
        }
    }

    /// From the table's live rows alone.
    public static Survivors ofRows(Index index, RowSample sample, double share) {
        Activity.Rows rows = index.countedRows();
        double count = sample.entries() * share;
        // A sample that has met few rows knows little of its own error.
        double margin =
                sample.isWhole() ? 0 : STANDARD_ERRORS * (sample.spread().error() * count + sample.stretch());
        return new Survivors(
                count,
                Math.max(0, count - margin),
                count + margin,
                rows == null || index.is(Trait.PARTIAL) ? null : Long.valueOf(Math.round(rows.dead() * share)),
                Basis.ROW_SAMPLE,
                List.of(sample.isWhole() ? Caveat.Plain.FROM_ALL_ROWS : Caveat.Plain.FROM_SAMPLED_ROWS));
    }

    private static Survivors byCounters(Index index, long entries, long killed, Basis basis) {
        Activity.Rows rows = index.countedRows();
        List<Caveat> caveats =
                List.of(index.definition() == null ? Caveat.Plain.NO_TABLE : Caveat.Plain.TABLE_NOT_READ);
        if (rows == null) {
            return new Survivors(entries, entries * (1 - UNCOUNTED_SHARE), entries, null, basis, caveats);
        }
        // The count includes rows that the index has shed by itself, and versions that never had an entry.
        double all = entries + killed;
        double dead = Math.clamp(
                index.is(Trait.PARTIAL)
                        ? all * rows.dead() / Math.max(1, rows.live() + rows.dead()) - killed
                        : Math.min(rows.dead() - killed, entries - rows.live()),
                0.0,
                (double) entries);
        return new Survivors(
                entries - dead,
                Math.max(0, entries - rows.dead()),
                entries,
                killed + Math.round(dead),
                basis,
                dead > 0 ? List.of(Caveat.Plain.DEAD_ROWS_COUNTED) : List.of());
    }

    /// From the planner's statistics, which count the rows that are dead too. Empty without them.
    ///
    /// @param share of the rows that get an entry
    public static Optional<Survivors> ofStatistics(Index index, PlannerStatistics statistics, double share) {
        if (statistics.entries() == null) {
            return Optional.empty();
        }
        Activity.Rows rows = index.countedRows();
        double all = statistics.entries() * share;
        double count = rows == null || rows.dead() == 0 ? all : all * rows.live() / (rows.live() + rows.dead());
        double error = rows == null || index.is(Trait.PARTIAL) ? 2 * UNCOUNTED_SHARE : SAMPLE_ERROR;
        return Optional.of(new Survivors(
                count,
                count * (1 - error),
                all * (1 + error),
                rows == null ? null : Long.valueOf(Math.round(all - count)),
                Basis.STATISTICS,
                index.is(Trait.PARTIAL)
                        ? List.of(Caveat.Plain.FROM_STATISTICS, Caveat.Plain.STATISTICS_OF_WHOLE_TABLE)
                        : List.of(Caveat.Plain.FROM_STATISTICS)));
    }

    /// An estimate, whose range is made to include it.
    ///
    /// @param sortedBytes what the build sorts of each entry; 0 if it does not sort
    public Forecast forecast(double pages, double fewest, double most, double sortedBytes, BuildRates rates) {
        long likely = (long) Math.ceil(pages);
        BuildInput input = sortedBytes == 0
                ? new BuildInput(Math.round(count), dead, 0, rates)
                : BuildInput.of(count, count * sortedBytes, dead).withRates(rates);
        return new Forecast(
                likely,
                Math.clamp((long) fewest, 1, likely),
                Math.max(likely, (long) Math.ceil(most)),
                null,
                input,
                basis,
                Accuracy.ESTIMATE,
                Forecast.Deduplication.AS_EXPECTED,
                caveats);
    }

    /// The pages that are yet to be written may hold entries that the file lacks. The server's count of rows tells how
    /// many.
    private Survivors lagging(Reading reading) throws IOException {
        Index index = reading.index();
        Inspection now = reading.inspection();
        Activity.Rows rows = index.countedRows();
        double missing = now.lagging()
                ? count
                        * requireNonNull(now.shape()).zeroPages()
                        / Math.max(1, now.pages() - now.shape().zeroPages())
                : 0;
        double most = Math.max(high + missing, rows == null || index.is(Trait.PARTIAL) ? 0.0 : (double) rows.live());
        return new Survivors(
                now.lagging() ? most : count,
                low,
                most,
                dead,
                basis,
                Stream.concat(caveats.stream(), Stream.of(Caveat.Plain.UNSETTLED_PAGES))
                        .toList());
    }
}
