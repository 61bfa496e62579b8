package dev.pgfrag.storage.server.rows;

import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.KeySample;
import dev.pgfrag.storage.source.RowSample;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.source.TableRows;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/// The rows of one listed index.
public record RowSampler(ListedIndex listed, Samples samples) implements TableRows {
    @Override
    public RowSample sample(Index index, Demand demand) throws IOException {
        try {
            return samples.sample(new Samples.Asker(index, listed), demand);
        } catch (QueryException e) {
            throw closed(e);
        }
    }

    @Override
    public KeySample keys() throws IOException {
        try {
            return samples.onPages(listed, (table, source) -> new KeySampler(table, source).sample());
        } catch (QueryException e) {
            throw closed(e);
        }
    }

    @Override
    public List<DatedRow> dated(double share) throws IOException {
        return samples.onPages(listed, (table, source) -> RowDates.read(table, source, share));
    }

    @Override
    public OptionalLong planningBuffers(long most) throws IOException {
        return PlannerProbe.buffers(listed, samples.sources(), most);
    }

    @Override
    public boolean isChosen() {
        return samples.areChosen();
    }

    private static IOException closed(QueryException e) {
        return e.fault() == QueryException.Fault.CONNECTION_LOST
                ? e
                : new TableRows.ClosedException(new RowsNote.Failed(e.note()), e);
    }
}
