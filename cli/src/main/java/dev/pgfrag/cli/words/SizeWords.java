package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.SizeTotal;

/// The three sizes by which indexes are judged, spelled alike in every report.
public final class SizeWords {
    private SizeWords() {}

    /// `22 MB now, ~5.1 MB rebuilt, 12 MB saved over the next 30 days`, as far as there is a forecast.
    public static String phrase(SizeTotal sizes) {
        String saved =
                sizes.lastingBytes() == 0 ? "" : ", " + lasting(sizes) + " saved" + RegrowthWords.over(sizes.reach());
        String forecast = sizes.accuracy() == null ? "" : " now, " + rebuilt(sizes) + " rebuilt" + saved;
        return Units.size(sizes.size()) + forecast;
    }

    /// The forecast size, marked unless it is exact.
    public static String rebuilt(SizeTotal sizes) {
        String size = Units.size(sizes.rebuiltBytes());
        return switch (sizes.accuracy()) {
            case null -> Units.NOT_AVAILABLE;
            case EXACT -> size;
            case UPPER_BOUND -> "<" + size;
            case ESTIMATE -> "~" + size;
        };
    }

    /// A dash where there is no gain that could last.
    public static String lasting(SizeTotal sizes) {
        boolean unknown = sizes.lastingUnknown() > 0;
        if (sizes.lastingBytes() > 0) {
            return (unknown ? ">" : "") + Units.size(sizes.lastingBytes());
        }
        return sizes.reclaimableBytes() <= 0 ? "-" : unknown ? "unknown" : "none";
    }
}
