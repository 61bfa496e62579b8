package dev.pgfrag.storage.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// How much memory the page cache can take. Where Linux does not say, there is no limit.
///
/// @param free bytes that can be filled without evicting anything
/// @param available bytes that can be filled by evicting other files' pages
public record FreeMemory(long free, long available) {
    private static final Path CGROUPS = Path.of("/sys/fs/cgroup");
    private static final String OWN_CGROUP = "0::/";

    public static FreeMemory now() {
        Path meminfo = Path.of("/proc/meminfo");
        long free = bytes(meminfo, "MemFree:");
        long available = bytes(meminfo, "MemAvailable:");
        // A container's limit, or a service's, counts the page cache too.
        Path group =
                CGROUPS.resolve(value(Path.of("/proc/self/cgroup"), OWN_CGROUP)).normalize();
        for (; group != null && group.startsWith(CGROUPS); group = group.getParent()) {
            long limit = bytes(group.resolve("memory.max"), "");
            if (limit < Long.MAX_VALUE) {
                free = Math.min(free, Math.max(0, limit - bytes(group.resolve("memory.current"), "")));
                available = Math.min(available, limit);
            }
        }
        return new FreeMemory(free, Math.min(available, bytes(CGROUPS.resolve("memory/memory.limit_in_bytes"), "")));
    }

    private static long bytes(Path file, String key) {
        String value = value(file, key);
        try {
            return value.endsWith(" kB") ? Long.parseLong(value.replace(" kB", "")) << 10 : Long.parseLong(value);
        } catch (NumberFormatException _) {
            return Long.MAX_VALUE;
        }
    }

    /// What follows the key on the first line that starts with it, or nothing.
    static String value(Path file, String key) {
        try {
            for (String line : Files.readAllLines(file)) {
                if (line.startsWith(key)) {
                    return line.substring(key.length()).strip();
                }
            }
            return "";
        } catch (IOException _) {
            return "";
        }
    }
}
