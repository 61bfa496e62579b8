package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.BuildInput;
import dev.pgfrag.advisor.forecast.BuildRates;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.regrowth.Span;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A forecast beside the index as it is.
///
/// @param settledPages the present pages less the mean saving up to the horizon; null if that is unknown
/// @param span up to that horizon; null where `settledPages` is
/// @param scanWal the most WAL that the scan of the table writes, for hint bits and pruning; 0 until it is known
/// @param vacuumedPages null unless a VACUUM before the rebuild changes its size
public record Rebuild(
        Forecast forecast,
        long currentPages,
        int blockSize,
        @Nullable Long settledPages,
        @Nullable Span span,
        long scanWal,
        @Nullable Long vacuumedPages) {

    /// Page images leave out the free space, and a WAL record adds about a percent.
    private static final double WAL_OVERHEAD_PERCENT = 1;

    static final double NOTABLE_GAIN_PERCENT = 10;
    private static final long NOTABLE_GAIN_BYTES = 1 << 20;
    private static final int FEWEST_NOTABLE_PAGES = 8;

    public Rebuild(Forecast forecast, long currentPages, int blockSize, @Nullable Long settledPages) {
        this(forecast, currentPages, blockSize, settledPages, null, 0, null);
    }

    public Rebuild withScanWal(long bytes) {
        return new Rebuild(forecast, currentPages, blockSize, settledPages, span, bytes, vacuumedPages);
    }

    public Rebuild ifVacuumed(long pages) {
        return new Rebuild(forecast, currentPages, blockSize, settledPages, span, scanWal, pages);
    }

    public static Rebuild of(Inspection inspection, Forecast forecast, Prospect prospect) {
        Long lasting = prospect.lastingPages(inspection.pages() - forecast.pages());
        return new Rebuild(
                forecast,
                inspection.pages(),
                inspection.blockSize(),
                lasting == null ? null : Long.valueOf(Math.max(1, inspection.pages() - lasting)),
                prospect.span(),
                0,
                null);
    }

    /// In place of a forecast, for the costs of a rebuild that is needed anyway. A build of another method than
    /// the B-tree may leave its pages half empty, and so come out larger than an index that inserts have filled.
    public static Rebuild atPresentSize(Index index, Inspection now, long entries) {
        BuildInput input = BuildInput.of((double) entries, (double) now.size(), null);
        double pages = (double) Math.max(1, now.pages());
        Forecast same = index.method().canOrder()
                ? Forecast.estimate(pages, pages, pages, input, Basis.STATISTICS, List.of())
                : Forecast.estimate(
                        pages, pages, 2 * pages, input.withRates(BuildRates.UNKNOWN), Basis.STATISTICS, List.of());
        return new Rebuild(same, same.pages(), now.blockSize(), null);
    }

    /// Mostly the same as the forecast, which leaves dead entries out. Null if none are known.
    public @Nullable Long pagesAfterVacuum() {
        return vacuumedPages == null && forecast.deadShare() > 0 ? Long.valueOf(forecast.pages()) : vacuumedPages;
    }

    public long bytes() {
        return forecast.pages() * blockSize;
    }

    public long currentBytes() {
        return currentPages * blockSize;
    }

    /// Negative where a rebuild grows the index.
    public long reclaimableBytes() {
        return currentBytes() - bytes();
    }

    public double reclaimablePercent() {
        return currentPages == 0 ? 0 : IndexStats.round(100.0 * reclaimableBytes() / currentBytes());
    }

    /// Whether somebody may care how long the gain lasts, even if it is too small for the verdict `REBUILD`.
    public boolean hasNotableGain() {
        long pages = currentPages - forecast.pages();
        return reclaimableBytes() >= NOTABLE_GAIN_BYTES
                || (pages >= FEWEST_NOTABLE_PAGES && 100.0 * pages >= NOTABLE_GAIN_PERCENT * currentPages);
    }

    /// The mean saving up to the horizon. 0 where there is none, or nobody knows.
    public long lastingBytes() {
        return settledPages == null ? 0 : Math.max(0, currentPages - settledPages) * blockSize;
    }

    /// An estimate for `wal_compression = off`.
    public long walBytes(Index index) {
        return indexWalBytes(index) + scanWal;
    }

    /// The part of that which is the new index.
    public long indexWalBytes(Index index) {
        if (index.is(Trait.UNLOGGED)) {
            return 0;
        }
        BuildRates rates = forecast.input().rates();
        if (rates != null) {
            // A limit on WAL has to hold at the top of the range, which may be wide.
            return Math.round(
                    rates.walPerEntry() * forecast.entries() + rates.walPerByte() * forecast.pagesHigh() * blockSize);
        }
        Double density = forecast.density();
        return Math.round(bytes() * Math.min(100, (density == null ? 100 : density) + WAL_OVERHEAD_PERCENT) / 100);
    }

    /// An estimate of the extra disk space while the old index still exists, if the sort does not fit in memory.
    public long peakDiskBytes() {
        return bytes() + forecast.sortBytes();
    }
}
