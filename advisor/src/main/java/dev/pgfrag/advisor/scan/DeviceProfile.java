package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.Units;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A [Device] in a file: a `name: number` on each line, which is also YAML.
public final class DeviceProfile {
    private static final int VERSION = 1;
    private static final String VERSION_KEY = "pgfrag_device_profile";
    private static final String LATENCY = "latency_us";
    private static final String SEQUENTIAL_LATENCY = "sequential_latency_us";
    private static final String IOPS = "iops";
    private static final String THROUGHPUT = "throughput_mb_s";
    private static final String CACHED_READ = "cached_read_us";
    private static final String READAHEAD = "readahead_kb";
    private static final List<String> FIGURES =
            List.of(LATENCY, SEQUENTIAL_LATENCY, IOPS, THROUGHPUT, CACHED_READ, READAHEAD);

    private static final Pattern SETTING = Pattern.compile("\\h*(\\w{1,40})\\h*:\\h*(.*?)\\h*");
    private static final int LARGEST_READAHEAD_KB = 1 << 20;
    private static final int LONGEST_LINE = 200;

    private record Setting(int line, String text) {}

    private final TextFile file;
    private final Map<String, Setting> settings = new HashMap<>();

    private DeviceProfile(TextFile file) {
        this.file = file;
    }

    public static String format(Device device) {
        return "# For pgfrag's --device.\n"
                + line(VERSION_KEY, VERSION, 0)
                + line(LATENCY, device.latencyMicros(), 1)
                + line(SEQUENTIAL_LATENCY, device.sequentialLatencyMicros(), 1)
                + line(IOPS, device.iops(), 0)
                + line(THROUGHPUT, device.megabytesPerSecond(), 1)
                + line(CACHED_READ, device.cachedReadMicros(), 2)
                + line(READAHEAD, device.readaheadBytes() / 1024.0, 0);
    }

    public static Device read(Path path) throws ReadException {
        return new DeviceProfile(TextFile.read(path, 1)).parse();
    }

    private static String line(String key, double value, int decimals) {
        return key + ": " + Units.decimal(value, decimals) + "\n";
    }

    private Device parse() throws ReadException {
        List<String> lines = file.lines().stream()
                .map(line -> line.indexOf('#') < 0 ? line : line.substring(0, line.indexOf('#')))
                .toList();
        checkVersion(lines);
        for (int n = 0; n < lines.size(); n++) {
            if (!lines.get(n).matches("\\h*(---\\h*)?")) {
                add(n + 1, lines.get(n));
            }
        }
        return new Device(
                file.name(),
                number(LATENCY, 0, 1e7),
                number(SEQUENTIAL_LATENCY, 0, 1e7),
                number(IOPS, 1, 1e9),
                number(THROUGHPUT, 0.1, 1e7),
                number(CACHED_READ, 0, 1e7),
                (int) (number(READAHEAD, 0, LARGEST_READAHEAD_KB) * 1024));
    }

    /// First of all, since a later version may have lines that this one does not understand.
    private void checkVersion(List<String> lines) throws ReadException {
        for (int n = 0; n < lines.size(); n++) {
            Matcher setting = setting(lines.get(n));
            if (setting.matches() && setting.group(1).equals(VERSION_KEY)) {
                if (!setting.group(2).equals(Integer.toString(VERSION))) {
                    throw file.error(
                            n + 1,
                            "this pgfrag reads device profiles of version " + VERSION + ", not '" + setting.group(2)
                                    + "'; use a newer pgfrag, or measure again with scan --save-profile");
                }
                return;
            }
        }
        throw new ReadException(file.name() + ": not a device profile; scan --save-profile writes one");
    }

    private void add(int line, String text) throws ReadException {
        Matcher setting = setting(text);
        if (!setting.matches()) {
            throw file.error(line, "expected a line like '" + LATENCY + ": 100'");
        }
        String key = setting.group(1);
        if (!FIGURES.contains(key) && !key.equals(VERSION_KEY)) {
            throw file.error(line, "unknown setting '" + key + "'; there are " + String.join(", ", FIGURES));
        }
        if (settings.put(key, new Setting(line, setting.group(2))) != null) {
            throw file.error(line, key + " is set twice");
        }
    }

    /// A line that is too long to be a setting matches nothing.
    private static Matcher setting(String line) {
        return SETTING.matcher(line.strip().length() > LONGEST_LINE ? "" : line.strip());
    }

    private double number(String key, double least, double most) throws ReadException {
        Setting setting = settings.get(key);
        if (setting == null) {
            throw new ReadException(file.name() + ": " + key + " is missing");
        }
        double value = setting.text.matches("\\d+(\\.\\d+)?") ? Double.parseDouble(setting.text) : -1;
        if (value < least || value > most) {
            throw file.error(
                    setting.line,
                    key + " must be a number from " + Units.decimal(least, least % 1 == 0 ? 0 : 1) + " to "
                            + Units.decimal(most, 0) + ", not '" + setting.text + "'");
        }
        return value;
    }
}
