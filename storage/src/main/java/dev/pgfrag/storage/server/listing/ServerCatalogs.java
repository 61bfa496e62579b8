package dev.pgfrag.storage.server.listing;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.catalog.Attribute;
import dev.pgfrag.storage.catalog.Catalogs;
import dev.pgfrag.storage.catalog.SystemTable;
import dev.pgfrag.storage.connection.Session;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.index.EqualImage;
import dev.pgfrag.storage.index.Spelling;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.Patience;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One snapshot of a database's catalogs, with the indexes on the tables that a selection can lead to.
public final class ServerCatalogs extends Catalogs {
    /// A few characters have two codes, of which only one comes back.
    private static final String NAMES = """
            select stored, utf8
            from (select relname from pg_class union select nspname from pg_namespace
                  union select attname from pg_attribute
                  union select spcname from pg_tablespace where oid in (select reltablespace from pg_class)) names (name),
              convert_to(name, 'SQL_ASCII') stored, convert_to(name, 'UTF8') utf8
            where name !~ '^[ -~]*$' and convert(utf8, 'UTF8', getdatabaseencoding()) = stored""";

    /// Printing an expression locks its table for a moment, so those of a locked table go without.
    private static final String PRINTED = """
            with closed as materialized (
              select relation from pg_locks
              where locktype = 'relation' and mode = 'AccessExclusiveLock'
                and database = (select oid from pg_database where datname = current_database()))
            select i.indexrelid, n,
              convert_to(case when n = 0 then pg_get_expr(i.indpred, i.indrelid)
                              else pg_get_indexdef(i.indexrelid, n, false) end, 'SQL_ASCII') as words
            from pg_index i, generate_series(0, i.indnatts) n
            where i.indexrelid = any (?::int8[]::oid[]) and (n = 0 or i.indkey[n - 1] = 0)
              and i.indrelid not in (table closed)""";

    private final Map<SystemTable, List<Row>> rows = new EnumMap<>(SystemTable.class);

    private final Map<List<Long>, String> printed = new HashMap<>();

    public ServerCatalogs(DatabaseChannel channel, Database database, ServerVersion version, Selection selection)
            throws IOException {
        super(spelling(channel, database), version, bpchar(channel, version), true);
        read(channel, version, selection);
        classes.putAll(byOid(SystemTable.PG_CLASS, _ -> true));
        schemas.putAll(byOid(SystemTable.PG_NAMESPACE, _ -> true));
        for (Row row : rows(SystemTable.PG_ATTRIBUTE)) {
            Layout layout = Layout.of(row.integer("attlen"), row.letter("attalign"));
            String name = spelling.text(row.bytes("attname"));
            add(new Attribute(
                    row.key(),
                    row.integer("attnum"),
                    name,
                    row.number("atttypid"),
                    layout,
                    row.number("attcollation")));
        }
        print(
                channel,
                rows(SystemTable.PG_INDEX).stream()
                        .filter(index -> index.has("indexprs") || index.has("indpred"))
                        .map(Row::key)
                        .toList());
    }

    /// One character that Unicode lacks fails the query. The names are then read as they are from files.
    private static Spelling spelling(DatabaseChannel channel, Database database) throws ReadException {
        Map<ByteBuffer, String> converted = new HashMap<>();
        if (!database.encoding().equals(UTF_8)) {
            for (Row row : channel.unlessRefused(NAMES)) {
                converted.put(ByteBuffer.wrap(row.bytes("stored")), new String(row.bytes("utf8"), UTF_8));
            }
        }
        return new Spelling(database, converted);
    }

    @Override
    protected List<Row> rows(SystemTable table, LongPredicate wanted) {
        return rows.getOrDefault(table, List.of());
    }

    @Override
    protected @Nullable String printed(long index, int place) {
        return printed.get(List.of(index, (long) place));
    }

    private static EqualImage bpchar(DatabaseChannel channel, ServerVersion version) throws ReadException {
        return version.deduplicates()
                        && channel.one("select btequalimage('bpchar'::regtype) as equal")
                                .flag("equal")
                ? EqualImage.YES
                : EqualImage.NO;
    }

    private void read(DatabaseChannel channel, ServerVersion version, Selection selection) throws ReadException {
        // Only ASCII is sure to be spelled alike here and in the database's encoding.
        Optional<String[]> names = selection
                .names()
                .filter(all -> US_ASCII.newEncoder().canEncode(String.join("", all)))
                .map(all -> all.toArray(String[]::new));
        List<String> present = channel.query(CatalogQueries.OF_EXTENSIONS).stream()
                .map(row -> row.text("name"))
                .toList();
        List<SystemTable> tables = Stream.of(SystemTable.values())
                .filter(table -> table.isBuiltIn() || present.contains(table.schema + "." + table.relname()))
                .toList();
        StringJoiner sql = new StringJoiner("; ").add("set transaction isolation level repeatable read");
        names.ifPresent(_ -> sql.add(CatalogQueries.RELATIONS));
        tables.stream().map(new CatalogQueries(version, names.isPresent())::of).forEach(sql::add);
        Object[] parameters = names.stream().toArray();
        Iterator<List<Row>> results =
                channel.run(new Session.Request(sql.toString(), parameters)).listIterator(names.isPresent() ? 1 : 0);
        tables.forEach(table -> rows.put(table, results.next()));
    }

    /// The query fails if a lock is taken, or an index dropped, while it runs. Nothing depends on the words.
    private void print(DatabaseChannel channel, List<Long> indexes) throws ReadException {
        for (Row row : indexes.isEmpty()
                ? List.<Row>of()
                : channel.with(Patience.never()).unlessRefused(PRINTED, indexes)) {
            if (row.has("words")) {
                printed.put(List.of(row.key(), row.number("n")), spelling.text(row.bytes("words")));
            }
        }
    }
}
