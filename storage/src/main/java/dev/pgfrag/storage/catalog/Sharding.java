package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.index.Table;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.QualifiedName;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The tables of one database whose rows Citus or TimescaleDB keeps in other tables.
final class Sharding {
    /// A compressed chunk lies here, and inherits from nothing.
    private static final String CHUNK_SCHEMA = "_timescaledb_internal";

    private final Set<QualifiedName> distributed = new HashSet<>();
    private final Set<QualifiedName> hypertables = new HashSet<>();
    private final Set<String> shardIds = new HashSet<>();

    Sharding(Catalogs catalogs) throws IOException {
        for (Row row : catalogs.rows(SystemTable.PG_DIST_PARTITION)) {
            Row table = catalogs.classes.get(row.number("logicalrelid"));
            if (table != null) {
                distributed.add(catalogs.name(table, "rel"));
            }
        }
        for (Row row : catalogs.rows(SystemTable.PG_DIST_SHARD)) {
            shardIds.add(Long.toString(row.number("shardid")));
        }
        for (Row row : catalogs.rows(SystemTable.HYPERTABLE)) {
            hypertables.add(catalogs.spelling.name(row.bytes("schema_name"), row.bytes("table_name")));
        }
    }

    /// What that makes of an index on this table, if anything.
    @Nullable
    Trait trait(Table table) {
        QualifiedName name = table.userTable();
        if (distributed.contains(name)) {
            return Trait.DISTRIBUTED;
        }
        if (hypertables.contains(name)) {
            return Trait.HYPERTABLE;
        }
        boolean part = shardIds.contains(name.name().substring(name.name().lastIndexOf('_') + 1))
                || name.schema().equals(CHUNK_SCHEMA)
                || !Collections.disjoint(hypertables, table.ancestors());
        return part ? Trait.SHARD_OR_CHUNK : null;
    }
}
