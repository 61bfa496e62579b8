package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.ResultColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/// Asks pg_buffercache which blocks of some indexes are in shared buffers.
final class BufferCache {
    private static final String BLOCKS = """
            select c.oid::int8, array_agg(b.relblocknumber::int4) as blocks
            from pg_class c
            join pg_database d on d.datname = current_database()
            join SCHEMA.pg_buffercache b
              on b.relfilenode = pg_relation_filenode(c.oid)
             and b.reldatabase = case when c.relisshared then 0::oid else d.oid end
             and b.reltablespace = case c.reltablespace when 0 then d.dattablespace else c.reltablespace end
            where c.oid = any (?::int8[]::oid[]) and b.relforknumber = 0
            group by c.oid""";

    private BufferCache() {}

    /// By OID. An index with no block there is missing.
    ///
    /// @param schema the extension's, quoted
    static Map<Long, BitSet> read(DatabaseChannel channel, String schema, List<Long> indexes) throws ReadException {
        Object oids = indexes.toArray(Long[]::new);
        return channel.byOid(BLOCKS.replace("SCHEMA", schema), BufferCache::blocks, oids);
    }

    private static BitSet blocks(ResultSet row) throws SQLException {
        BitSet blocks = new BitSet();
        ResultColumns.list(row, "blocks", Integer.class).forEach(blocks::set);
        return blocks;
    }
}
