package dev.pgfrag.advisor.scan;

import java.io.IOException;

/// A sequence of block reads that can be played any number of times.
interface ReadSequence {
    /// The two files that a scan reads.
    enum ScannedFile {
        INDEX,
        TABLE
    }

    /// Whoever carries the reads out.
    interface Reader {
        void read(ScannedFile source, int block) throws IOException;

        void prefetch(ScannedFile source, int block) throws IOException;

        /// The server now works through so many entries, and reads nothing meanwhile.
        default void process(long entries) {}
    }

    void play(Reader reader) throws IOException;
}
