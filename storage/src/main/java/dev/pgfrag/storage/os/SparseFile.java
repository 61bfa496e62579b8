package dev.pgfrag.storage.os;

import dev.pgfrag.storage.file.SegmentedRelation;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.SparseRelation;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// A large local relation that is read a block here and a block there. The kernel hears of a batch of blocks before the
/// first is waited for, and reads nothing around them, as it would for a mapping. Only where [OsCache#isSupported()].
public final class SparseFile extends SegmentedRelation implements SparseRelation {
    /// Enough to keep any device busy.
    private static final int IN_FLIGHT_BYTES = 4 << 20;

    /// Asking what is cached takes a mapping, so blocks that lie this near to each other share one.
    private static final int NEAR = 256;

    private final Throttle throttle;
    private final boolean guest;

    private interface Visit {
        void at(Descriptor segment, int[] blocks) throws IOException;
    }

    /// @param guest whether a server may be using the file's cache, which is then left as it was
    public SparseFile(Segments segments, Throttle throttle, boolean guest) {
        super(segments);
        this.throttle = throttle;
        this.guest = guest;
    }

    @Override
    public List<byte[]> fetch(int... blocks) throws IOException {
        List<byte[]> copies = new ArrayList<>();
        for (int[] batch : throttle.batches(blocks, blockSize, IN_FLIGHT_BYTES)) {
            throttle.spend((long) batch.length * blockSize);
            Set<Integer> ours = new HashSet<>();
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment buffer = arena.allocate(blockSize);
                bySegment(batch, arena, (file, some) -> announce(file, some, ours));
                bySegment(batch, arena, (file, some) -> {
                    for (int block : some) {
                        file.read(buffer, geometry.offset(block));
                        copies.add(buffer.toArray(ValueLayout.JAVA_BYTE));
                        if (ours.contains(block)) {
                            file.advise(geometry.offset(block), blockSize, Libc.FADV_DONTNEED);
                        }
                    }
                });
            }
        }
        return copies;
    }

    @Override
    public void close() throws IOException {
        segments.confirm();
    }

    /// A user whom the kernel does not tell hears that every page is cached, and so evicts none.
    ///
    /// @param ours gets the blocks to evict again
    private void announce(Descriptor file, int[] blocks, Set<Integer> ours) throws IOException {
        for (int first = 0, end = 0; first < blocks.length; first = end) {
            while (end < blocks.length && blocks[end] - blocks[first] < NEAR) {
                end++;
            }
            BitSet cached = new BitSet();
            if (guest) {
                file.findCached(
                        geometry.offset(blocks[first]), blocks[end - 1] - blocks[first] + 1, blockSize, cached, 0);
            }
            for (int n = first; n < end; n++) {
                if (guest && !cached.get(blocks[n] - blocks[first])) {
                    ours.add(blocks[n]);
                }
                file.advise(geometry.offset(blocks[n]), blockSize, Libc.FADV_WILLNEED);
            }
        }
    }

    /// One segment is open at a time, as a terabyte has more of them than a process may open.
    private void bySegment(int[] blocks, Arena arena, Visit visit) throws IOException {
        for (int first = 0, end = 0; first < blocks.length; first = end) {
            int segment = geometry.segment(blocks[first]);
            while (end < blocks.length && geometry.segment(blocks[end]) == segment) {
                end++;
            }
            try (Descriptor file = new Descriptor(segments.path(segment), BlockFile.Access.NO_READAHEAD, arena)) {
                visit.at(file, Arrays.copyOfRange(blocks, first, end));
            }
        }
    }
}
