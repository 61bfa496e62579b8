package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Expression;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.index.Table;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.AccessMethod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Joins the catalogs of one database into the definitions of its indexes.
public final class DefinitionReader {
    /// Hears of each index that the catalogs describe only in part. Their pages reach the disk at different moments,
    /// so in files that is no damage short of a clean shutdown.
    public interface GapListener {
        void found(long indexOid, String cause);
    }

    private static final char RELKIND_INDEX = 'i';
    private static final char RELKIND_PARTITIONED_INDEX = 'I';
    private static final char RELKIND_TOAST = 't';
    private static final char DEPENDENCY_EXTENSION = 'e';

    private final Catalogs catalogs;
    private final Map<Long, Row> tablespaces;
    private final Lineage lineage = new Lineage();
    private final Sharding sharding;

    /// By child. A damaged catalog costs only the indexes that depend on the rows that it lacks.
    private final Map<Long, ReadException> unnamedParents = new HashMap<>();

    private final Set<Long> parents = new HashSet<>();
    private final Map<Long, String> methodNames = new HashMap<>();

    /// The tables that extensions have made, and their TOAST tables.
    private final Set<Long> ofExtensions = new HashSet<>();

    /// Null if unknown, and then any unique index may serve a constraint.
    private final @Nullable Set<Long> ofConstraints;

    private DefinitionReader(Catalogs catalogs) throws IOException {
        this.catalogs = catalogs;
        for (Row link : catalogs.rows(SystemTable.PG_DEPEND, oid -> oid == SystemTable.PG_CLASS.oid)) {
            Row table = catalogs.classes.get(link.number("objid"));
            if (table != null && link.letter("deptype") == DEPENDENCY_EXTENSION) {
                ofExtensions.add(table.number("oid"));
                ofExtensions.add(table.number("reltoastrelid"));
            }
        }
        sharding = new Sharding(catalogs);
        ofConstraints = ofConstraints(catalogs);
        tablespaces = catalogs.byOid(SystemTable.PG_TABLESPACE, _ -> true);
        for (Row link : catalogs.rows(SystemTable.PG_INHERITS)) {
            parents.add(link.number("inhparent"));
            Row child = catalogs.classes.get(link.number("inhrelid"));
            if (child != null) {
                link(child.number("oid"), link.number("inhparent"), !child.flag("relispartition"));
            }
        }
        for (Row relation : catalogs.classes.values()) {
            if (relation.number("reltoastrelid") != 0) {
                link(relation.number("reltoastrelid"), relation.number("oid"), false);
            }
        }
    }

    /// Every index without partitions, by schema and name. A foreign table gives its parent's index no partition.
    public static List<Definition> read(Catalogs catalogs, GapListener gaps) throws IOException {
        return new DefinitionReader(catalogs).read(gaps);
    }

    /// Nothing else depends on pg_constraint, so a copy that lacks it, or has it damaged, is still read.
    private static @Nullable Set<Long> ofConstraints(Catalogs catalogs) {
        try {
            return catalogs.current
                    ? catalogs.rows(SystemTable.PG_CONSTRAINT).stream()
                            .map(row -> row.number("conindid"))
                            .collect(Collectors.toSet())
                    : null;
        } catch (IOException _) {
            return null;
        }
    }

    private List<Definition> read(GapListener gaps) throws IOException {
        List<Row> rows = catalogs.rows(SystemTable.PG_INDEX);
        ColumnReader columns = new ColumnReader(catalogs, rows);
        List<Definition> indexes = new ArrayList<>();
        Map<Long, Row> unlisted = new TreeMap<>(catalogs.classes);
        for (Row row : rows) {
            long oid = row.number("indexrelid");
            unlisted.remove(oid);
            try {
                Row index = catalogs.relation(oid);
                char kind = index.letter("relkind");
                if (kind == RELKIND_INDEX
                        || (kind == RELKIND_PARTITIONED_INDEX && row.flag("indisvalid") && !parents.contains(oid))) {
                    indexes.add(definition(row, index, catalogs.relation(row.number("indrelid")), columns));
                }
            } catch (ReadException e) {
                gaps.found(oid, ReadException.cause(e));
            } catch (IndexOutOfBoundsException _) {
                gaps.found(oid, "its rows in pg_index and pg_attribute disagree");
            }
        }
        // A page of zeros is legal in a catalog, so the rows that it once held show only by what refers to them.
        unlisted.forEach((oid, relation) -> {
            if (relation.letter("relkind") == RELKIND_INDEX) {
                gaps.found(oid, "pg_index has no row for " + catalogs.text(relation, "relname"));
            }
        });
        indexes.sort(Comparator.comparing(Definition::name));
        return indexes;
    }

