package dev.pgfrag.advisor.duration;

import dev.pgfrag.storage.index.BuildSite;
import dev.pgfrag.storage.index.IndexOnServer;
import java.io.IOException;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/// What was measured of a server, for one index.
///
/// @param pace null where nothing was measured
/// @param comparison the seconds for one comparison of the index's keys, in a small sort; null if not measured
/// @param readRate the bytes a second at which its table was read; null if not measured
public record Speeds(
        BuildSite.@Nullable Pace pace,
        @Nullable Double comparison,
        @Nullable Double readRate) {
    public static final Speeds TYPICAL = new Speeds(null, null, null);

    /// Fewer keys sort too quickly for the server's clock.
    private static final int FEWEST_KEYS = 500;

    /// Measures what the role may. A table that fits in shared buffers is not worth timing.
    public static Speeds measure(IndexOnServer server, BuildSite.Pace pace, long tableBytes) throws IOException {
        BuildSite site = server.buildSite();
        Double comparison = site.sortTime()
                .filter(sort -> sort.keys() >= FEWEST_KEYS)
                .map(sort -> sort.seconds() / DurationModel.comparisons(sort.keys()))
                .orElse(null);
        OptionalDouble rate =
                tableBytes > server.sharedBuffersBytes() ? site.readRate(tableBytes) : OptionalDouble.empty();
        return new Speeds(pace, comparison, rate.isPresent() ? Double.valueOf(rate.getAsDouble()) : null);
    }
}
