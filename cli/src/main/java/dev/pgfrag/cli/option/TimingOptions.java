package dev.pgfrag.cli.option;

import dev.pgfrag.advisor.scan.Device;
import dev.pgfrag.advisor.scan.TimingRules;
import dev.pgfrag.cli.file.DeviceProfile;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/// How long scans may take, and whether they are timed or modelled.
public final class TimingOptions extends Arguments {
    private final Argument<Duration> budget = one(
            "--budget TIME",
            TimingOptions::parseBudget,
            "Spend about this long on all scans together, and shorten ranges to fit (default: 10s).");
    private final Argument<Integer> runs = one(
            "--runs N",
            Converters.between(1, 1000),
            "Repeat each scan this often (default: 5, or as few as 3 if time is short).");
    private final Argument<?> evict =
            flag("--evict", "Time a running server's files too. They leave the OS cache meanwhile, and are read back.");

    /// A [Device] that is preset, or the [Path] of a profile.
    private final Argument<Object> device = one(
            "--device ssd|hdd|cloud|FILE",
            TimingOptions::presetOrPath,
            "Model the scans on this device or saved profile, and time nothing.");

    public Duration budget() {
        return budget.or(Duration.ofSeconds(10));
    }

    /// 0 where the budget decides.
    public int runs() {
        return runs.or(0);
    }

    public TimingRules rules() throws IOException {
        if (!(device.get() instanceof Path profile)) {
            return new TimingRules(evict.isGiven(), (Device) device.get());
        }
        if (profile.toString().isEmpty() || !Files.exists(profile)) {
            throw new ReadException(
                    "--device '" + profile + "' is neither ssd, hdd or cloud, nor a profile that exists");
        }
        return new TimingRules(evict.isGiven(), DeviceProfile.read(profile));
    }

    private static Object presetOrPath(String name) {
        for (Device preset : Device.PRESETS) {
            if (preset.name().equalsIgnoreCase(name.strip())) {
                return preset;
            }
        }
        return Path.of(name);
    }

    /// Seconds, unless a unit follows.
    private static Duration parseBudget(String text) {
        Duration budget = Units.parseDuration(text.matches("\\h*[\\d.]+\\h*") ? text + "s" : text);
        if (budget.isZero()) {
            throw new IllegalArgumentException("'" + text + "' is not a time above zero, like 500ms, 10s or 2min");
        }
        return budget;
    }
}
