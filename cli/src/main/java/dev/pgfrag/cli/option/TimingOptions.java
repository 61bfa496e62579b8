package dev.pgfrag.cli.option;

import dev.pgfrag.advisor.scan.Device;
import dev.pgfrag.advisor.scan.TimingRules;
import dev.pgfrag.cli.file.DeviceProfile;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/// How long scans may take, and whether they are timed or modelled.
public final class TimingOptions {
    @Option(
            names = "--budget",
            paramLabel = "TIME",
            converter = Budget.class,
            description = "Spend about this long on all scans together, and shorten ranges to fit (default: 10s).")
    Duration budget = Duration.ofSeconds(10);

    @Option(
            names = "--runs",
            paramLabel = "N",
            converter = Converters.UpToAThousand.class,
            description = "Repeat each scan this often (default: 5, or as few as 3 if time is short).")
    int runs;

    @Option(
            names = "--evict",
            description = "Time a running server's files too. They leave the OS cache meanwhile, and are read back.")
    boolean evict;

    @Option(
            names = "--device",
            paramLabel = "ssd|hdd|cloud|FILE",
            description = "Model the scans on this device or saved profile, and time nothing.")
    @Nullable
    String device;

    public Duration budget() {
        return budget;
    }

    /// 0 where the budget decides.
    public int runs() {
        return runs;
    }

    public TimingRules rules() throws IOException {
        return new TimingRules(evict, device == null ? null : device(device));
    }

    /// The file that a value of `--device` names, or null for a preset.
    public static @Nullable Path profile(String device) {
        return preset(device) == null ? Path.of(device) : null;
    }

    private static @Nullable Device preset(String name) {
        return Device.PRESETS.stream()
                .filter(preset -> preset.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElse(null);
    }

    private static Device device(String name) throws IOException {
        Device preset = preset(name);
        if (preset != null) {
            return preset;
        }
        if (name.isEmpty() || !Files.exists(Path.of(name))) {
            throw new ReadException("--device '" + name + "' is neither ssd, hdd or cloud, nor a profile that exists");
        }
        return DeviceProfile.read(Path.of(name));
    }

    /// Seconds, unless a unit follows.
    static final class Budget implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            Duration budget =
                    Converters.explained(text.matches("\\h*[\\d.]+\\h*") ? text + "s" : text, Units::parseDuration);
            if (budget.isZero()) {
                throw new TypeConversionException("'" + text + "' is not a time above zero, like 500ms, 10s or 2min");
            }
            return budget;
        }
    }
}
