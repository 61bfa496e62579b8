package dev.pgfrag.advisor.step;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.name.QualifiedName;
import java.util.HexFormat;
import java.util.stream.Collectors;

/// The SQL with which a script that runs unattended looks at one index. It needs no privilege. It finds the index by
/// OID, so that a name in any encoding will do.
public record Watch(long index, long table, long filenode, QualifiedName name) {
    /// A DO block that waits for the transactions which are in a step's way when it starts. Most roles cannot see
    /// how old another's transaction is, so it looks whether they end. It reads the settings of [#waitSettings],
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

    static final String IS_UNHINDERED = "current_setting('pgfrag.hindered_by') = ''";

    /// For an index that a catalog describes.
    public static Watch of(Index index) {
        Definition definition = requireNonNull(index.definition());
        return new Watch(definition.oid(), definition.table().oid(), index.filenode(), definition.name());
    }

    /// The columns of a query that prepares [#WAIT].
    ///
    /// @param patience an expression for the seconds to wait
    /// @param forSnapshots whether the step would wait for snapshots too, and not only for locks on its table
    public String waitSettings(String patience, boolean forSnapshots) {
        return "set_config('pgfrag.target', '" + table + "', false), set_config('pgfrag.snapshots', '" + forSnapshots
                + "', false), set_config('pgfrag.patience', (" + patience + ")::text, false)";
    }

    /// Whether the index has the file and the name that it had. A rebuild gives it another file.
    public String isAsPlanned() {
        return "SELECT pg_relation_filenode(c.oid) = " + filenode
                + (name.stored() == null
                        ? " AND (nspname, relname) = (" + literal(name.schema()) + ", " + literal(name.name()) + ")"
                        : "")
                + " FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = " + index;
    }

    public String tableExists() {
        return "SELECT true FROM pg_class WHERE oid = " + table;
    }

    public String fileIsGone() {
        return "pg_relation_filenode(" + index + ") IS DISTINCT FROM " + filenode;
    }

    /// A query for the statements that drop what an interrupted rebuild of this index left: its new copy, whose name
    /// starts as its own does, or after the swap the index itself. While another session builds, there are none.
    public String dropLeftovers() {
        return "SELECT 'DROP INDEX CONCURRENTLY ' || c.oid::regclass FROM pg_index i JOIN pg_class c ON c.oid = indexrelid"
                + " WHERE indrelid = " + table + " AND NOT indisvalid AND relname ~ '_cc(new|old)[0-9]*$' AND (c.oid = "
                + index + " OR strpos((SELECT relname FROM pg_class WHERE oid = " + index
                + "), regexp_replace(relname, '_ccnew[0-9]*$', '')) = 1 AND indkey = (SELECT indkey FROM pg_index"
                + " WHERE indexrelid = " + index + ")) AND pg_has_role(relowner, 'usage')"
                + " AND has_schema_privilege(relnamespace, 'usage') AND " + IS_UNHINDERED;
    }

    public String size() {
        return "coalesce(pg_relation_size(" + index + "), 0)";
    }

    /// The name outlives a concurrent rebuild, and the OID does not.
    public String nameHash() {
        return "coalesce((SELECT md5(relname) FROM pg_class WHERE oid = " + index + "), '')";
    }

    /// 0 if the index is gone.
    ///
    /// @param hash an expression for what [#nameHash()] gave
    public String sizeByName(String hash) {
        return "coalesce((SELECT pg_relation_size(oid) FROM pg_class JOIN pg_index ON indexrelid = oid WHERE indrelid = "
                + table + " AND md5(relname) = " + hash + "), 0)";
    }

    /// On one line, and whatever `standard_conforming_strings` is.
    private static String literal(String text) {
        String escaped = text.codePoints()
                .mapToObj(c -> c == '\\' || Identifier.isUnprintable(c)
                        ? "\\u" + HexFormat.of().toHexDigits((char) c)
                        : c == '\'' ? "''" : Character.toString(c))
                .collect(Collectors.joining());
        return (escaped.contains("\\") ? "E'" : "'") + escaped + "'";
    }
}
