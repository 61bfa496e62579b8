package dev.pgfrag.inspector.table;

import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.source.Heap;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.TableFile;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// The dead rows of the tables of one run. Each table is read once, however many of its indexes ask.
public final class Tables {

    /// What came of reading a table. Both are null for an index whose table has no file in sight.
    public record TableReading(
            @Nullable DeadRows deadRows, @Nullable TableNote failure) {
        public static final TableReading NONE = new TableReading(null, null);
    }

    /// A lock for each table, so that a large one holds up only its own indexes.
    private static final class Slot {
        private @Nullable DeadRows deadRows;
        private @Nullable IOException failure;
    }

    private final Map<Path, Slot> slots = new ConcurrentHashMap<>();

    private final OptionalInt mostPages;

    /// @param mostPages of each table; empty for as many as an exact answer is worth
    public Tables(OptionalInt mostPages) {
        this.mostPages = mostPages;
    }

    /// Fails where the table is damaged, since nothing can be promised of a rebuild from it.
    public TableReading of(Index index) throws IOException {
        TableFile table = index.source().heap().flatMap(Heap::whole).orElse(null);
        if (table == null) {
            return TableReading.NONE;
        }

        Slot slot = slots.computeIfAbsent(table.firstSegment().shown(), _ -> new Slot());
        synchronized (slot) {
            if (slot.deadRows == null && slot.failure == null) {
                try {
                    slot.deadRows = DeadRowSearch.run(table, mostPages);
                } catch (IOException e) {
                    Workers.checkInterrupt();
                    slot.failure = e;
                }
            }
            return new TableReading(slot.deadRows, slot.failure == null ? null : TableNote.excuse(index, slot.failure));
        }
    }

    /// Why the dead rows of an index's table are not known.
    public sealed interface TableNote extends Note {

        /// Fails where the table is damaged.
        static TableNote excuse(Index index, IOException failure) throws ReadException {
            TableFile table = index.source().heap().flatMap(Heap::whole).orElse(null);
            // People copy an index without its table, and may be allowed to read only the one.
            if (table == null || !table.settled() || failure instanceof FileSystemException) {
                return new Unreadable(Note.of(failure));
            }
            throw new ReadException(new BrokenTable(table.firstSegment().toString(), Note.of(failure)), failure);
        }

        /// The table is out of reach, which costs a forecast its certainty and nothing more.
        record Unreadable(Note cause) implements TableNote {}

        /// The files of a cleanly stopped cluster are not as the server left them.
        record BrokenTable(String file, Note cause) implements TableNote {}
    }
}