    private Definition definition(Row row, Row index, Row table, ColumnReader reader) throws ReadException {
        long oid = index.number("oid");
        long tableOid = table.number("oid");
        ReadException unnamed = unnamedParents.getOrDefault(oid, unnamedParents.get(tableOid));
        if (unnamed != null) {
            throw unnamed;
        }
        ColumnReader.Columns described = reader.read(row);
        List<Column> columns = described.columns();
        Row tablespace = tablespaces.get(index.number("reltablespace"));
        Table on = new Table(
                tableOid,
                catalogs.name(table, "rel"),
                lineage.owners(tableOid),
                lineage.ancestors(tableOid),
                table.number("reltoastrelid") != 0,
                new Table.Counted((float) table.real("reltuples"), Integer.toUnsignedLong(table.integer("relpages"))));
        return new Definition(
                catalogs.spelling.database(),
                oid,
                catalogs.name(index, "rel"),
                on,
                AccessMethod.of(index.number("relam")),
                methodName(index.number("relam")),
                columns,
                Objects.checkIndex(row.integer("indnkeyatts") - 1, columns.size()) + 1,
                Options.parse(index.list("reloptions", String.class), row.flag("indisunique")),
                traits(row, index, table, sharding.trait(on)),
                tablespace == null ? null : catalogs.text(tablespace, "spcname"),
                lineage.owners(oid),
                described.terms(),
                row.has("indpred")
                        ? Expression.of(row.orNull("indpred", byte[].class), catalogs.printed(oid, 0))
                        : null);
    }

    /// Only the name depends on pg_am, so a copy that lacks it is still read.
    private String methodName(long relam) {
        AccessMethod method = AccessMethod.of(relam);
        return method != AccessMethod.OTHER
                ? method.word()
                : methodNames.computeIfAbsent(relam, _ -> {
                    try {
                        return catalogs.text(
                                SystemTable.PG_AM.find(catalogs.byOid(SystemTable.PG_AM, _ -> true), relam), "amname");
                    } catch (IOException _) {
                        return method.word();
                    }
                });
    }

    private Set<Trait> traits(Row row, Row index, Row table, @Nullable Trait sharded) {
        Set<Trait> traits = EnumSet.allOf(Trait.class);
        traits.removeIf(trait -> !switch (trait) {
            case UNIQUE -> row.flag("indisunique");
            case PRIMARY_KEY -> row.flag("indisprimary");
            case EXCLUSION -> row.flag("indisexclusion");
            case PARTIAL -> row.has("indpred");
            case INVALID -> !row.flag("indisvalid");
            case UNLOGGED -> index.letter("relpersistence") == 'u';
            case TEMPORARY -> index.letter("relpersistence") == 't';
            case SYSTEM -> table.number("oid") < Definition.FIRST_USER_OID;
            case SHARED -> index.flag("relisshared");
            case TOAST -> table.letter("relkind") == RELKIND_TOAST;
            case DEFERRABLE -> !row.flag("indimmediate");
            case EXTENSION -> ofExtensions.contains(table.number("oid"));
            case CONSTRAINT ->
                row.flag("indisprimary")
                        || row.flag("indisexclusion")
                        || (row.flag("indisunique")
                                && (ofConstraints == null || ofConstraints.contains(index.number("oid"))));
            case REFERENCING -> row.has("referencing") && row.flag("referencing");
            case NULLS_NOT_DISTINCT -> row.has("indnullsnotdistinct") && row.flag("indnullsnotdistinct");
            case REPLICA_IDENTITY -> row.flag("indisreplident");
            case CLUSTERED -> row.flag("indisclustered");
            case NO_PARTITIONS -> index.letter("relkind") == RELKIND_PARTITIONED_INDEX;
            case DISTRIBUTED, HYPERTABLE, SHARD_OR_CHUNK -> trait == sharded;
        });
        return traits;
    }

    private void link(long child, long parent, boolean inherits) {
        try {
            lineage.add(child, parent, catalogs.name(catalogs.relation(parent), "rel"), inherits);
        } catch (ReadException e) {
            unnamedParents.put(child, e);
        }
    }
}
