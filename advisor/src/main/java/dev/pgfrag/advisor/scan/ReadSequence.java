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

        /// The server works on what it has read. That is no read time, but reads that are under way get on meanwhile.
        void pause(long nanos);
    }

    void play(Reader reader) throws IOException;

    /// How many blocks it reads.
    default long blocks() throws IOException {
        var counter = new Reader() {
            long blocks;

            @Override
            public void read(ScannedFile source, int block) {
                blocks++;
            }

            @Override
            public void prefetch(ScannedFile source, int block) {}

            @Override
            public void pause(long nanos) {}
        };
        play(counter);
        return counter.blocks;
    }
}
