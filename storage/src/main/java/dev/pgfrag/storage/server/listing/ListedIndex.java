package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.TableBudget;
import java.util.List;

/// One index as its server listed it, with the way to ask for more. It is always named by OID.
public record ListedIndex(
        DatabaseChannel channel,
        ServerFacts server,
        Extensions extensions,
        Throttle throttle,
        TableBudget budget,
        Definition definition,
        IndexState state) {
    public static final String DROPPED = "dropped, or replaced by a concurrent rebuild, during the run";

    public static List<Long> oids(List<ListedIndex> indexes) {
        return indexes.stream().map(ListedIndex::oid).toList();
    }

    public long oid() {
        return definition.oid();
    }

    /// Whether its pages or statistics are of use, which those of an invalid index or an extension's method are not.
    public boolean canBeJudged() {
        return definition.method() != AccessMethod.OTHER && !definition.is(Trait.INVALID);
    }

    /// Whether pgstattuple has a function that takes it.
    public boolean hasFigures() {
        return canBeJudged() && definition.method().statsFunction() != null;
    }

    /// Whether that function is pgstatindex, which counts leaves.
    public boolean hasLeafFigures() {
        return hasFigures() && definition.method().canOrder();
    }

    public int blockSize() {
        return server.blockSize();
    }

    /// The size of its table now, in bytes.
    public long tableSize() throws ReadException {
        return sizeOf(definition.table().oid(), "main");
    }

    /// The size of a fork of the index or of its table now, in bytes.
    public long sizeOf(long relation, String fork) throws ReadException {
        Row row = channel.one("select pg_relation_size(?::oid, ?::text) as size", relation, fork);
        if (!row.has("size")) {
            throw new ReadException(DROPPED);
        }
        return row.number("size");
    }
}
