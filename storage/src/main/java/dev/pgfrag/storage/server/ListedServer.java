package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.source.LiveServer;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.StatisticsGap;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The server of a listed index, whichever route that takes.
record ListedServer(ListedIndex listed, Batches batches, IndexRoutes otherRoutes) implements LiveServer {
    private static final String BUFFERED_BLOCKS = """
            select c.oid::int8, array_agg(b.relblocknumber::int4) as blocks
            from pg_class c
            join pg_database d on d.datname = current_database()
            join SCHEMA.pg_buffercache b
              on b.relfilenode = pg_relation_filenode(c.oid)
             and b.reldatabase = case when c.relisshared then 0::oid else d.oid end
             and b.reltablespace = case c.reltablespace when 0 then d.dattablespace else c.reltablespace end
            where c.oid = any (?::int8[]::oid[]) and b.relforknumber = 0
            group by c.oid""";

    @Override
    public long filenode() {
        return listed.state().filenode();
    }

    @Override
    public Activity activity() {
        return listed.state().activity();
    }

    @Override
    public StatisticsGap statisticsGap() {
        return listed.state().statisticsGap();
    }

    @Override
    public long sharedBuffersBytes() {
        return listed.server().sharedBuffersBytes();
    }

    @Override
    public Optional<Map<Long, BitSet>> bufferedBlocks(List<Long> indexes) throws ReadException {
        Optional<String> schema = listed.extensions().bufferCacheSchema();
        return schema.isEmpty()
                ? Optional.empty()
                : Optional.of(listed.channel()
                        .byOid(BUFFERED_BLOCKS.replace("SCHEMA", schema.get()), ListedServer::blocks, indexes));
    }

    @Override
    public Optional<CurrentPages> currentPages(Collection<Integer> blocks) throws IOException {
        return otherRoutes.allowsPages()
                ? Optional.of(
                        new RemotePages(listed, batches, false).openSparse().current(blocks))
                : Optional.empty();
    }

    @Override
    public KeyPart keyPart(int place, String value) throws ReadException {
        return ServerKeyPart.of(listed.channel(), listed.definition(), place, value);
    }

    @Override
    public void confirm(boolean afresh) throws ReadException {
        if (afresh || listed.definition().is(Trait.INVALID) || !batches.isConfirmed(listed)) {
            String change =
                    IndexQueries.changes(listed.channel(), List.of(listed)).get(listed.oid());
            if (change != null) {
                throw new ReadException(change);
            }
        }
    }

    private static BitSet blocks(Row row) {
        BitSet blocks = new BitSet();
        row.list("blocks", Integer.class).forEach(blocks::set);
        return blocks;
    }
}
