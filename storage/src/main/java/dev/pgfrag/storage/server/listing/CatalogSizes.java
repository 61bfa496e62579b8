package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import java.util.List;

/// The sizes of the indexes of one database's system catalogs.
public final class CatalogSizes {
    /// `pg_relation_size` would wait for a catalog that is being rewritten.
    private static final String QUERY = """
            select case when c.oid in (select relation from pg_locks where mode = 'AccessExclusiveLock')
                        then c.relpages::int8 * current_setting('block_size')::int
                        else pg_relation_size(c.oid) end
              from pg_index i join pg_class c on c.oid = i.indexrelid
             where i.indrelid::int8 < ? and (? or not c.relisshared)""";

    private CatalogSizes() {}

    /// @param withShared whether to count those that all databases share
    public static List<Long> read(DatabaseChannel channel, boolean withShared) throws ReadException {
        return channel.query(QUERY, row -> row.getLong(1), Definition.FIRST_USER_OID, withShared);
    }
}
