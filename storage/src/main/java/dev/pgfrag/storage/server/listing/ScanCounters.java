package dev.pgfrag.storage.server.listing;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.ResultColumns;
import dev.pgfrag.storage.stats.Counting;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/// The scans of the indexes of some tables, and the time that those counts are sure to cover. PostgreSQL dates neither
/// a crash, nor a promotion, nor the making of an index, so each is bounded by something that it does date.
final class ScanCounters {
    /// A server that has replayed WAL since it started may have been a standby. It no longer was when its
    /// WAL writer started, which not every role may see, or when it vacuumed or analyzed a table.
    private static final String SERVER = """
            select now(), pg_last_wal_replay_lsn() is not null as recovered,
                   %s as cleared,
                   case when pg_last_wal_replay_lsn() is null then pg_postmaster_start_time()
                        else least(now(), (select min(backend_start) from pg_stat_activity where backend_type = 'walwriter'),
                                   (select min(moment)
                                      from pg_class c,
                                           unnest(array[pg_stat_get_last_vacuum_time(c.oid),
                                                        pg_stat_get_last_autovacuum_time(c.oid),
                                                        pg_stat_get_last_analyze_time(c.oid),
                                                        pg_stat_get_last_autoanalyze_time(c.oid)]) moment
                                     where relkind = 'r' and moment > pg_postmaster_start_time())) end as primary,
                   %s as standbys,
                   has_function_privilege('pg_control_checkpoint()', 'execute') as may_read_control,
                   has_function_privilege('pg_stat_file(text, boolean)', 'execute') as may_stat
              from pg_database d where datname = current_database()""".formatted(Counting.CLEARED, Counting.HAS_STANDBYS);

    /// Every transaction before a table's `relfrozenxid` had ended by its last VACUUM. A rewrite moves that horizon
    /// too, and leaves no date.
    private static final String VACUUMS = """
            select age(relfrozenxid) as age, min(ended) as ended
              from pg_class c,
                   greatest(pg_stat_get_last_vacuum_time(c.oid), pg_stat_get_last_autovacuum_time(c.oid)) ended
             where relkind in ('r', 't') and relfilenode = c.oid and relfrozenxid <> 0 and ended is not null
             group by 1""";

    /// The time is cut to whole seconds.
    private static final String CHECKPOINT = """
            select age(coalesce(nullif(oldest_active_xid::text, '0'), split_part(next_xid, ':', 2))::xid) as age,
                   checkpoint_time + interval '1 second' as ended, timeline_id
              from pg_control_checkpoint()""";

    /// The row in `pg_index` is written when an index becomes valid. Its age wraps around, which can only lessen it.
    private static final String INDEXES = """
            select indexrelid, indrelid, pg_stat_get_numscans(indexrelid) as scans, abs(age(xmin)::int8) as age,
                   least(now(), %s,
                         case when current_setting('track_commit_timestamp')::bool and age(xmin) between 0 and 1000000000
                              then pg_xact_commit_timestamp(xmin) end) as usable
              from pg_index
             where indrelid in (select indrelid from pg_index where indexrelid = any (?::int8[]::oid[]))""";

    private static final String LAST_WRITTEN =
            "(pg_stat_file(pg_relation_filepath(indexrelid), true)).modification + interval '1 second'";

    private record Server(
            Instant now,
            Instant cleared,
            Instant primary,
            boolean recovered,
            boolean standbys,
            boolean mayReadControl,
            boolean mayStat) {}

    /// All transactions of more than this age had ended by then.
    private record Horizon(long age, Instant ended) {}

    private final Map<Long, Counting> countings = new HashMap<>();
    private final Map<Long, Map<Long, Long>> scansOfTable = new HashMap<>();

    private ScanCounters() {}

    /// One query counts all scans, so that two indexes of a table never disagree on which of them has more.
    static ScanCounters read(DatabaseChannel channel, boolean standby, long[] indexes) throws ReadException {
        Server server = channel.one(SERVER, ScanCounters::server);
        ScanCounters counters = new ScanCounters();
        Map<Long, Map<Long, Long>> byTable = new HashMap<>();
        Map<Long, Horizon> made = new HashMap<>();
        // Ages grow from one query to the next. Asking for the indexes first errs towards their being younger.
        channel.forEach(
                INDEXES.replace("%s", server.mayStat ? LAST_WRITTEN : "null"),
                row -> {
                    long index = row.getLong("indexrelid");
                    Map<Long, Long> scans = byTable.computeIfAbsent(row.getLong("indrelid"), _ -> new HashMap<>());
                    scans.put(index, row.getLong("scans"));
                    counters.scansOfTable.put(index, scans);
                    made.put(index, new Horizon(row.getLong("age"), moment(row, "usable")));
                },
                (Object) indexes);
        List<Horizon> horizons = new ArrayList<>(channel.query(VACUUMS, ScanCounters::horizon));
        boolean firstTimeline = server.mayReadControl
                && channel.one(CHECKPOINT, row -> {
                    horizons.add(horizon(row));
                    return row.getLong("timeline_id") == 1;
                });
        NavigableMap<Long, Instant> ended = earliestByAge(horizons);
        Counting.Standbys standbys = standby
                ? Counting.Standbys.THIS_SERVER
                : server.standbys ? Counting.Standbys.SOME : Counting.Standbys.NONE_SEEN;
        made.forEach((index, own) -> {
            Map.Entry<Long, Instant> later = ended.lowerEntry(own.age);
            Instant usable = later != null && later.getValue().isBefore(own.ended) ? later.getValue() : own.ended;
            counters.countings.put(
                    index,
                    new Counting(
                            server.now,
                            server.cleared,
                            server.primary,
                            firstTimeline && !server.recovered,
                            usable,
                            standbys));
        });
        return counters;
    }

    /// False for an index that has been dropped meanwhile.
    boolean has(long index) {
        return countings.containsKey(index);
    }

    Counting counting(long index) {
        return requireNonNull(countings.get(index));
    }

    Map<Long, Long> scansOfTable(long index) {
        return requireNonNull(scansOfTable.get(index));
    }

    /// For each age, the earliest time by which all older transactions are known to have ended.
    private static NavigableMap<Long, Instant> earliestByAge(List<Horizon> horizons) {
        NavigableMap<Long, Instant> earliest = new TreeMap<>();
        horizons.sort(Comparator.comparingLong(Horizon::age));
        for (Horizon horizon : horizons) {
            if (earliest.isEmpty()
                    || horizon.ended.isBefore(earliest.lastEntry().getValue())) {
                earliest.put(horizon.age, horizon.ended);
            }
        }
        return earliest;
    }

    private static Server server(ResultSet row) throws SQLException {
        Instant cleared = ResultColumns.instant(row, "cleared");
        return new Server(
                moment(row, "now"),
                cleared == null ? moment(row, "now") : cleared,
                moment(row, "primary"),
                row.getBoolean("recovered"),
                row.getBoolean("standbys"),
                row.getBoolean("may_read_control"),
                row.getBoolean("may_stat"));
    }

    private static Horizon horizon(ResultSet row) throws SQLException {
        return new Horizon(row.getLong("age"), moment(row, "ended"));
    }

    private static Instant moment(ResultSet row, String column) throws SQLException {
        return requireNonNull(ResultColumns.instant(row, column));
    }
}
