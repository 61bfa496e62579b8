package dev.pgfrag.advisor.step;

import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.source.TableLoad;
import dev.pgfrag.storage.stats.Counting;
import java.util.HexFormat;
import java.util.stream.Collectors;

/// The SQL with which a script that runs unattended looks at the step that is due. It needs no privilege. It takes the
/// step's facts and the run's limits from psql's variables, so a script holds it once for all steps. It finds the
/// index by OID, so that a name in any encoding will do.
public final class StepQueries {
    public static final String NOW = "round(extract(epoch FROM clock_timestamp())::numeric, 3)";

    /// The server's WAL so far, in bytes. Before 18 nothing tells one session's from the others'.
    public static final String WAL_POSITION = "(pg_current_wal_insert_lsn() - '0/0')::int8";

    /// Whether the step reads pages of its table, and so sets hint bits.
    private static final String READS_TABLE = ":'pgfrag_action' NOT IN ('drop', 'upkeep')";

    /// Whether it leaves none for a later step to set.
    public static final String READS_WHOLE_TABLE = READS_TABLE + " AND :'pgfrag_action' <> 'summarize'";

    /// A rebuild gives the index another file.
    public static final String FILE_IS_GONE =
            ":'pgfrag_action' <> 'vacuum' AND pg_relation_filenode(:pgfrag_index) IS DISTINCT FROM :pgfrag_file";

    /// Why a step is skipped, in the order of asking. A condition may use the columns of [#MEASURES].
    public enum Skip {
        CHANGED("""
                NOT EXISTS (SELECT FROM pg_class WHERE oid = :pgfrag_table) OR %s
                OR :'pgfrag_relname' <> '' AND NOT EXISTS (
                  SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                   WHERE c.oid = :pgfrag_index AND (nspname, relname) = (:'pgfrag_schema', :'pgfrag_relname'))""".formatted(FILE_IS_GONE)),
        NOT_OWNER(
                ":pgfrag_for_owner AND NOT (SELECT pg_has_role(relowner, 'usage') FROM pg_class WHERE oid = :pgfrag_table)"),
        /// The server would refuse to drop a constraint's index, but not the other two.
        NEEDED("""
                :'pgfrag_action' IN ('drop', 'replace') AND EXISTS (
                  SELECT FROM pg_index WHERE indexrelid = :pgfrag_index AND indisvalid
                     AND (indisreplident OR indisclustered OR indexrelid IN (SELECT conindid FROM pg_constraint)
                          OR :pgfrag_unused_at > 0 AND (indrelid, indkey[0]) IN (
                               SELECT conrelid, unnest(conkey) FROM pg_constraint WHERE contype = 'f')))"""),
        /// Only the OID proves that it still has the same definition.
        SURVIVOR_GONE(
                ":pgfrag_survivor <> 0 AND NOT EXISTS (SELECT FROM pg_index WHERE indexrelid = :pgfrag_survivor AND indisvalid)"),
        SCANNED(":pgfrag_unused_at > 0 AND pg_stat_get_numscans(:pgfrag_index) > 0"),
        USE_UNKNOWN("""
                :pgfrag_unused_at > 0 AND (
                  NOT current_setting('track_counts')::bool
                  OR %s
                  OR (SELECT %s
                        FROM pg_database d WHERE datname = current_database()) > to_timestamp(:pgfrag_unused_at))""".formatted(
                Counting.HAS_STANDBYS.replace("\n", "\n  "), Counting.CLEARED.replace("\n", "\n" + " ".repeat(13)))),
        OUTGROWN("growth > 1.25"),
        NO_TIME(NOW + " + growth * :pgfrag_seconds > :pgfrag_start + :pgfrag_window"),
        NO_ROOM("""
                EXISTS (SELECT FROM unnest(:'pgfrag_room'::int8[], :'pgfrag_needs'::int8[]) WITH ORDINALITY s (room, need, n)
                         WHERE need > 0 AND growth * need > room
                            OR n = :pgfrag_wal_kept_in AND wal > 0 AND growth * need + :pgfrag_written + wal > room)"""),
        TOO_MUCH_WAL("wal > 0 AND :pgfrag_written + wal > :pgfrag_max_wal"),
        TOO_LARGE_A_SORT("""
                growth * :pgfrag_sort_files
                  > (SELECT nullif(setting::int8, -1) * 1024 FROM pg_settings WHERE name = 'temp_file_limit')"""),
        HINDERED("NOT " + IS_UNHINDERED),
        LEFTOVER("EXISTS (SELECT " + LEFTOVERS + ")");

