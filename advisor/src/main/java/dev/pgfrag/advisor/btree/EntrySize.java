package dev.pgfrag.advisor.btree;

import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.stats.PlannerStatistics;
import dev.pgfrag.storage.stats.PlannerStatistics.ColumnValues;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The size of an index's entries, from its columns' types and the planner's widths.
///
/// @param mean of those without a null
/// @param withNulls the mean of the others
/// @param nullShare how many have a null, from 0 to 1
record EntrySize(double mean, boolean uniform, double withNulls, double nullShare) {
    /// Entries are padded to eight bytes, so the mean size is not the size of the mean: it is taken over a sample.
    private static final int SAMPLES = 101;

    private static final int LONGEST_SHORT_VARLENA = 127;

    /// Empty if a column of varying width has no statistics.
    static Optional<EntrySize> of(List<Column> columns, PlannerStatistics statistics) {
        double filled = 1;
        double nullBytes = 0;
        for (int i = 0; i < columns.size(); i++) {
            ColumnValues values = statistics.columns().get(i);
            int length = columns.get(i).layout().length();
            if (values != null) {
                filled *= 1 - values.nullShare();
                nullBytes += values.nullShare() * (length > 0 ? length : values.width());
            } else if (length < 0) {
                return Optional.empty();
            }
        }
        List<List<Integer>> widths = IntStream.range(0, columns.size())
                .mapToObj(i ->
                        widths(columns.get(i).layout(), statistics.columns().get(i)))
                .toList();
        long sum = 0;
        double data = 0;
        boolean uniform = true;
        for (int sample = 0; sample < SAMPLES; sample++) {
            int bytes = dataBytes(columns, widths, sample);
            int size = Page.maxAlign(IndexTuple.HEADER_SIZE + bytes);
            uniform &= sum == (long) sample * size;
            sum += size;
            data += (double) bytes / SAMPLES;
        }
        double nullShare = 1 - filled;
        int besideNulls = nullShare == 0 ? 0 : (int) Math.max(0, Math.round(data - nullBytes / nullShare));
        return Optional.of(new EntrySize(
                (double) sum / SAMPLES,
                uniform,
                Page.maxAlign(IndexTuple.HEADER_SIZE_WITH_NULLS + (columns.size() == 1 ? 0 : besideNulls)),
                nullShare));
    }

    double overall() {
        return mean * (1 - nullShare) + withNulls * nullShare;
    }

    boolean allAlike() {
        return uniform && (nullShare == 0 || withNulls == mean);
    }

    private static int dataBytes(List<Column> columns, List<List<Integer>> widths, int sample) {
        int offset = 0;
        for (int i = 0; i < columns.size(); i++) {
            Layout layout = columns.get(i).layout();
            int width = widths.get(i).get(sample * widths.get(i).size() / SAMPLES);
            boolean aligned = layout.length() > 0 || width > LONGEST_SHORT_VARLENA;
            offset = (aligned ? Math.ceilDiv(offset, layout.alignment()) * layout.alignment() : offset) + width;
        }
        return offset;
    }

    /// The sample's lengths serve only where they bear the average out: compressed values are shorter than they look.
    private static List<Integer> widths(Layout layout, @Nullable ColumnValues values) {
        if (layout.length() > 0 || values == null) {
            return List.of(layout.length());
        }
        List<Integer> stored = values.lengths().stream().map(EntrySize::stored).toList();
        double mean = stored.stream().mapToInt(width -> width).average().orElse(-1);
        return stored.isEmpty() || Math.abs(mean - values.width()) > 2 + 0.15 * values.width()
                ? List.of(values.width())
                : stored;
    }

    private static int stored(int length) {
        return length + (length < LONGEST_SHORT_VARLENA ? 1 : Integer.BYTES);
    }
}
