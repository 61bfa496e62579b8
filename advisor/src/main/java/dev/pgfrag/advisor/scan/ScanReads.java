package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.scan.Disk.ReadSequence;
import dev.pgfrag.advisor.scan.Disk.Reader;
import dev.pgfrag.advisor.scan.Disk.ScannedFile;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.work.Workers;
import java.io.IOException;
import java.util.BitSet;

/// The reads of one index scan, in the server's order: down from the root, then leaf by leaf, each followed by its
/// share of the table fetches.
///
/// @param fetches the table accesses
/// @param distance how many blocks ahead to prefetch; 0 for none
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record ScanReads(
        Outline outline, Stretch stretch, Direction direction, int[] fetches, int distance, int accessesPerLeaf)
        implements ReadSequence {
    /// What a server spends on an entry of an index-only scan that only counts, which is the least that a scan can do.
    private static final int NANOS_PER_ENTRY = 90;

    /// The parents that prefetching looks into are read and timed, but left out here, so that every kind of I/O shows
    /// the count of today's servers.
    long indexBlocks() {
        return stretch.leaves() == 0
                ? 0
                : outline.descent(position(0)).size() + (long) accessesPerLeaf * stretch.leaves();
    }

    long heapBlocks() {
        return fetches.length;
    }

    /// Whether another layout's scan of the same entries reads the very same blocks, as in a healthy index.
    boolean coincidesWith(ScanReads other) {
        if (stretch.leaves() != other.stretch.leaves()) {
            return false;
        }
        for (int step = 0; step < stretch.leaves(); step++) {
            int leaf = outline.leaf(position(step));
            if (leaf != other.outline.leaf(other.position(step))
                    || (distance > 0 && outline.parent(leaf) != other.outline.parent(leaf))) {
                return false;
            }
        }
        return stretch.leaves() == 0 || outline.descent(position(0)).equals(other.outline.descent(other.position(0)));
    }

    @Override
    public void play(Reader reader) throws IOException {
        if (stretch.leaves() > 0) {
            new Playback(reader).run();
        }
    }

    private int position(int step) {
        return direction == Direction.FORWARD ? stretch.firstLeaf() + step : stretch.endLeaf() - 1 - step;
    }

    /// A block that was read once stays in shared buffers for the rest of the scan, and never reaches the reader again.
    private final class Playback {
        private final Reader reader;
        private final BitSet indexBuffers = new BitSet();
        private final BitSet tableBuffers = new BitSet();
        private int nextLeafToAnnounce = 1;
        private int nextFetchToAnnounce = 1;

        Playback(Reader reader) {
            this.reader = reader;
        }

        void run() throws IOException {
            for (int block : outline.descent(position(0))) {
                read(ScannedFile.INDEX, block, indexBuffers);
            }
            int fetch = 0;
            for (int step = 0; step < stretch.leaves(); step++) {
                announceLeaves((long) step + distance);
                read(ScannedFile.INDEX, outline.leaf(position(step)), indexBuffers);
                reader.pause(NANOS_PER_ENTRY
                        * Stretch.ofLeaves(outline, position(step), position(step) + 1)
                                .entries());
                for (long end = (step + 1L) * fetches.length / stretch.leaves(); fetch < end; fetch++) {
                    announceFetches((long) fetch + distance);
                    read(ScannedFile.TABLE, fetches[fetch], tableBuffers);
                }
            }
        }

        /// Only its parent's downlink tells where a leaf is before its left neighbour has been read.
        private void announceLeaves(long last) throws IOException {
            while (distance > 0 && nextLeafToAnnounce <= last && nextLeafToAnnounce < stretch.leaves()) {
                int leaf = outline.leaf(position(nextLeafToAnnounce++));
                if (outline.parent(leaf) != Outline.NONE) {
                    read(ScannedFile.INDEX, outline.parent(leaf), indexBuffers);
                    reader.prefetch(ScannedFile.INDEX, leaf);
                }
            }
        }

        private void announceFetches(long last) throws IOException {
            while (distance > 0 && nextFetchToAnnounce <= last && nextFetchToAnnounce < fetches.length) {
                int block = fetches[nextFetchToAnnounce++];
                if (block != TableOrder.NOWHERE && !tableBuffers.get(block)) {
                    reader.prefetch(ScannedFile.TABLE, block);
                }
            }
        }

        private void read(ScannedFile source, int block, BitSet buffers) throws IOException {
            if (block != TableOrder.NOWHERE && !buffers.get(block)) {
                Workers.checkInterrupt();
                buffers.set(block);
                reader.read(source, block);
            }
        }
    }
}
