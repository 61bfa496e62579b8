package dev.pgfrag.advisor.scan;

import java.util.List;

/// What the model knows of a storage device.
///
/// @param name a preset's, or the path of a profile
/// @param latencyMicros of a read somewhere else
/// @param sequentialLatencyMicros of one that starts where the last ended
/// @param iops scattered reads a second, with many under way
/// @param megabytesPerSecond of 2^20 bytes
/// @param cachedReadMicros of one block that is in the page cache
public record Device(
        String name,
        double latencyMicros,
        double sequentialLatencyMicros,
        double iops,
        double megabytesPerSecond,
        double cachedReadMicros,
        int readaheadBytes) {

    private static final int LINUX_READAHEAD = 128 << 10;

    // Round figures for a class of device, not measurements of any one.
    public static final Device SSD = new Device("ssd", 100, 50, 80_000, 1000, 2, LINUX_READAHEAD);
    public static final Device HDD = new Device("hdd", 8000, 100, 200, 180, 2, LINUX_READAHEAD);
    public static final Device CLOUD = new Device("cloud", 700, 600, 3000, 125, 2, LINUX_READAHEAD);
    public static final List<Device> PRESETS = List.of(SSD, HDD, CLOUD);

    Device withReadahead(int bytes) {
        return new Device(
                name, latencyMicros, sequentialLatencyMicros, iops, megabytesPerSecond, cachedReadMicros, bytes);
    }

    public double transferMicros(long bytes) {
        return bytes * 1e6 / (megabytesPerSecond * (1 << 20));
    }
}
