package dev.pgfrag.storage.os;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.Geometry;
import dev.pgfrag.storage.file.Segments;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/// A relation fork that is read as the server reads it, one `pread` for each block, with a say in what the kernel
/// caches of it. Only where [OsCache#isSupported()], and only for the thread that opened it.
public final class BlockFile implements AutoCloseable {
    /// Enough for direct I/O on any device.
    private static final int ALIGNMENT = 4096;

    /// The kernel cuts a longer request down to the device's readahead or transfer size, and none is smaller than this.
    private static final int LONGEST_PREFETCH_BYTES = 128 << 10;

    /// How reads reach the device. The choice belongs to this open file and affects no other reader.
    public enum Access {
        READAHEAD,
        NO_READAHEAD,
        DIRECT
    }

    /// The file system does not do what was asked, which in practice is direct I/O, or the file is not local.
    public static final class RefusedException extends ReadException {
        public RefusedException() {
            super("the file system refuses this kind of read");
        }
    }

    private final Arena arena = Arena.ofConfined();
    private final List<Descriptor> descriptors = new ArrayList<>();
    private final MemorySegment buffer;
    private final Geometry geometry;
    private final int blockCount;

    private BlockFile(Segments segments) {
        geometry = segments.geometry();
        blockCount = segments.blockCount();
        buffer = arena.allocate(geometry.blockSize(), ALIGNMENT);
    }

    public static BlockFile open(Segments segments, Access access) throws IOException {
        BlockFile file = new BlockFile(segments);
        try {
            for (int segment = 0; segment < segments.sizes().size(); segment++) {
                file.descriptors.add(new Descriptor(segments.path(segment), access, file.arena));
            }
            return file;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /// Reads a block for the sake of the cache.
    public void read(int block) throws IOException {
        descriptor(block).read(buffer, geometry.offset(block));
    }

    /// Reads a block for the sake of the time that it takes.
    public void read(int block, BufferArea buffers) throws IOException {
        descriptor(block).read(buffers.next(geometry.blockSize()), geometry.offset(block));
    }

    /// Starts reading the blocks from `first` up to `end`, and does not wait for them.
    public void prefetch(int first, int end) {
        advise(first, end, LONGEST_PREFETCH_BYTES / geometry.blockSize(), Libc.FADV_WILLNEED);
    }

    /// Evicts the blocks from `first` up to `end`, but for pages that are dirty, being read, mapped by any process, or
    /// part of a large folio that reaches outside. Ask `CacheOwner` first.
    public void drop(int first, int end) {
        advise(first, end, geometry.segmentBlocks(), Libc.FADV_DONTNEED);
    }

    public void dropAll() {
        descriptors.forEach(descriptor -> descriptor.advise(0, 0, Libc.FADV_DONTNEED));
    }

    /// Writes dirty pages out, so that they can be dropped. Never for a file that a server may be using: this could
    /// swallow a write error that was meant for it.
    public void sync() {
        descriptors.forEach(Descriptor::sync);
    }

    /// The blocks that are wholly in the page cache; empty if the kernel does not tell this user.
    public Optional<BitSet> cachedBlocks() throws IOException {
        if (!descriptors.stream().allMatch(Descriptor::tellsResidency)) {
            return Optional.empty();
        }
        BitSet cached = new BitSet(blockCount);
        for (int first = 0, blocks; first < blockCount; first += blocks) {
            blocks = geometry.blocksInSegment(first, blockCount);
            descriptor(first).findCached(0, blocks, geometry.blockSize(), cached, first);
        }
        return Optional.of(cached);
    }

    @Override
    public void close() {
        descriptors.forEach(Descriptor::close);
        arena.close();
    }

    private void advise(int first, int end, int mostBlocks, int advice) {
        int limit = Math.min(end, blockCount);
        for (int block = first, blocks; block < limit; block += blocks) {
            blocks = Math.min(mostBlocks, geometry.blocksInSegment(block, limit));
            descriptor(block).advise(geometry.offset(block), (long) blocks * geometry.blockSize(), advice);
        }
    }

    private Descriptor descriptor(int block) {
        return descriptors.get(geometry.segment(block));
    }
}
