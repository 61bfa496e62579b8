package dev.pgfrag.storage.server.listing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.EqualImage;
import dev.pgfrag.storage.index.Expression;
import dev.pgfrag.storage.index.Lineage;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.index.Sharding;
import dev.pgfrag.storage.index.Table;
import dev.pgfrag.storage.index.Term;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.ResultColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Reads the definitions of one database's indexes. The queries touch only catalogs, so no lock on a table stalls them.
///
/// Names come as bytes: a SQL_ASCII database may hold some that no conversion to UTF-8 would let through.
public final class Definitions {

    private static final int FIRST_WITH_NULLS_NOT_DISTINCT = 15;

    /// From a relation to those that stand for it: a partition's parent, a TOAST table's owner, and the tables that it
    /// inherits from.
    private static final String LINKS = """
            with recursive link (child, owner, inherits) as materialized (
              select inhrelid, inhparent, not relispartition from pg_inherits join pg_class on oid = inhrelid
               union all select reltoastrelid, oid, false from pg_class where reltoastrelid <> 0),
            """;

    /// The tables that have one of these names or an index of such a name, and all that they stand for.
    private static final String TABLES = LINKS + """
            named (oid) as (
              select oid from pg_class where relname = any (?::text[]::name[])
               union select child from link join named on named.oid = link.owner)
            select distinct coalesce(i.indrelid, named.oid) from named left join pg_index i on i.indexrelid = named.oid""";

    /// Its parameters are whether all tables are wanted, and if not, which.
    private static final String WANTED = "(? or i.indrelid = any (?::int8[]::oid[]))";

    private static final String OWNERS = LINKS + """
            chain as (
              select * from link where child in (select unnest(array[indexrelid, indrelid]) from pg_index i where %s)
               union select link.* from link join chain on chain.owner = link.child)
            select chain.child, chain.inherits, c.oid, convert_to(n.nspname, 'SQL_ASCII') as schema,
                   convert_to(c.relname, 'SQL_ASCII') as name
              from chain
              join pg_class c on c.oid = chain.owner
              join pg_namespace n on n.oid = c.relnamespace""".replace("%s", WANTED);

    /// `datlocprovider` came with 15, and JSON lets one query ask all versions for it.
    private static final String COLUMNS = """
            with db as materialized (
              select coalesce(to_jsonb(d) ->> 'datlocprovider', 'c') as provider, datcollate::text as locale
                from pg_database d where datname = current_database())
            select i.indexrelid, convert_to(coalesce(t.attname, a.attname), 'SQL_ASCII') as name, a.attlen, a.attalign,
                   coalesce(o.opcintype, a.atttypid) as type, o.opcname, p.amproc::oid as equal_image,
                   i.indoption[a.attnum - 1] as option, c.oid is not null as collated,
                   coalesce(c.collisdeterministic, true) as deterministic,
                   case when c.oid = 100 then db.provider else c.collprovider::text end as provider,
                   case when c.oid = 100 then db.locale else c.collcollate::text end as locale,
                   i.indkey[a.attnum - 1] as source, coalesce(t.atttypid, a.atttypid) as source_type,
                   t.attcollation as source_collation, o.oid as class, o.opcdefault, c.oid as collation,
                   convert_to(os.nspname, 'SQL_ASCII') as class_schema, convert_to(o.opcname, 'SQL_ASCII') as class_name,
                   convert_to(cs.nspname, 'SQL_ASCII') as collation_schema,
                   convert_to(c.collname, 'SQL_ASCII') as collation_name,
                   case when i.indkey[a.attnum - 1] = 0 then convert_to(i.indexprs, 'SQL_ASCII') end as trees,
                   a.attoptions,
                   (o.opcfamily, o.opcintype) in (select amprocfamily, amproclefttype from pg_amproc where amprocnum = 11)
                     as sorts,
                   case when o.opcmethod = 3580 then array(
                     select attalign::text || attlen::text from pg_attribute
                      where attrelid = i.indrelid and attnum between 1 and t.attnum - 1 order by attnum) end as layouts
              from db, pg_index i
              join pg_attribute a on a.attrelid = i.indexrelid and a.attnum > 0
              left join pg_attribute t on t.attrelid = i.indrelid and t.attnum = i.indkey[a.attnum - 1]
              left join pg_opclass o on o.oid = i.indclass[a.attnum - 1]
              left join pg_amproc p on p.amprocfamily = o.opcfamily and p.amprocnum = 4
                                   and p.amproclefttype = o.opcintype and p.amprocrighttype = o.opcintype
              left join pg_collation c on c.oid = i.indcollation[a.attnum - 1]
              left join pg_namespace os on os.oid = o.opcnamespace
              left join pg_namespace cs on cs.oid = c.collnamespace
             where %s
             order by i.indexrelid, a.attnum""".replace("%s", WANTED);

