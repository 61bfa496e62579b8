package dev.pgfrag.storage.local;

import dev.pgfrag.storage.file.SegmentedRelation;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.CacheHints;
import dev.pgfrag.storage.page.Page;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// A large relation, mapped read-only.
///
/// Touching a mapped page that a truncation has taken away raises an `InternalError`; whoever runs the reading threads
/// turns that into [Segments#shrank()]. The kernel evicts no mapped page, so close this before timing a cold scan.
final class MappedFile extends SegmentedRelation {
    @SuppressWarnings("MustBeClosedChecker") // It is closed with the file.
    private final Arena arena = Arena.ofShared();

    private final Throttle throttle;
    private final MemorySegment[] mapped;
    private @Nullable CacheHints hints;

    MappedFile(Segments segments, Throttle throttle, IntFunction<FileRegion> place) throws IOException {
        super(segments);
        this.throttle = throttle;
        mapped = new MemorySegment[segments.sizes().size()];
        try {
            for (int segment = 0; segment < mapped.length; segment++) {
                FileRegion region = place.apply(segment);
                long size = segments.sizes().get(segment);
                try (FileChannel channel = FileChannel.open(region.file())) {
                    mapped[segment] = channel.map(FileChannel.MapMode.READ_ONLY, region.offset(), size, arena);
                }
            }
        } catch (IOException e) {
            arena.close();
            segments.confirm();
            throw e;
        }
    }

    @Override
    public <P extends Page> P read(int block, P page) throws IOException {
        throttle.spend(blockSize);
        page.copyFrom(mapped[geometry.segment(block)], geometry.offset(block), blockSize, block);
        return page;
    }

    @Override
    public <P extends Page> P peek(int block, P page) throws IOException {
        throttle.spend(blockSize);
        page.copyEndsFrom(mapped[geometry.segment(block)], geometry.offset(block), blockSize, block);
        return page;
    }

    @Override
    public synchronized CacheHints hints() throws IOException {
        if (hints == null) {
            hints = CacheFootprint.of(this);
        }
        return hints;
    }

    /// Fails if the file did not stay whole while it was open.
    @Override
    public synchronized void close() throws IOException {
        try (arena) {
            segments.confirm();
            if (hints != null) {
                hints.doneWith(0, blockCount);
            }
        }
    }

    /// To a user who may only read the file, the kernel always says so.
    boolean seemsCached() {
        return Arrays.stream(mapped).allMatch(MemorySegment::isLoaded);
    }

    /// Lets go of the blocks from `first` up to `end`, so that they can be evicted. Reading one maps it again.
    void unmap(int first, int end) {
        for (int block = first; block < end; block += geometry.blocksInSegment(block, end)) {
            long bytes = (long) geometry.blocksInSegment(block, end) * blockSize;
            mapped[geometry.segment(block)]
                    .asSlice(geometry.offset(block), bytes)
                    .unload();
        }
    }
}
