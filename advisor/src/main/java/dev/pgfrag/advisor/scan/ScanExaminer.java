package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.btree.FromEntries;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.source.Heap;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.TableFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Works a request out against each index while its pages are open. There is nothing to scan of a damaged or invalid
/// index.
public record ScanExaminer(ScanRequest request) implements Examination<Optional<PreparedScan>> {

    @Override
    public Needs needs() {
        return Needs.of(Depth.ENTRIES).withPages();
    }

    @Override
    public boolean accepts(Index index) {
        return BTreeReader.reads(index);
    }

    @Override
    public Optional<PreparedScan> examine(Reading reading) throws IOException {
        Index index = reading.index();
        // A route without pages is an error, and no sign of a broken tree.
        index.pages();
        Segments table = request.heap() ? tableFile(index) : null;
        Entries entries = BTreeReader.writtenEntries(reading).orElse(null);
        if (entries == null) {
            return Optional.empty();
        }
        Outline.Builder build = new Outline.Builder();
        FromEntries.forecast(index, entries, request.whatIf(), build);
        Outline current = entries.outline();
        List<ScanNote> assumptions = new ArrayList<>();
        Stretch range = switch (request.range()) {
            case Range.Keys keys -> {
                KeyBounds bounds = KeyBounds.of(index, keys);
                assumptions.addAll(bounds.assumptions());
                yield bounds.locate(
                        entries, index.filesMayLag() && !entries.tree().isWhole());
            }
            case Range.Shares(double from, double to) ->
                from == to
                        ? Stretch.EMPTY
                        : Stretch.ofLeaves(current, (int) (current.leafCount() * from / 100), (int)
                                Math.ceil(current.leafCount() * to / 100));
        };
        long excess = request.heap() ? range.entries() - TableOrder.MOST_ENTRIES : 0;
        Stretch reach = excess <= 0
                ? range
                : Stretch.ofEntries(current, range.firstEntry() + excess / 2, range.endEntry() - excess / 2);
        TableOrder rows = request.heap() ? new TableOrder(index, entries, reach, table) : null;
        return Optional.of(new PreparedScan(
                index,
                request,
                current,
                current.ordered(),
                build.build(current.entries()),
                range,
                reach,
                rows,
                List.copyOf(assumptions)));
    }

    /// Null for pages that come over SQL: the model needs no table.
    private static @Nullable Segments tableFile(Index index) throws IOException {
        Optional<Heap> heap = index.source().heap();
        if (heap.isEmpty()) {
            throw new ReadException(new ScanNote.TableUnknown());
        }
        TableFile table = heap.flatMap(Heap::whole).orElse(null);
        if (table == null) {
            return null;
        }
        try {
            return Segments.find(table.firstSegment(), table.directory().geometry());
        } catch (NoSuchFileException e) {
            throw new ReadException(new ScanNote.TableMissing(table.firstSegment()), e);
        }
    }
}
