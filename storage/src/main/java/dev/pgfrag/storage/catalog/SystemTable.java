package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.ReadException;
import java.util.Locale;
import java.util.Map;

/// The catalogs that describe an index.
public enum SystemTable {
    PG_TABLESPACE(1213),
    PG_ATTRIBUTE(1249),
    PG_CLASS(1259),
    PG_DATABASE(1262),
    PG_AM(2601),
    PG_AMPROC(2603),
    PG_CONSTRAINT(2606),
    PG_DEPEND(2608),
    PG_INDEX(2610),
    PG_INHERITS(2611),
    PG_NAMESPACE(2615),
    PG_OPCLASS(2616),
    PG_COLLATION(3456),
    // Those of Citus and TimescaleDB, which most databases lack.
    PG_DIST_PARTITION("pg_catalog"),
    PG_DIST_SHARD("pg_catalog"),
    HYPERTABLE("_timescaledb_catalog");

    /// 0 for an extension's.
    final long oid;

    public final String schema;

    SystemTable(long oid) {
        this.oid = oid;
        schema = "pg_catalog";
    }

    SystemTable(String schema) {
        oid = 0;
        this.schema = schema;
    }

    public boolean isBuiltIn() {
        return oid != 0;
    }

    /// A row that another refers to.
    <T> T find(Map<Long, T> rows, long key) throws ReadException {
        T row = rows.get(key);
        if (row == null) {
            throw new ReadException(relname() + " has no row for OID " + key);
        }
        return row;
    }

    public String relname() {
        return name().toLowerCase(Locale.ROOT);
    }
}
