package dev.pgfrag.advisor.scan;

import java.io.IOException;

/// A sequence of block reads that can be played any number of times.
interface Reads {
    /// The two files that a scan reads.
    enum Source {
        INDEX,
        TABLE
    }

    /// Whoever carries the reads out.
    interface Reader {
        void read(Source source, int block) throws IOException;

        void prefetch(Source source, int block) throws IOException;
    }

    void play(Reader reader) throws IOException;
}
