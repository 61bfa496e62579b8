package dev.pgfrag.storage.index;

import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.CacheHints;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.Optional;

/// Chosen pages of an index's table, read within the run's rate.
public interface TablePages {
    @FunctionalInterface
    interface Reader {
        void read(Page page) throws IOException;
    }

    /// The ID that the next transaction gets. Files tell it as of the last checkpoint.
    long nextTransaction() throws IOException;

    /// Blocks past the table's end are left out.
    ///
    /// @param blocks in ascending order
    void read(int[] blocks, Reader reader) throws IOException;

    /// Empty where the route does not reach them.
    static Optional<TablePages> of(Index index) {
        return switch (index.evidence()) {
            case Evidence.FilePages files
            when files.table() != null -> Optional.of(new InFile(files.table(), files.throttle()));
            case Evidence.RemotePages remote -> remote.server().tablePages();
            default -> Optional.empty();
        };
    }

    record InFile(TableFile file, Throttle throttle) implements TablePages {
        @Override
        public long nextTransaction() {
            return file.directory().control().nextTransaction();
        }

        @Override
        public void read(int[] blocks, Reader reader) throws IOException {
            try (Relation table = throttle.pace(file.open())) {
                CacheHints hints = table.hints();
                Page page = new Page();
                for (int block : blocks) {
                    if (table.contains(block)) {
                        reader.read(table.read(block, page));
                    }
                }
                hints.doneWith(0, table.blockCount());
            }
        }
    }
}