    private static final String INDEXES = """
            select c.oid, convert_to(n.nspname, 'SQL_ASCII') as schema, convert_to(c.relname, 'SQL_ASCII') as name,
                   c.relam, c.reloptions, c.relpersistence, c.relisshared, s.spcname, t.reltuples, t.relpages,
                   (select convert_to(amname, 'SQL_ASCII') from pg_am where oid = c.relam) as method,
                   i.indrelid, convert_to(t.relname, 'SQL_ASCII') as table_name, t.relkind as table_kind,
                   t.reltoastrelid <> 0 as toasted, i.indnkeyatts, i.indisunique, i.indisprimary, i.indisexclusion,
                   i.indisvalid, i.indimmediate, i.indpred is not null as partial,
                   convert_to(i.indpred, 'SQL_ASCII') as predicate, i.indisreplident, i.indisclustered,
                   %n as nulls_not_distinct,
                   c.oid in (select conindid from pg_constraint) as of_constraint,
                   (t.oid, i.indkey[0]) in (select conrelid, unnest(conkey) from pg_constraint where contype = 'f')
                     as referencing,
                   t.oid in (select unnest(array[m.oid, m.reltoastrelid]) from pg_depend join pg_class m on m.oid = objid
                              where classid = 'pg_class'::regclass and refclassid = 'pg_extension'::regclass
                                and deptype = 'e') as of_extension
              from pg_index i
              join pg_class c on c.oid = i.indexrelid
                             and (c.relkind = 'i' or i.indrelid not in (select inhparent from pg_inherits))
              join pg_class t on t.oid = i.indrelid
              join pg_namespace n on n.oid = c.relnamespace
              left join pg_tablespace s on s.oid = c.reltablespace
             where %s""".replace("%s", WANTED);

    private final Database database;
    private final ServerVersion version;
    private final ServerNames names;
    private final EqualImage bpchar;
    private final Sharding sharding;
    private final Lineage lineage = new Lineage();
    private final Map<Long, List<Column>> columns = new HashMap<>();
    private final Map<Long, List<Term>> terms = new HashMap<>();

    private Definitions(
            Database database, ServerVersion version, ServerNames names, EqualImage bpchar, Sharding sharding) {
        this.sharding = sharding;
        this.bpchar = bpchar;
        this.names = names;
        this.database = database;
        this.version = version;
    }

    /// Every index without partitions on the tables that a selection can lead to, by schema and name. One that is
    /// created
    /// between the queries is left for the next run.
    public static List<Definition> read(
            DatabaseChannel channel, Database database, ServerVersion version, Selection selection)
            throws ReadException {
        ServerNames spelling = ServerNames.read(channel, database);
        Definitions reader = new Definitions(
                database, version, spelling, bpchar(channel, version), ShardedTables.read(channel, spelling));
        // Only ASCII is sure to be spelled alike here and in the database's encoding.
        Optional<List<String>> names =
                selection.names().filter(all -> US_ASCII.newEncoder().canEncode(String.join("", all)));
        boolean all = names.isEmpty();
        long[] tables = all ? new long[0] : tables(channel, names.get());
        channel.forEach(OWNERS, reader::addOwner, all, tables);
        channel.forEach(COLUMNS, reader::addColumn, all, tables);
        String nullsNotDistinct = version.major() >= FIRST_WITH_NULLS_NOT_DISTINCT ? "i.indnullsnotdistinct" : "false";
        List<Definition> found =
                channel.query(INDEXES.replace("%n", nullsNotDistinct), reader::definition, all, tables).stream()
                        .flatMap(Optional::stream)
                        .sorted(Comparator.comparing(Definition::name))
                        .toList();
        return PrintedExpressions.addTo(found, channel, reader.names);
    }

    /// The releases that stopped deduplicating `char(n)` left the catalog alone, and changed what this function says.
    private static EqualImage bpchar(DatabaseChannel channel, ServerVersion version) throws ReadException {
        return version.deduplicates() && channel.one("select btequalimage('bpchar'::regtype)", row -> row.getBoolean(1))
                ? EqualImage.YES
                : EqualImage.NO;
    }

    private static long[] tables(DatabaseChannel channel, List<String> names) throws ReadException {
        return channel.query(TABLES, row -> row.getLong(1), (Object) names.toArray(String[]::new)).stream()
                .mapToLong(Long::longValue)
                .toArray();
    }

    private void addOwner(ResultSet row) throws SQLException {
        lineage.add(row.getLong("child"), row.getLong("oid"), name(row, "name"), row.getBoolean("inherits"));
    }

    private void addColumn(ResultSet row) throws SQLException {
        String name = text(row, "name");
        long type = row.getLong("type");
        Layout layout = Layout.of(row.getInt("attlen"), ResultColumns.letter(row, "attalign"));
        String operatorClass = row.getString("opcname");
        Column column = operatorClass == null
                ? Column.included(name, type, layout)
                : Column.key(
                        name,
                        type,
                        operatorClass,
                        layout,
                        row.getInt("option"),
                        row.getBoolean("collated")
                                && Column.sortsByBytes(
                                        operatorClass, ResultColumns.letter(row, "provider"), row.getString("locale")),
                        EqualImage.of(
                                version, row.getLong("equal_image"), type, row.getBoolean("deterministic"), bpchar));
        List<Term> before = terms.computeIfAbsent(row.getLong("indexrelid"), _ -> new ArrayList<>());
        before.add(term(row, (int)
                before.stream().filter(term -> term.expression() != null).count()));
        columns.computeIfAbsent(row.getLong("indexrelid"), _ -> new ArrayList<>())
                .add(column);
    }

