package dev.pgfrag.storage.local;

import dev.pgfrag.storage.file.SegmentedRelation;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.Page;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A small relation, read whole when its first page is needed. That costs less than setting up and ending a mapping.
final class LoadedFile extends SegmentedRelation {
    static final int MOST_BYTES = 4 << 20;

    private final Throttle throttle;
    private final FileRegion region;
    private byte @Nullable [] bytes;

    LoadedFile(Segments segments, Throttle throttle, FileRegion region) {
        super(segments);
        this.throttle = throttle;
        this.region = region;
    }

    @Override
    public <P extends Page> P read(int block, P page) throws IOException {
        throttle.spend(blockSize);
        page.moveTo(bytes(), Objects.checkIndex(block, blockCount) * blockSize, blockSize, block);
        return page;
    }

    private synchronized byte[] bytes() throws IOException {
        if (bytes == null) {
            byte[] all = new byte[blockCount * blockSize];
            try (RandomAccessFile file = new RandomAccessFile(region.file().toFile(), "r")) {
                file.seek(region.offset());
                file.readFully(all);
            } catch (EOFException _) {
                throw Segments.shrank();
            } catch (FileNotFoundException e) {
                // This exception stands for any failure to open. The newer API tells them apart.
                segments.confirm();
                FileChannel.open(region.file()).close();
                throw e;
            }
            bytes = all;
        }
        return bytes;
    }
}
