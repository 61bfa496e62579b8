package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.Counting;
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
                   coalesce(%s,
                now()) as cleared,
              pg_stat_get_db_stat_reset_time(d.oid) as since,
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
            select indexrelid, indrelid, indisunique or indisexclusion as needed, abs(age(xmin)::int8) as age,
              pg_stat_get_numscans(indexrelid) as scans, pg_stat_get_tuples_returned(indexrelid) as entries_read,
              pg_stat_get_blocks_fetched(indexrelid) as fetched, pg_stat_get_blocks_hit(indexrelid) as hit,
                   least(now(), %s,
                         case when current_setting('track_commit_timestamp')::bool and age(xmin) between 0 and 1000000000
                              then pg_xact_commit_timestamp(xmin) end) as ended
              from pg_index
             where indrelid in (select indrelid from pg_index where indexrelid = any (?::int8[]::oid[]))""";

    private static final String LAST_WRITTEN =
            "(pg_stat_file(pg_relation_filepath(indexrelid), true)).modification + interval '1 second'";

    private ScanCounters() {}

    /// By OID. An index that has been dropped meanwhile is missing. One query counts all scans, so that two indexes of
    /// a table never disagree on which of them has more.
    static Map<Long, Activity.Usage> read(DatabaseChannel channel, ServerFacts facts, List<Long> indexes)
            throws ReadException {
        Row server = channel.one(SERVER);
        // Ages grow from one query to the next. Asking for the indexes first errs towards their being younger.
        List<Row> rows = channel.query(INDEXES.replace("%s", server.flag("may_stat") ? LAST_WRITTEN : "null"), indexes);
        List<Row> horizons = new ArrayList<>(channel.query(VACUUMS));
        boolean alwaysPrimary = false;
        if (server.flag("may_read_control")) {
            horizons.add(channel.one(CHECKPOINT));
            alwaysPrimary = horizons.getLast().number("timeline_id") == 1 && !server.flag("recovered");
        }
        NavigableMap<Long, Instant> ended = earliestByAge(horizons);
        Counting.Standbys standbys = facts.standby()
                ? Counting.Standbys.THIS_SERVER
                : server.flag("standbys") ? Counting.Standbys.SOME : Counting.Standbys.NONE_SEEN;
        Map<Long, Map<Long, Long>> scansByTable = new HashMap<>();
        Map<Long, Activity.Usage> usages = new HashMap<>();
        for (Row index : rows) {
            Map<Long, Long> scansOfTable = scansByTable.computeIfAbsent(index.number("indrelid"), _ -> new HashMap<>());
            scansOfTable.put(index.key(), index.number("scans"));
            Map.Entry<Long, Instant> later = ended.lowerEntry(index.number("age"));
            Instant usable = later != null && later.getValue().isBefore(ended(index)) ? later.getValue() : ended(index);
            Counting counting = new Counting(
                    server.get("now", Instant.class),
                    server.get("cleared", Instant.class),
                    server.get("primary", Instant.class),
                    alwaysPrimary,
                    usable,
                    standbys);
            Activity.Usage usage = new Activity.Usage(
                    index.number("scans"),
                    index.number("entries_read"),
                    index.number("fetched") - index.number("hit"),
                    index.number("hit"),
                    server.orNull("since", Instant.class),
                    facts.started(),
                    index.flag("needed"),
                    counting,
                    scansOfTable);
            usages.put(index.key(), usage);
        }
        return usages;
    }

    /// For each age, the earliest time by which all older transactions are known to have ended.
    private static NavigableMap<Long, Instant> earliestByAge(List<Row> horizons) {
        NavigableMap<Long, Instant> earliest = new TreeMap<>();
        horizons.sort(Comparator.comparingLong(row -> row.number("age")));
        for (Row horizon : horizons) {
            if (earliest.isEmpty()
                    || ended(horizon).isBefore(earliest.lastEntry().getValue())) {
                earliest.put(horizon.number("age"), ended(horizon));
            }
        }
        return earliest;
    }

    /// All transactions of more than the row's `age` had ended by then.
    private static Instant ended(Row row) {
        return row.get("ended", Instant.class);
    }
}
