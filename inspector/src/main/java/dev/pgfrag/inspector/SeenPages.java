package dev.pgfrag.inspector;

import dev.pgfrag.inspector.Inspection.PagesOfKind;
import dev.pgfrag.inspector.Inspection.Shape;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What one pass in physical order learns of every page of an open index, of whatever method. Threads may record
/// different blocks at once, and the sums are for after the pass.
@SuppressWarnings("EnumOrdinal") // They never leave this class.
public abstract class SeenPages {
    private static final PageType[] TYPES = PageType.values();

    /// @param pages like `fills`, by type
    /// @param steps see [Shape#fill]
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Sums(long[] pages, double[] fills, long[] steps) {}

    private final OpenIndex open;
    private final byte[] types;
    private @Nullable Sums sums;

    /// The live leaves in key order, if the method has one.
    protected int[] leaves = {};

    /// A block is unreadable until it is recorded, so that it is not mistaken for a good one.
    protected SeenPages(OpenIndex open) {
        this.open = open;
        types = new byte[open.relation().blockCount()];
        Arrays.fill(types, (byte) PageType.UNREADABLE.ordinal());
    }

    /// From 0 to 1. It means something only where the type [has items][PageType#hasItems()].
    public abstract double fill(int block);

    public final OpenIndex open() {
        return open;
    }

    public final Index index() {
        return open.index();
    }

    public final Relation relation() {
        return open.relation();
    }

    /// What is wrong so far. Whoever reads deeper adds to it.
    public final Findings findings() {
        return open.findings();
    }

    public final int blockCount() {
        return types.length;
    }

    public final boolean contains(int block) {
        return block >= 0 && block < types.length;
    }

    public final PageType type(int block) {
        return TYPES[types[block]];
    }

    public final int leafCount() {
        return leaves.length;
    }

    /// The block of the leaf at this place in key order, from 0.
    public final int leaf(int position) {
        return leaves[position];
    }

    public final long count(PageType type) {
        return sums().pages[type.ordinal()];
    }

    /// Those that occur, in the order of their declaration.
    public final List<PagesOfKind> kinds() {
        return Stream.of(TYPES)
                .filter(type -> count(type) > 0)
                .map(type -> new PagesOfKind(type, count(type), meanFillPercent(type)))
                .toList();
    }

    public final Shape shape(List<Long> pagesPerLevel) {
        List<Long> fill = Arrays.stream(sums().steps).boxed().toList();
        return new Shape(pagesPerLevel, fill, count(PageType.ZERO), count(PageType.UNREADABLE));
    }

    protected final void recordType(int block, PageType type) {
        types[block] = (byte) type.ordinal();
    }

    private @Nullable Double meanFillPercent(PageType type) {
        return type.hasItems() ? IndexStats.round(100 * sums().fills[type.ordinal()] / count(type)) : null;
    }

    private Sums sums() {
        if (sums == null) {
            sums = new Sums(new long[TYPES.length], new double[TYPES.length], new long[Shape.FILL_STEPS]);
            for (int block = 0; block < types.length; block++) {
                double fill = fill(block);
                sums.pages[types[block]]++;
                sums.fills[types[block]] += fill;
                sums.steps[Shape.fillStep(fill)] += type(block).holdsRecords() ? 1 : 0;
            }
        }
        return sums;
    }
}