        private final String condition;

        Skip(String condition) {
            this.condition = condition;
        }

        public String condition() {
            return condition;
        }
    }

    /// A DO block that waits for the transactions which are in a step's way when it starts. Most roles cannot see
    /// how old another's transaction is, so it looks whether they end. It reads the settings of [#awaiting],
    /// and leaves the processes that remain in `pgfrag.hindered_by`.
    ///
    /// A concurrent rebuild does not wait for the snapshot of a VACUUM. Autovacuum, which has no user, gives its
    /// lock up unless it runs to prevent wraparound. Another build keeps its lock across its transactions.
    public static final String WAIT = """
            DECLARE
              target oid := current_setting('pgfrag.target');
              give_up timestamptz := clock_timestamp() + current_setting('pgfrag.patience')::float8 * interval '1 s';
              ahead text[];
              builders int[];
              processes text;
            BEGIN
              SELECT array_agg(l.virtualtransaction), array_agg(l.pid) FILTER (WHERE mode = 'ShareUpdateExclusiveLock')
                INTO ahead, builders
                FROM pg_locks l LEFT JOIN pg_stat_activity a USING (pid)
               WHERE l.pid IS DISTINCT FROM pg_backend_pid()
                 AND (l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
                      AND l.relation IN (SELECT oid FROM pg_class WHERE target IN (oid, reltoastrelid))
                      AND (a.usesysid IS NOT NULL OR l.pid IS NULL
                           OR (SELECT age(relfrozenxid) FROM pg_class WHERE oid = l.relation)
                              > current_setting('autovacuum_freeze_max_age')::int)
                      OR current_setting('pgfrag.snapshots')::bool AND a.datname = current_database()
                      AND a.backend_xmin IS NOT NULL AND a.usesysid IS NOT NULL
                      AND a.pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum));
              LOOP
                SELECT string_agg(DISTINCT coalesce('process ' || pid, 'a prepared transaction'), ', ') INTO processes
                  FROM pg_locks
                 WHERE virtualtransaction = ANY (ahead) OR pid = ANY (builders) AND mode = 'ShareUpdateExclusiveLock';
                EXIT WHEN processes IS NULL OR clock_timestamp() > give_up;
                PERFORM pg_sleep(0.05);
              END LOOP;
              PERFORM set_config('pgfrag.hindered_by', coalesce(processes, ''), false);
              IF processes IS NOT NULL THEN
                RAISE WARNING 'in the way: %', processes;
              END IF;
            END""";

    private static final String IS_UNHINDERED = "current_setting('pgfrag.hindered_by') = ''";

    /// The server numbers a leftover whose name is taken, and the phase that failed decides between `_ccnew` and
    /// `_ccold`. So the catalog is asked, which also spares a valid index that happens to have such a name.
    private static final String LEFTOVER_NAME = "'_cc(new|old)[0-9]*$'";

    static final String ALL_LEFTOVERS = "FROM pg_index JOIN pg_class c ON c.oid = indexrelid"
            + " WHERE NOT indisvalid AND relname ~ " + LEFTOVER_NAME;

    static final String DROP_EACH = "SELECT 'DROP INDEX CONCURRENTLY ' || indexrelid::regclass";

