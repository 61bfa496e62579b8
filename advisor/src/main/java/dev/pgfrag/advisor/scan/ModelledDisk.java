package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.scan.Variant.Io;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/// Plays scans through [Readahead] onto a device that is only figures. It reads no file.
record ModelledDisk(Device device, int blockSize) implements Disk {
    @Override
    public RunCost run(List<? extends ReadSequence> scans, Io io) throws IOException {
        RunCost cost = new RunCost();
        int window = io.readsAhead() ? device.readaheadBytes() / blockSize : 0;
        for (ReadSequence scan : scans) {
            scan.play(new Simulation(window, cost));
        }
        return cost;
    }

    /// @param done when its blocks are in the cache
    private record Request(ScannedFile source, int first, int end, double done) {}

    /// The device starts requests no faster than its IOPS and its bandwidth allow, and their latencies overlap. Times
    /// are in microseconds.
    private final class Simulation implements Reader {
        private final RunCost cost;
        private final Readahead index;
        private final Readahead table;
        private final Deque<Request> underWay = new ArrayDeque<>();
        private Request last = new Request(ScannedFile.INDEX, 0, 0, 0);
        private double now;
        private double nextStart;

        Simulation(int window, RunCost cost) {
            this.cost = cost;
            index = new Readahead(window, (first, end) -> submit(ScannedFile.INDEX, first, end));
            table = new Readahead(window, (first, end) -> submit(ScannedFile.TABLE, first, end));
        }

        @Override
        public void read(ScannedFile source, int block) {
            double start = now;
            file(source).read(block);
            for (Request request : underWay) {
                if (request.source == source && request.first <= block && block < request.end) {
                    now = Math.max(now, request.done);
                    break;
                }
            }
            now += device.cachedReadMicros();
            while (!underWay.isEmpty() && underWay.getFirst().done <= now) {
                underWay.removeFirst();
            }
            cost.read(source, Math.round((now - start) * 1000));
        }

        @Override
        public void prefetch(ScannedFile source, int block) {
            file(source).prefetch(block);
            now += device.cachedReadMicros();
            cost.spend(source, Math.round(device.cachedReadMicros() * 1000));
        }

        @Override
        public void pause(long nanos) {
            now += nanos / 1e3;
        }

        private Readahead file(ScannedFile source) {
            return source == ScannedFile.INDEX ? index : table;
        }

        private void submit(ScannedFile source, int first, int end) {
            long bytes = (long) (end - first) * blockSize;
            double transfer = device.transferMicros(bytes);
            double start = Math.max(now, nextStart);
            // Skipping an internal page costs no seek.
            boolean sequential = source == last.source && first >= last.end && first - last.end <= 1;
            nextStart = start + (sequential ? transfer : Math.max(transfer, 1e6 / device.iops()));
            double latency = sequential ? device.sequentialLatencyMicros() : device.latencyMicros();
            last = new Request(source, first, end, start + latency + transfer);
            underWay.addLast(last);
            cost.transfer(bytes);
        }
    }
}
