package dev.pgfrag.storage.server.rows;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.rows.SampleLines.Drawn;
import dev.pgfrag.storage.stats.Activity;
import java.io.IOException;
import java.util.List;

/// Counts a partial index through itself, where its live entries are too few for a sample of pages to find.
///
/// @param blocks how many the count may cost
record PartialCount(SampleQuery.Part part, SampledTable table, long blocks) {
    /// Each entry may cost a block of the table, and LIMIT does not count the dead ones. So the sample stands unless
    /// there is room for all that can be dead.
    Drawn of(Drawn sampled) throws IOException {
        RowSource source = part.source();
        ListedIndex index = source.index();
        long limit = blocks - index.state().size() / index.blockSize() / 2 - mostDead();
        if (sampled.sample().isWhole()
                || sampled.sample().entries() >= limit
                || (table.mayDetoast(index) && sampled.sample().cutShort() != null)) {
            return sampled;
        }
        SampleQuery query = new SampleQuery(List.of(part));
        String covered = " from only %s t where %s limit %s".formatted(source.table(), source.predicate(), limit);
        String rows = "select " + query.selection() + covered;
        if (new Probes(source).accessOf(rows, source.probedBy().subList(0, 1)) == Probes.Access.OTHER) {
            return sampled;
        }
        List<Row> lines;
        try {
            lines = index.budget()
                    .query(
                            Probes.LONGEST,
                            source.guarded(query.of("(select 1::int8) b (n), (" + rows + ") e", "null", true)));
        } catch (QueryException e) {
            if (e.fault() != QueryException.Fault.CANCELLED) {
                throw e;
            }
            return sampled;
        }
        Drawn counted = new SampleLines(lines).drawn(part, new long[1], 1);
        return counted.sample().entries() < limit ? counted : sampled;
    }

    private long mostDead() {
        Activity.Rows counted = part.index().state().activity().rows();
        long entries = part.index().state().size() / IndexTuple.TID_SIZE;
        return counted != null && counted.recounted() ? Math.min(entries, counted.dead()) : entries;
    }
}
