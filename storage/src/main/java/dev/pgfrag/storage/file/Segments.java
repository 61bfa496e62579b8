package dev.pgfrag.storage.file;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.page.CorruptPageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// The files of one relation fork: `16384`, `16384.1` and so on. As for the server, it ends with the first one that is
/// not full, and a partial last block does not count.
///
/// @param sizes in bytes, one for each segment that belongs to the relation
/// @param flaws a segment that is short or missing although a later one has pages
public record Segments(SourcePath first, Geometry geometry, List<Long> sizes, List<CorruptPageException> flaws) {
    /// How far to look for segments behind a missing one. Listing the directory instead would be quadratic.
    private static final int LONGEST_GAP = 16;

    public static Segments find(SourcePath first, Geometry geometry) throws IOException {
        long size = first.size();
        if (size < 0) {
            // Reading fails with the cause, unless the file has only just appeared.
            first.head(0);
            throw shrank();
        }
        List<Long> sizes = new ArrayList<>();
        while (size >= geometry.segmentBytes()) {
            sizes.add(geometry.segmentBytes());
            size = size(first, sizes.size());
        }
        int last = sizes.size();
        if (size > 0 || last == 0) {
            sizes.add(size);
        }
        if ((long) sizes.size() * geometry.segmentBlocks() > Integer.MAX_VALUE && last > 0) {
            throw new ReadException("more than 2^31 blocks are not supported");
        }
        return new Segments(first, geometry, List.copyOf(sizes), flaws(first, geometry, last, size));
    }

    public SourcePath path(int segment) {
        return path(first, segment);
    }

    public int blockCount() {
        long bytes = (sizes.size() - 1) * geometry.segmentBytes() + sizes.getLast();
        return (int) (bytes / geometry.blockSize());
    }

    /// Fails if a segment has shrunk or vanished since it was found: what was read is then not the relation's state.
    public void confirm() throws ReadException {
        for (int segment = 0; segment < sizes.size(); segment++) {
            if (size(first, segment) < sizes.get(segment)) {
                throw shrank();
            }
        }
    }

    public static ReadException shrank() {
        return new ReadException("the file shrank or vanished while it was read, as after a REINDEX or DROP");
    }

    /// A segment's size in bytes, or -1 if there is none.
    static long size(SourcePath first, int segment) {
        return path(first, segment).size();
    }

    private static SourcePath path(SourcePath first, int segment) {
        return segment == 0 ? first : first.sibling(first.name() + "." + segment);
    }

    private static List<CorruptPageException> flaws(SourcePath first, Geometry geometry, int last, long size) {
        int reach = size < 0 ? LONGEST_GAP : 1;
        for (int later = last + 1; later <= last + reach; later++) {
            if (size(first, later) > 0) {
                int end = last * geometry.segmentBlocks() + (int) (Math.max(size, 0) / geometry.blockSize());
                String state = size < 0 ? "is missing" : "has " + size + " of " + geometry.segmentBytes() + " bytes";
                return List.of(new CorruptPageException(
                        end,
                        "segment " + path(first, last).name() + " " + state + ", yet "
                                + path(first, later).name() + " follows"));
            }
        }
        return List.of();
    }
}