    /// What a failed rebuild of this index left: its new copy, whose name starts as its own does, or after the swap the
    /// index itself. A rebuild by way of the table leaves a copy of each index, and a replacement the new index.
    private static final String LEFTOVERS = """
            FROM pg_index JOIN pg_class c ON c.oid = indexrelid
             WHERE NOT indisvalid AND CASE :'pgfrag_action'
                   WHEN 'rebuild' THEN indrelid = :pgfrag_table AND relname ~ %1$s
                    AND (c.oid = :pgfrag_index
                         OR indkey = (SELECT indkey FROM pg_index WHERE indexrelid = :pgfrag_index)
                         AND starts_with((SELECT relname FROM pg_class WHERE oid = :pgfrag_index),
                                         regexp_replace(relname, '_ccnew[0-9]*$', '')))
                   WHEN 'rebuild table' THEN relname ~ %1$s
                    AND indrelid IN (SELECT oid FROM pg_class WHERE :pgfrag_table IN (oid, reltoastrelid))
                   WHEN 'replace' THEN indrelid = :pgfrag_table AND relname = :'pgfrag_new_name' END""".formatted(LEFTOVER_NAME);

    /// A query for the statements that drop them. While another session builds, there are none.
    public static final String DROP_LEFTOVERS = DROP_EACH + "\n" + LEFTOVERS
            + "\n   AND pg_has_role(relowner, 'usage') AND has_schema_privilege(relnamespace, 'usage')\n   AND "
            + IS_UNHINDERED;

    /// A FROM list of one row. `growth` is the factor by which the table, its rows or the index have grown since the
    /// plan, beyond what any table in use does. `wal` is the most that the step would write now. Asking for a size
    /// takes a lock, so a step that is hindered goes by its plan.
    public static final String MEASURES = """
            (SELECT greatest(1, max(pg_relation_size(t.oid) / (1.02 * nullif(:pgfrag_table_bytes, -1) + 65536)),
                             max(pg_stat_get_live_tuples(t.oid) / (1.02 * nullif(:pgfrag_rows, -1) + 1000)),
                             max(pg_relation_size(i.oid) / (1.02 * :pgfrag_index_bytes + 65536))) AS growth,
                    coalesce(max(%s * block_size)
                             FILTER (WHERE %s
                               AND t.oid <> ALL (:'pgfrag_scanned'::oid[])), 0) AS scanned_bytes
               FROM pg_class t LEFT JOIN pg_class i ON i.oid = :pgfrag_index, int8(current_setting('block_size')) block_size,
                    LATERAL (SELECT pg_relation_size(t.oid) / block_size AS pages OFFSET 0) size
              WHERE t.oid = :pgfrag_table AND :'pgfrag_action' <> 'drop' AND %s) measured,
            LATERAL (SELECT growth * :pgfrag_wal + %s * scanned_bytes AS wal) due""".formatted(
                    TableLoad.SCANNED_PAGES.formatted("pages").replace("\n", "\n" + " ".repeat(10)),
                    READS_TABLE,
                    IS_UNHINDERED,
                    TableLoad.WAL_FOR_EACH_BYTE);

    private StepQueries() {}

    /// A query that prepares [#WAIT]. Only a concurrent build waits for snapshots too, and not just for locks.
    ///
    /// @param needed a condition without which nothing is waited for
    public static String awaiting(String needed) {
        return """
                SELECT set_config('pgfrag.target', CASE WHEN %1$s THEN :'pgfrag_table' ELSE '0' END, false),
                       set_config('pgfrag.snapshots', (%1$s AND :'pgfrag_action' IN ('rebuild', 'rebuild table', 'replace'))::text, false),
                       set_config('pgfrag.patience', least(:pgfrag_patience, :pgfrag_start + :pgfrag_window
                                                           - %2$s)::text, false)""".formatted(needed, NOW);
    }

    /// On one line, and whatever `standard_conforming_strings` is.
    public static String literal(String text) {
        String escaped = text.codePoints()
                .mapToObj(c -> c == '\\' || Identifier.isUnprintable(c)
                        ? "\\u" + HexFormat.of().toHexDigits((char) c)
                        : c == '\'' ? "''" : Character.toString(c))
                .collect(Collectors.joining());
        return (escaped.contains("\\") ? "E'" : "'") + escaped + "'";
    }
}