    /// @param expressions how many of the columns before it are expressions
    private Term term(ResultSet row, int expressions) throws SQLException {
        int source = row.getInt("source");
        Expression expression = source == 0 ? Expression.member(tree(row, "trees"), expressions, null) : null;
        return new Term(
                source,
                expression,
                row.getLong("class") == 0
                        ? null
                        : Term.Choice.operatorClass(
                                row.getLong("class"),
                                names.name(row.getBytes("class_schema"), row.getBytes("class_name")),
                                row.getBoolean("opcdefault"),
                                row.getLong("type"),
                                row.getLong("source_type")),
                row.getLong("collation") == 0
                        ? null
                        : Term.Choice.collation(
                                row.getLong("collation"),
                                names.name(row.getBytes("collation_schema"), row.getBytes("collation_name")),
                                row.getLong("source_collation"),
                                expression),
                new Term.Support(
                        ResultColumns.list(row, "attoptions", String.class),
                        row.getBoolean("sorts"),
                        ResultColumns.list(row, "layouts", String.class).stream()
                                .map(layout -> Layout.of(Integer.parseInt(layout.substring(1)), layout.charAt(0)))
                                .toList()));
    }

    private static @Nullable String tree(ResultSet row, String column) throws SQLException {
        byte[] stored = row.getBytes(column);
        return stored == null ? null : new String(stored, ISO_8859_1);
    }

    private Optional<Definition> definition(ResultSet row) throws SQLException {
        long oid = row.getLong("oid");
        long table = row.getLong("indrelid");
        List<Column> own = columns.get(oid);
        if (own == null) {
            return Optional.empty();
        }
        Table on = new Table(
                table,
                name(row, "table_name"),
                lineage.owners(table),
                lineage.ancestors(table),
                row.getBoolean("toasted"),
                new Table.Counted(row.getFloat("reltuples"), row.getLong("relpages")));
        return Optional.of(new Definition(
                database,
                oid,
                name(row, "name"),
                on,
                AccessMethod.of(row.getLong("relam")),
                text(row, "method"),
                List.copyOf(own),
                row.getInt("indnkeyatts"),
                Options.parse(ResultColumns.list(row, "reloptions", String.class), row.getBoolean("indisunique")),
                sharding.traits(on, traits(row)),
                row.getString("spcname"),
                lineage.owners(oid),
                List.copyOf(requireNonNull(terms.get(oid))),
                row.getBoolean("partial") ? Expression.of(tree(row, "predicate"), null) : null));
    }

    private static Set<Trait> traits(ResultSet row) throws SQLException {
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        for (Trait trait : Trait.values()) {
            boolean holds = switch (trait) {
                case UNIQUE -> row.getBoolean("indisunique");
                case PRIMARY_KEY -> row.getBoolean("indisprimary");
                case EXCLUSION -> row.getBoolean("indisexclusion");
                case PARTIAL -> row.getBoolean("partial");
                case INVALID -> !row.getBoolean("indisvalid");
                case UNLOGGED -> ResultColumns.letter(row, "relpersistence") == 'u';
                case TEMPORARY -> ResultColumns.letter(row, "relpersistence") == 't';
                case SYSTEM -> row.getLong("indrelid") < Definition.FIRST_USER_OID;
                case SHARED -> row.getBoolean("relisshared");
                case TOAST -> ResultColumns.letter(row, "table_kind") == 't';
                case DEFERRABLE -> !row.getBoolean("indimmediate");
                case EXTENSION -> row.getBoolean("of_extension");
                case CONSTRAINT -> row.getBoolean("indisprimary") || row.getBoolean("of_constraint");
                case REFERENCING -> row.getBoolean("referencing");
                case NULLS_NOT_DISTINCT -> row.getBoolean("nulls_not_distinct");
                case REPLICA_IDENTITY -> row.getBoolean("indisreplident");
                case CLUSTERED -> row.getBoolean("indisclustered");
                case NO_PARTITIONS -> ResultColumns.letter(row, "table_kind") == 'p';
                case DISTRIBUTED, HYPERTABLE, SHARD_OR_CHUNK -> false;
            };
            if (holds) {
                traits.add(trait);
            }
        }
        return traits;
    }

    /// An index is always in its table's schema.
    private QualifiedName name(ResultSet row, String column) throws SQLException {
        return names.name(row.getBytes("schema"), row.getBytes(column));
    }

    private String text(ResultSet row, String column) throws SQLException {
        return names.text(row.getBytes(column));
    }
}
