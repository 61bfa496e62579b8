package dev.pgfrag.storage.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.file.SourcePath;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.BitSet;

/// One file, open for reading. For the thread that opened it.
final class Descriptor implements AutoCloseable {
    /// No segment reaches this far, so no page here can be cached.
    private static final long FAR_BEYOND_THE_END = 1L << 42;

    private final Path path;
    private final MemorySegment state;
    private final int fd;

    Descriptor(SourcePath file, BlockFile.Access access, Arena arena) throws IOException {
        path = file.local().orElseThrow(BlockFile.RefusedException::new);
        state = Libc.newState(arena);
        int flags = Libc.O_RDONLY_CLOEXEC | (access == BlockFile.Access.DIRECT ? Libc.O_DIRECT : 0);
        fd = (int) Libc.OPEN.call(state, arena.allocateFrom(path.toString()).address(), flags, 0, 0);
        if (fd < 0) {
            throw failure();
        }
        if (access == BlockFile.Access.NO_READAHEAD) {
            advise(0, 0, Libc.FADV_RANDOM);
        }
    }

    /// Fills the buffer.
    void read(MemorySegment buffer, long offset) throws IOException {
        long read;
        do {
            read = Libc.PREAD.call(state, fd, buffer.address(), buffer.byteSize(), offset);
        } while (read < 0 && Libc.errno(state) == Libc.EINTR);
        if (read < buffer.byteSize()) {
            throw read < 0 ? failure() : Segments.shrank();
        }
    }

    /// Advice may be ignored, so its result says nothing. A length of 0 reaches to the end.
    void advise(long offset, long length, int advice) {
        Libc.POSIX_FADVISE.call(state, fd, offset, length, advice);
    }

    /// A failure leaves dirty pages behind, which shows when they are to be dropped.
    void sync() {
        Libc.FDATASYNC.call(state, fd, 0, 0, 0);
    }

    /// To a user who neither owns nor may write a file, the kernel says that every page is cached, even one that
    /// cannot exist.
    boolean tellsResidency() {
        try {
            return findCached(FAR_BEYOND_THE_END, 1, 1, new BitSet(), 0).isEmpty();
        } catch (IOException _) {
            return false;
        }
    }

    /// Marks those of `blocks` blocks from `offset` on that are wholly in the page cache. Mapping them reads nothing.
    ///
    /// @param first the bit of `cached` that stands for the first of them
    BitSet findCached(long offset, int blocks, int blockSize, BitSet cached, int first) throws IOException {
        long length = (long) blocks * blockSize;
        int pageSize = (int) Libc.GETPAGESIZE.call(state, 0, 0, 0, 0);
        long address = Libc.MMAP.call(state, 0, length, Libc.PROT_READ, Libc.MAP_SHARED, fd, offset);
        if (address == -1) {
            throw failure();
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment vector = arena.allocate(Math.ceilDiv(length, pageSize));
            if ((int) Libc.MINCORE.call(state, address, length, vector.address(), 0) != 0) {
                throw failure();
            }
            byte[] pages = vector.toArray(JAVA_BYTE);
            cached.set(first, first + blocks);
            for (int page = 0; page < pages.length; page++) {
                if ((pages[page] & 1) == 0) {
                    long start = (long) page * pageSize;
                    cached.clear(
                            first + (int) (start / blockSize), first + (int) Math.ceilDiv(start + pageSize, blockSize));
                }
            }
            return cached;
        } finally {
            Libc.MUNMAP.call(state, address, length, 0, 0);
        }
    }

    @Override
    public void close() {
        Libc.CLOSE.call(state, fd, 0, 0, 0);
    }

    private IOException failure() {
        return Libc.errno(state) == Libc.EINVAL
                ? new BlockFile.RefusedException()
                : new ReadException(
                        ReadException.describe(new FileSystemException(path.toString(), null, Libc.message(state))));
    }
}
