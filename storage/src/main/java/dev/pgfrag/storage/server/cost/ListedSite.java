package dev.pgfrag.storage.server.cost;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.rows.RowSource;
import dev.pgfrag.storage.server.rows.Samples;
import dev.pgfrag.storage.source.BuildSettings;
import dev.pgfrag.storage.source.BuildSite;
import dev.pgfrag.storage.source.ClusterSpace;
import dev.pgfrag.storage.source.DatabaseSpace;
import dev.pgfrag.storage.source.Placement;
import dev.pgfrag.storage.source.RowsNote;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Has the server time small pieces of a build's work by its own clock, so that the network does not count.
///
/// @param samples null where the user chose a route that does not read the table's rows
/// @param directory the data directory, if it is on this machine
public record ListedSite(
        ListedIndex index,
        @Nullable Samples samples,
        @Nullable Path directory) implements BuildSite {
    private static final int SORTED_KEYS = 4000;
    private static final int TRIED_ROWS = 200;
    private static final int STRETCHES = 4;
    private static final int STRETCH_PAGES = 512;
    private static final int FEWEST_STRETCH_PAGES = 128;

    /// Times a sort that yields no row. It names `run`, and its result is used, so that the server does it each time.
    private static final String TIMED = """
            select min(seconds)::float8 as quickest, avg(seconds) filter (where run > 1 and not work)::float8 as mean
              from (select run, clock_timestamp() as began, exists (%s offset 1000000) as work, clock_timestamp() as ended
                      from generate_series(1, %s) run) runs,
                   extract(epoch from ended - began) seconds""";

    private static final String PACE =
            TIMED.formatted("select from generate_series(1, 10000) n order by hashint4(n + run)::int8", 40);

    @Override
    public BuildSettings settings() throws ReadException {
        return Placements.settings(index.channel());
    }

    @Override
    public Map<Long, Placement> placements(List<Long> indexes) throws ReadException {
        return Placements.read(index.channel(), indexes, directory);
    }

    @Override
    public DatabaseSpace databaseSpace() throws ReadException {
        return Spaces.ofDatabase(index);
    }

    @Override
    public ClusterSpace clusterSpace(List<Long> examined) throws ReadException {
        return Spaces.ofCluster(index.channel(), examined);
    }

    @Override
    public Pace pace() throws ReadException {
        Row row = index.channel().one("set local work_mem = '32MB'; " + PACE);
        return new Pace(row.real("quickest"), row.real("mean"));
    }

    /// `is true` keeps the predicate's conditions in their order, so that none meets a row that it would fail on.
    @Override
    public Optional<SortTime> sortTime() throws IOException {
        RowSource source = source();
        if (source == null) {
            return Optional.empty();
        }
        List<String> keys = RowSource.aliases(source.keyColumns());
        String order = String.join(", ", source.order());
        UnaryOperator<String> query = rows -> """
                with first as materialized (select %1$s from %2$s t where %3$s is true),
                keys (%4$s) as materialized (select * from first order by random())
                select (select count(*) from keys) as keys, quickest, mean from (%5$s) timed""".formatted(
                        String.join(", ", source.keyExpressions()),
                        rows,
                        source.predicate(),
                        String.join(", ", keys),
                        TIMED.formatted("select from keys where run > 0 order by " + order, 6));
        Row row = requireNonNull(samples).onFewRows(index, SORTED_KEYS, query).getFirst();
        return Optional.of(new SortTime(row.number("keys"), row.real("quickest")));
    }

    /// Planning a query on the table may fail for the functions of any of its indexes. So the expressions are first
    /// planned without it, and then it is planned without them.
    @Override
    public Optional<RowsNote> failingExpression() throws IOException {
        RowSource source = index.definition().hasExpressions() ? source() : null;
        if (source == null) {
            return Optional.empty();
        }
        String sizes = "select sum(pg_column_size(row(" + String.join(", ", source.expressions()) + "))) from ";
        String covered = " t where " + source.predicate() + " is true";
        Optional<RowsNote> failure =
                failure(source, _ -> sizes + "unnest(array[]::" + source.table() + "[])" + covered);
        if (failure.isPresent()) {
            return failure;
        }
        failure = failure(source, rows -> sizes + rows + covered);
        return failure.isPresent()
                        && failure(source, rows -> "select count(*) from " + rows + " t")
                                .isEmpty()
                ? failure
                : Optional.empty();
    }

    /// Before 17 a REINDEX has the whole search path of its session, of which a query of ours may lack a part.
    private Optional<RowsNote> failure(RowSource source, UnaryOperator<String> query) throws IOException {
        try {
            requireNonNull(samples).onFewRows(index, TRIED_ROWS, query);
            return Optional.empty();
        } catch (QueryException e) {
            boolean recurs = e.fault() == QueryException.Fault.VALUE_REFUSED
                    || (e.fault() == QueryException.Fault.NAME_NOT_FOUND
                            && index.server().version().major() >= 17);
            if (!recurs) {
                throw e;
            }
            return Optional.of(source.explain(e));
        }
    }

    /// The stretches are drawn anew each time, since those of an earlier run would be in the cache.
    @Override
    public OptionalDouble readRate(long tableBytes) throws IOException {
        long pagesEach = tableBytes / index.blockSize() / STRETCHES;
        long pages = Math.min(STRETCH_PAGES, index.budget().left() / STRETCHES);
        boolean telling = pagesEach > STRETCH_PAGES && pages >= FEWEST_STRETCH_PAGES;
        RowSource source = index.server().version().major() >= 14 && telling ? source() : null;
        if (source == null) {
            return OptionalDouble.empty();
        }
        double seconds = 0;
        for (int n = 0; n < STRETCHES; n++) {
            long first = n * pagesEach + new SplittableRandom().nextLong(pagesEach - pages);
            String query = """
                    select extract(epoch from ended - began)::float8 as seconds, rows
                      from (select clock_timestamp() as began,
                                   (select count(*) from only %s where ctid >= '(%s,0)' and ctid < '(%s,0)') as rows,
                                   clock_timestamp() as ended) timed""".formatted(source.table(), first, first + pages);
            seconds += index.budget().query(source.guarded(query)).getFirst().real("seconds");
        }
        long bytes = STRETCHES * pages * index.blockSize();
        return seconds > 0 ? OptionalDouble.of(bytes / seconds) : OptionalDouble.empty();
    }

    private @Nullable RowSource source() throws ReadException {
        return samples == null ? null : samples.sources().of(index);
    }
}
