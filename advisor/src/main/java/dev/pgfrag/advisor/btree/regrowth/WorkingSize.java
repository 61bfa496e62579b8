package dev.pgfrag.advisor.btree.regrowth;

import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.regrowth.Counters;
import dev.pgfrag.advisor.regrowth.Horizon;
import dev.pgfrag.advisor.regrowth.Inquiry;
import dev.pgfrag.advisor.regrowth.Regrowth;
import dev.pgfrag.advisor.regrowth.Simulation;
import dev.pgfrag.advisor.regrowth.Span;
import dev.pgfrag.advisor.regrowth.Tally;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.stats.Activity;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An index through which about as many entries pass between two runs of VACUUM as it has live ones, or far more: a
/// queue, or a table that is reloaded. They set its size. The live ones show nothing of them, so there is no replay.
///
/// @param passing how many are born and die from one VACUUM to the next
/// @param share of the table's writes that reach the index
/// @param assumed whether those two are only the most that the evidence allows
record WorkingSize(Capacity capacity, double passing, double share, boolean assumed) {
    /// The least share of the live entries that has to pass.
    static final double LEAST_PASSING = 0.75;

    /// The room that each takes, as a multiple of that in a build. A page is reused only after a second VACUUM, and
    /// splits leave it about 60% as full.
    private static final double ROOM = 2 / 0.6;

    /// With this much spare room for each live entry, a partial index is more likely a queue than thinned out.
    private static final double NEARLY_EMPTY = 20;

    /// @param batch the entries that the newest transaction made, if it is known to be one of many like it
    static Optional<WorkingSize> of(Counters counters, Forecast forecast, Capacity capacity, double batch) {
        // Fewer than fill the index were of a time when the table was larger, and VACUUM came less often.
        double counted = Stream.concat(counters.sinceEarlierRun().stream(), counters.sinceReset().stream())
                .filter(capacity::wasReplaced)
                .mapToDouble(Tally::passing)
                .filter(count -> ROOM * count >= capacity.entries())
                .reduce(batch, Math::max);
        WorkingSize size = counters.index().is(Trait.PARTIAL)
                ? ofPartial(counters, forecast, capacity, counted)
                : new WorkingSize(capacity, counted, 1, false);
        return Optional.of(size)
                .filter(one -> one.passing >= Math.max(LEAST_PASSING * capacity.live(), capacity.perPage()));
    }

    /// The counters are the table's. Any part of its deaths may be the index's, up to what that has room for.
    private static WorkingSize ofPartial(Counters counters, Forecast forecast, Capacity capacity, double counted) {
        boolean nearlyEmpty = capacity.spare() >= NEARLY_EMPTY * capacity.live();
        if (!nearlyEmpty && counters.sinceReset().filter(capacity::wasReplaced).isEmpty()) {
            return new WorkingSize(capacity, 0, 1, false);
        }
        Activity.Vacuuming vacuuming = counters.index().vacuuming();
        double inTable = vacuuming == null ? capacity.spare() : Math.max(counted, vacuuming.trigger(counters.rows()));
        // A queue's dead entries are young, so files that lag lack just those.
        Optional<Double> seen = Optional.ofNullable(shareOfDead(counters, forecast))
                .filter(share -> !nearlyEmpty || ROOM * share * inTable >= capacity.spare());
        double share = seen.orElse(1.0);
        return new WorkingSize(capacity, Math.min(share * inTable, capacity.spare()), share, seen.isEmpty());
    }

    /// The share of the table's dead rows that have an entry; null where they are few, or the table was not read.
    private static @Nullable Double shareOfDead(Counters counters, Forecast forecast) {
        Activity.Rows rows = counters.index().countedRows();
        Long dead = forecast.deadEntries();
        boolean read =
                counters.index().hasPages() && counters.index().source().heap().isPresent();
        return rows == null || dead == null || !read || rows.dead() < Tally.LEAST_TELLING * counters.rows()
                ? null
                : Double.valueOf(Math.min(1, (double) dead / rows.dead()));
    }

    Simulation simulate(Inquiry inquiry, long rebuiltPages, int fillfactor) {
        long live = Math.max(1, capacity.live());
        Double perDay = inquiry.counters().addedPerDay();
        Span span = inquiry.horizon()
                .span(
                        capacity.live(),
                        perDay == null ? null : Double.valueOf(live / share / perDay),
                        Horizon.VACUUM_CYCLES * passing / live,
                        1);
        // A rebuild leaves no more room than the index has had all along.
        long most = Math.max(capacity.pages(), rebuiltPages);
        DoubleUnaryOperator size = size(rebuiltPages, most, passing);
        Regrowth regrowth = new Regrowth(
                span,
                Regrowth.Curve.over(span, null, _ -> capacity.pages()),
                Regrowth.Curve.over(span, fillfactor, size),
                null,
                Regrowth.backWithin(span, time -> capacity.pages() - size.applyAsDouble(time)),
                false,
                assumed);
        // VACUUM cannot come in the middle of a transaction, and a small table is due at all times.
        double often = share * Simulation.FREQUENT_VACUUM * inquiry.counters().rows();
        Regrowth.Curve vacuumed = Regrowth.Curve.over(span, fillfactor, size(rebuiltPages, most, often));
        boolean helps = inquiry.counters().index().is(Trait.PARTIAL)
                && regrowth.pagesSavedBy(vacuumed) - regrowth.lastingPages() >= inquiry.worthwhilePages();
        return new Simulation(regrowth, null, false, 1, Math.round(passing), helps ? vacuumed : null);
    }

    /// The pages after so many turnovers.
    private DoubleUnaryOperator size(long first, long most, double passing) {
        return time -> {
            double born = Math.min(time * Math.max(1, capacity.live()), 2 * passing);
            return Math.min((double) most, (double) first + born * ROOM / 2 / capacity.perPage());
        };
    }
}
