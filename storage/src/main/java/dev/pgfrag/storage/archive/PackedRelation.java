package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.SegmentedRelation;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.page.Page;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/// A relation in a compressed backup. A page that is not at hand is fetched, which costs a pass over the stream.
final class PackedRelation extends SegmentedRelation {
    /// Enough for the two ends of a range of keys. Whoever needs more would need very many.
    private static final int MOST_FETCHES = 4;

    private final List<PackedFile> files;
    private final boolean skimmed;
    private final List<Fetched> fetched = new ArrayList<>();

    private record Fetched(PackedFile file, PackedFile.Window window) {}

    /// @param skimmed see [SourcePath#skimmed]
    PackedRelation(Segments segments, List<PackedFile> files, boolean skimmed) throws IOException {
        super(segments);
        this.files = files;
        this.skimmed = skimmed;
        for (PackedFile file : files) {
            requireRows(file);
        }
    }

    @Override
    public <P extends Page> P peek(int block, P page) throws IOException {
        return show(block, page, PackedFile.Detail.EXTRACT);
    }

    @Override
    public <P extends Page> P read(int block, P page) throws IOException {
        if (!skimmed) {
            return show(block, page, PackedFile.Detail.WHOLE);
        }
        try {
            return show(block, page, PackedFile.Detail.CHECKSUM);
        } catch (ReadException e) {
            // Readers of a table make do without it, but a broken backup must not end in a clean report.
            throw new UncheckedIOException(e);
        }
    }

    private <P extends Page> P show(int block, P page, PackedFile.Detail detail) throws IOException {
        PackedFile file = files.get(geometry.segment(Objects.checkIndex(block, blockCount)));
        if (!file.show(block % geometry.segmentBlocks(), blockSize, block, page, detail)) {
            requireRows(file);
            fetch(file, geometry.offset(block)).show(geometry.offset(block), blockSize, block, page);
        }
        return page;
    }

    private synchronized PackedFile.Window fetch(PackedFile file, long offset) throws IOException {
        for (Fetched earlier : fetched) {
            if (earlier.file.equals(file) && earlier.window.covers(offset)) {
                return earlier.window;
            }
        }
        if (fetched.size() >= MOST_FETCHES && segments.first().forkSize() > file.mostHeldBytes()) {
            throw new ReadException(BackupNote.Limit.NO_RANDOM_ACCESS);
        }
        fetched.add(new Fetched(file, file.fetch(offset)));
        return fetched.getLast().window;
    }

    /// A `FileSystemException` tells a table's readers that it is out of reach. Any other would mean damage.
    private void requireRows(PackedFile file) throws FileSystemException {
        if (skimmed && file.isDropped()) {
            throw new FileSystemException(
                    segments.first().toString(),
                    null,
                    "no temporary space was left for its rows; decompress the backup");
        }
    }
}
