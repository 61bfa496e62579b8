package dev.pgfrag.cli.option;

import dev.pgfrag.advisor.plan.Allowance;
import dev.pgfrag.advisor.plan.Sites;
import dev.pgfrag.cli.words.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/// The limits of a plan.
public final class AllowanceOptions {
    /// @param tablespace null for all that have no figure of their own
    record FreeDisk(@Nullable String tablespace, long bytes) {}

    @Option(names = "--window", paramLabel = "TIME", description = "Plan for this much time, such as 30min.")
    @Nullable
    Duration window;

    @Option(
            names = "--free-disk",
            paramLabel = "SIZE",
            converter = FreeDiskConverter.class,
            description = "Use no more disk than this (default: what is free, if the files are here)."
                    + " Repeat it as TABLESPACE=SIZE for one that has its own.")
    List<FreeDisk> freeDisk = new ArrayList<>();

    @Option(
            names = "--max-wal",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "Write no more WAL than this in all.")
    @Nullable
    Long maxWal;

    /// Those that have a figure of their own.
    public Set<String> tablespaces() {
        return stated().keySet();
    }

    public Allowance at(Sites sites) throws IOException {
        Long forAll = null;
        for (FreeDisk free : freeDisk) {
            forAll = free.tablespace == null ? Long.valueOf(free.bytes) : forAll;
        }
        return new Allowance(window, sites.freeDisk(stated(), forAll), maxWal);
    }

    private Map<String, Long> stated() {
        Map<String, Long> stated = new TreeMap<>();
        for (FreeDisk free : freeDisk) {
            if (free.tablespace != null) {
                stated.put(free.tablespace, free.bytes);
            }
        }
        return stated;
    }

    static final class FreeDiskConverter implements ITypeConverter<FreeDisk> {
        @Override
        public FreeDisk convert(String text) {
            int equals = text.lastIndexOf('=');
            return new FreeDisk(
                    equals < 0 ? null : text.substring(0, equals).strip(),
                    Converters.explained(text.substring(equals + 1), Units::parseSize));
        }
    }
}
