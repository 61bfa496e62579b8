package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.outline.Outlines;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A request worked out against an index's outlines. It holds no page, so it outlives the open relation.
///
/// @param ordered the current leaves in block order
/// @param reach the range, or as much of its middle as `table` can hold
/// @param table null without table fetches
public record PreparedScan(
        Index index,
        ScanRequest request,
        Outline current,
        Outline ordered,
        Outline rebuilt,
        Stretch range,
        Stretch reach,
        @Nullable TableOrder table,
        List<ScanNote> assumptions) {
    /// For full scans of the index alone, which need nothing but its outlines.
    public static PreparedScan ofAll(Index index, Outlines outlines, ScanRequest request) {
        Outline current = outlines.current();
        Stretch all = Stretch.ofLeaves(current, 0, current.leafCount());
        return new PreparedScan(
                index, request, current, current.ordered(), outlines.rebuilt(), all, all, null, List.of());
    }

    int blockSize() {
        return index.source().blockSize();
    }

    /// The result where nothing was scanned.
    Scans unscanned(@Nullable Device device, List<ScanNote> notes) {
        return new Scans(index.version(), device, coverage(List.of()), List.of(), List.of(), null, null, notes);
    }

    /// That many leaves from the middle of the range.
    Stretch middle(int leaves) {
        int first = reach.firstLeaf() + (reach.leaves() - leaves) / 2;
        return new Stretch(
                first,
                first + leaves,
                Math.max(reach.firstEntry(), current.firstRank(first)),
                Math.min(reach.endEntry(), current.firstRank(first + leaves)));
    }

    /// Short scans that start at random entries. Asking for more places adds to the same ones.
    List<Stretch> places(int count, int length) {
        Random random = new Random(request.seed());
        long entries = Math.min(length, reach.entries());
        List<Stretch> places = new ArrayList<>();
        while (places.size() < count) {
            long first = reach.firstEntry() + random.nextLong(reach.entries() - entries + 1);
            places.add(Stretch.ofEntries(current, first, first + entries));
        }
        return places;
    }

    Coverage coverage(List<Stretch> stretches) {
        long leaves = stretches.stream().mapToLong(Stretch::leaves).sum();
        return new Coverage(
                request.range(),
                request.length(),
                stretches.size(),
                stretches.isEmpty() ? 0 : stretches.getFirst().entries(),
                Math.min(leaves, range.leaves()),
                range.leaves(),
                current.leafCount());
    }

    /// For each variant, the reads of these stretches of the current layout.
    List<Trial> trials(List<Variant> variants, List<Stretch> stretches) {
        Map<Direction, List<int[]>> fetches = new EnumMap<>(Direction.class);
        List<Trial> trials = new ArrayList<>();
        for (Variant variant : variants) {
            List<int[]> heap = fetches.computeIfAbsent(
                    variant.direction(),
                    way -> stretches.stream()
                            .map(stretch -> table == null ? new int[0] : table.fetches(stretch, way))
                            .toList());
            trials.add(new Trial(
                    variant,
                    IntStream.range(0, stretches.size())
                            .mapToObj(n -> readsOf(variant, stretches.get(n), heap.get(n)))
                            .toList()));
        }
        return trials;
    }

    private ScanReads readsOf(Variant variant, Stretch stretch, int[] fetches) {
        int distance = variant.io() == Io.PREFETCH ? request.prefetchDistance() : 0;
        Outline outline = switch (variant.layout()) {
            case CURRENT -> current;
            case ORDERED -> ordered;
            case REBUILT -> rebuilt;
        };
        Stretch leaves = variant.layout() == ScanLayout.REBUILT
                ? Stretch.ofEntries(rebuilt, stretch.firstEntry(), stretch.endEntry())
                : stretch;
        // A plain index scan unpins a leaf while it fetches rows, unless the index is unlogged. Before PostgreSQL 18, a
        // backward scan then has to get the leaf again for its left link, which is one more buffer hit.
        boolean revisits = request.heap()
                && variant.direction() == Direction.BACKWARD
                && index.version().rereadsLeftLinks()
                && !index.is(Trait.UNLOGGED);
        return new ScanReads(outline, leaves, variant.direction(), fetches, distance, revisits ? 2 : 1);
    }
}
