package dev.pgfrag.advisor.method;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.BuildInput;
import dev.pgfrag.advisor.forecast.BuildRates;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.DeadCounts;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.UnseenRows;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.method.LiveEntries;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.table.TableSample;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.RowSample;
import dev.pgfrag.storage.source.TableRows;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The entries that a rebuild would keep, of a method that has one for each row.
///
/// @param low with `high`, how few and how many they may be
/// @param dead the others that the index holds; null if unknown
public record Survivors(
        double count, double low, double high, @Nullable Long dead, Basis basis, List<Caveat> caveats) {
    /// Of the planner's count of rows, which comes from a sample.
    private static final double SAMPLE_ERROR = 0.1;
    /// Fewer dead entries than this share are not worth a look at the table.
    private static final double FEW_DEAD = 0.03;
    private static final double STANDARD_ERRORS = 3;

    /// From all pages of the index. Where the table's pages were not read, a sample of its rows tells how many are
    /// dead.
    ///
    /// @param share of the rows that get an entry
    public static Survivors of(Evidence evidence, LiveEntries entries, double share) throws IOException {
        Index index = evidence.index();
        DeadRows found = entries.deadRows();
        Survivors seen;
        if (found == null) {
            seen = ofCount(evidence, entries.kept(), entries.dead(), Basis.ENTRIES, share);
        } else {
            TableSample.Share dead = entries.unseenDeaths();
            long kept = entries.kept();
            long unseen = found.undecided() + DeadCounts.unseen(index, found);

            seen = new Survivors(
                    kept * (1 - dead.likely()),
                    Math.max(0, kept * (1 - dead.most()) - unseen),
                    kept * (1 - dead.least()),
                    entries.dead() + Math.round(kept * dead.likely()),
                    Basis.ENTRIES,
                    found.isSampled() ? List.of(Caveat.Plain.TABLE_SAMPLED) : List.of());
        }
        return index.filesMayLag() ? seen.lagging(index, evidence.now()) : seen;
    }

    /// From a count of the index's entries, dead ones included.
    ///
    /// @param killed the entries beside these that a scan has marked dead
    public static Survivors ofCount(Evidence evidence, long entries, long killed, Basis basis, double share)
            throws IOException {
        Survivors counted = byCounters(evidence.index(), entries, killed, basis);
        boolean wantsRows = counted.low < entries * (1 - FEW_DEAD)
                && !UnseenRows.of(evidence.index(), evidence.now()).arePossible();
        Survivors live = wantsRows ? ofRows(evidence, share).orElse(null) : null;
        if (live == null) {
            return counted;
        }
        double count = Math.min((double) entries, live.count);
        return new Survivors(
                count,
                Math.min(count, live.low),
                Math.min((double) entries, live.high),
                killed + Math.round(entries - count),
                live.basis,
                live.caveats);
    }

    /// From the table's rows, or else from the planner's statistics. Empty without either.
    public static Optional<Survivors> withoutPages(Evidence evidence, PlannerStatistics statistics, double share)
            throws IOException {
        return ofRows(evidence, share)
                .or(() -> Optional.ofNullable(statistics.entries())
                        .map(rows -> ofStatistics(evidence.index(), rows * share)));
    }

    /// From the table's live rows alone, if the index is so large that a rebuild could be worth it.
    private static Optional<Survivors> ofRows(Evidence evidence, double share) throws IOException {
        Index index = evidence.index();
        TableRows.Draw draw = new TableRows.Draw(TableRows.Effort.USUAL, false);
        return evidence.threshold().isMet(evidence.now().size(), 0)
                ? evidence.rows(rows -> Optional.of(ofSample(index, rows.sample(index, draw), share)))
                : Optional.empty();
    }

    private static Survivors ofSample(Index index, RowSample sample, double share) {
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
        if (rows == null) {
            double fewest = entries * (1 - DeadCounts.UNCOUNTED_SHARE);
            return new Survivors(entries, fewest, entries, null, basis, List.of(DeadCounts.whyUnread(index)));
        }
        double dead = DeadCounts.among(index, rows, entries, killed);
        return new Survivors(
                entries - dead,
                Math.max(0, entries - rows.dead()),
                entries,
                killed + Math.round(dead),
                basis,
                dead > 0 ? List.of(Caveat.Plain.DEAD_ROWS_COUNTED) : List.of());
    }

    /// @param all the entries by the planner's statistics, which count the rows that are dead too
    private static Survivors ofStatistics(Index index, double all) {
        Activity.Rows rows = index.countedRows();
        double count = rows == null || rows.dead() == 0 ? all : all * rows.live() / (rows.live() + rows.dead());
        double error = rows == null || index.is(Trait.PARTIAL) ? 2 * DeadCounts.UNCOUNTED_SHARE : SAMPLE_ERROR;
        Long dead = rows == null ? null : Long.valueOf(Math.round(all - count));
        List<Caveat> caveats = Caveat.ofStatistics(index);
        return new Survivors(count, count * (1 - error), all * (1 + error), dead, Basis.STATISTICS, caveats);
    }

    /// @param sortedBytes what the build sorts of each entry; 0 if it does not sort
    public Forecast forecast(double pages, double fewest, double most, double sortedBytes, BuildRates rates) {

        BuildInput input = sortedBytes == 0
                ? new BuildInput(Math.round(count), dead, 0, rates)
                : BuildInput.of(count, count * sortedBytes, dead).withRates(rates);
        return Forecast.estimate(pages, fewest, most, input, basis, caveats);
    }

    /// The pages that are yet to be written may hold entries that the file lacks. The server's count of rows tells how
    /// many.
    private Survivors lagging(Index index, Inspection now) {
        Activity.Rows rows = index.countedRows();
        double missing = now.lagging()
                ? count
                        * requireNonNull(now.shape()).zeroPages()
                        / Math.max(1, now.pages() - now.shape().zeroPages())
                : 0;
        double most = Math.max(high + missing, rows == null || index.is(Trait.PARTIAL) ? 0.0 : (double) rows.live());
        List<Caveat> all = new ArrayList<>(caveats);
        all.add(Caveat.Plain.UNSETTLED_PAGES);
        return new Survivors(now.lagging() ? most : count, low, most, dead, basis, List.copyOf(all));
    }
}
