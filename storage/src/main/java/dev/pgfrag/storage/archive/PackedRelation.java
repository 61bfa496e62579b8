package dev.pgfrag.storage.archive;

import static java.util.Objects.requireNonNull;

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
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/// A relation in a compressed backup. A page that is not at hand is fetched, which costs a pass over the stream.
final class PackedRelation extends SegmentedRelation {
    /// Enough for the two ends of a range of keys. Whoever needs more would need very many.
    private static final int MOST_FETCHES = 4;

    private final List<PackedFile> files;
    private final boolean skimmed;
    private final int segmentBlocks;
    private final AtomicReferenceArray<Extract.@Nullable Reader> readers;
    private final List<Fetched> fetched = new ArrayList<>();

    private record Fetched(PackedFile file, PackedFile.Window window) {}

    /// @param skimmed see [SourcePath#skimmed]
    PackedRelation(Segments segments, List<PackedFile> files, boolean skimmed) throws IOException {
        super(segments);
        this.files = files;
        this.skimmed = skimmed;
        segmentBlocks = segments.geometry().segmentBlocks();
        readers = new AtomicReferenceArray<>(files.size());
        for (PackedFile file : files) {
            if (skimmed && file.isDropped()) {
                throw dropped();
            }
        }
    }

    @Override
    public <P extends Page> P peek(int block, P page) throws IOException {
        return show(block, page, true, -1);
    }

    @Override
    public <P extends Page> P read(int block, P page) throws IOException {
        if (!skimmed) {
            return show(block, page, false, -1);
        }
        try {
            return show(block, page, true, block);
        } catch (ReadException e) {
            // Readers of a table make do without it, but a broken backup must not end in a clean report.
            throw new UncheckedIOException(e);
        }
    }

    /// @param partly whether the page's extract will do
    /// @param checked see [Extract.Reader#read]
    private <P extends Page> P show(int block, P page, boolean partly, int checked) throws IOException {
        int segment = Objects.checkIndex(block, blockCount) / segmentBlocks;
        int number = block % segmentBlocks;
        long offset = (long) number * blockSize;
        PackedFile file = files.get(segment);
        PackedFile.Window window = file.held();
        if (window == null && !file.isBestFetched() && fits(file)) {
            Extract extract = file.extract();
            if (skimmed && extract.isDropped()) {
                throw dropped();
            }
            BackupStore.Item kept = file.kept(number);
            if (kept != null || extract.hasWhole(number) || (partly && !extract.isDropped())) {
                page.moveTo(
                        kept != null ? kept.bytes() : reader(segment, extract).read(number, checked),
                        0,
                        blockSize,
                        block);
                return page;
            }
        }
        (window != null ? window : fetch(file, offset)).show(offset, blockSize, block, page);
        return page;
    }

    /// Whether the extract has pages of the right size, which it has to guess where a file begins with an empty one.
    private boolean fits(PackedFile file) throws IOException {
        return file.extract().blockSize == blockSize;
    }

    private Extract.Reader reader(int segment, Extract extract) {
        return requireNonNull(readers.updateAndGet(segment, known -> known != null ? known : extract.new Reader()));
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
    private FileSystemException dropped() {
        return new FileSystemException(
                segments.first().toString(), null, "no temporary space was left for its rows; decompress the backup");
    }
}
