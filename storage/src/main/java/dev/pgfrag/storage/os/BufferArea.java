package dev.pgfrag.storage.os;

import dev.pgfrag.storage.ReadException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/// Memory to read blocks into as a server does: shared, with a buffer for each block, and not yet mapped into this
/// process. The kernel's work to map a buffer is part of the time of its read. For the thread that made it.
public final class BufferArea implements AutoCloseable {
    /// The default of `shared_buffers`. A longer scan goes round again.
    private static final long BYTES = 128 << 20;

    private final Arena arena = Arena.ofConfined();
    private final MemorySegment state = Libc.newState(arena);
    private final MemorySegment area;
    private long used;

    public BufferArea() throws ReadException {
        long address = Libc.MMAP.call(
                state, 0, BYTES, Libc.PROT_READ | Libc.PROT_WRITE, Libc.MAP_SHARED | Libc.MAP_ANONYMOUS, -1, 0);
        if (address == -1) {
            try (arena) {
                throw new ReadException("no memory for the buffers of a scan: " + Libc.message(state));
            }
        }
        area = MemorySegment.ofAddress(address).reinterpret(BYTES);
    }

    MemorySegment next(int blockSize) {
        MemorySegment buffer = area.asSlice(used, blockSize);
        used = (used + blockSize) % BYTES;
        return buffer;
    }

    @Override
    public void close() {
        Libc.MUNMAP.call(state, area.address(), BYTES, 0, 0);
        arena.close();
    }
}
