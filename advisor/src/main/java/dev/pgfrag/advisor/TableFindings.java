package dev.pgfrag.advisor;

import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.inspector.table.DeadRowCounter;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.TableFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// The dead rows of each table, counted once however many indexes ask.
final class TableFindings {
    /// A table that cannot be read costs the forecast its certainty and nothing more.
    record Finding(@Nullable DeadRows deadRows, @Nullable String failure) {
        static final Finding NONE = new Finding(null, null);

        static Finding failed(IOException failure) throws InterruptedIOException {
            Workers.checkInterrupt();
            return new Finding(null, ReadException.describe(failure));
        }

        Forecast explain(Forecast forecast) {
            return failure == null ? forecast : forecast.withCaveat(new Caveat.TableUnreadable(failure));
        }
    }

    /// A lock for each table, so that a large one holds up only its own indexes.
    private static final class Slot {
        private @Nullable Finding finding;

        synchronized Finding get(TableFile table) throws InterruptedIOException {
            if (finding == null) {
                try {
                    finding = new Finding(DeadRowCounter.count(table), null);
                } catch (IOException e) {
                    finding = Finding.failed(e);
                }
            }
            return finding;
        }
    }

    private final Map<Path, Slot> slots = new ConcurrentHashMap<>();

    /// A running server's commit log lags as its tables do, and would make recent rows look dead. So its counters serve
    /// instead of its files.
    Finding of(Index index) throws InterruptedIOException {
        if (index.activity() != null) {
            return of(index.activity());
        }
        return index.evidence() instanceof Evidence.FilePages files && files.table() != null
                ? of(files.table())
                : Finding.NONE;
    }

    static Finding of(Activity activity) {
        Activity.Rows rows = activity.rows();
        return rows == null
                ? Finding.NONE
                : new Finding(new DeadRows(rows.dead(), rows.live() + rows.dead(), false, false), null);
    }

    private Finding of(TableFile table) throws InterruptedIOException {
        return slots.computeIfAbsent(table.firstSegment().shown(), _ -> new Slot())
                .get(table);
    }
}
