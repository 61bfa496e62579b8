package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.scan.Variant.Io;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Where scans run: the real device, or a model of one.
interface Disk {
    /// The two files that a scan reads.
    enum ScannedFile {
        INDEX,
        TABLE
    }

    /// Whoever carries the reads out.
    interface Reader {
        void read(ScannedFile source, int block) throws IOException;

        default void prefetch(ScannedFile source, int block) {}

        /// The server works on what it has read. That is no read time, but reads that are under way get on meanwhile.
        default void pause(long nanos) {}
    }

    /// A sequence of block reads that can be played any number of times.
    interface ReadSequence {
        void play(Reader reader) throws IOException;
    }

    /// Plays each scan from a cold cache.
    RunCost run(List<? extends ReadSequence> scans, Io io) throws IOException;

    /// The figures of a model; null for a real device.
    default @Nullable Device device() {
        return null;
    }
}
