package dev.pgfrag.advisor.cache;

import dev.pgfrag.advisor.cache.CacheSnapshot.Sighting;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.IndexOnServer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Which blocks of some indexes are in a server's shared buffers. pg_buffercache visits every buffer, so it is asked
/// once for each database.
final class SharedBuffers {
    private static final String SIZE = "select pg_size_bytes(current_setting('shared_buffers'))";

    private static final String BLOCKS = """
            select c.oid::int8, array_agg(b.relblocknumber::int4)
            from pg_class c
            join pg_database d on d.datname = current_database()
            join SCHEMA.pg_buffercache b
              on b.relfilenode = pg_relation_filenode(c.oid)
             and b.reldatabase = case when c.relisshared then 0::oid else d.oid end
             and b.reltablespace = case c.reltablespace when 0 then d.dattablespace else c.reltablespace end
            where c.oid = any (?::oid[]) and b.relforknumber = 0
            group by c.oid""";

    /// What one database showed.
    ///
    /// @param obstacle a sentence on why there are no `blocks`
    private record View(
            @Nullable Long bytes,
            Map<Long, BitSet> blocks,
            @Nullable String obstacle) {}

    private final Map<Long, View> byDatabase = new HashMap<>();

    /// Indexes without a connection are passed over.
    SharedBuffers(List<Index> indexes) {
        Map<Long, IndexOnServer> servers = new HashMap<>();
        Map<Long, List<Long>> oids = new HashMap<>();
        for (Index index : indexes) {
            IndexOnServer live = index.onServer();
            Definition definition = index.definition();
            if (live != null && definition != null) {
                servers.putIfAbsent(definition.database().oid(), live);
                oids.computeIfAbsent(definition.database().oid(), _ -> new ArrayList<>())
                        .add(definition.oid());
            }
        }
        servers.forEach((database, live) ->
                byDatabase.put(database, ask(live, oids.getOrDefault(database, List.of()))));
    }

    /// The setting `shared_buffers`; null without a connection.
    @Nullable
    Long bytes(Index index) {
        View view = view(index);
        return view == null ? null : view.bytes;
    }

    Sighting of(Index index) {
        View view = view(index);
        if (view == null || index.definition() == null) {
            return Sighting.NONE;
        }
        return view.obstacle != null
                ? new Sighting(null, view.obstacle)
                : new Sighting(view.blocks.getOrDefault(index.definition().oid(), new BitSet()), null);
    }

    private @Nullable View view(Index index) {
        return index.definition() == null
                ? null
                : byDatabase.get(index.definition().database().oid());
    }

    private static View ask(IndexOnServer server, List<Long> oids) {
        Long bytes = null;
        try {
            bytes = server.query(SIZE, row -> row.getLong(1)).getFirst();
            Optional<String> schema = server.schemaOf("pg_buffercache");
            if (schema.isEmpty()) {
                return new View(
                        bytes, Map.of(), "What is in shared buffers shows after CREATE EXTENSION pg_buffercache.");
            }
            String array = oids.stream().map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
            Map<Long, BitSet> blocks = new HashMap<>();
            server.query(BLOCKS.replace("SCHEMA", schema.get()), SharedBuffers::blocks, array)
                    .forEach(index -> blocks.put(index.getKey(), index.getValue()));
            return new View(bytes, blocks, null);
        } catch (ReadException e) {
            boolean refused = e instanceof QueryException query && query.kind() == QueryException.Kind.NOT_ALLOWED;
            return new View(
                    bytes,
                    Map.of(),
                    "What is in shared buffers is unknown: " + e.getMessage()
                            + (refused ? "; the role pg_monitor may read pg_buffercache." : "."));
        }
    }

    private static Map.Entry<Long, BitSet> blocks(ResultSet row) throws SQLException {
        BitSet blocks = new BitSet();
        for (Integer block : (Integer[]) row.getArray(2).getArray()) {
            blocks.set(block);
        }
        return Map.entry(row.getLong(1), blocks);
    }
}
