package dev.pgfrag.cli.view;

import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.duration.Seconds;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.words.Reasons;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The parts that the data formats of several commands share.
public final class DataSections {
    private DataSections() {}

    public static Fields reason(Reason reason) {
        return new Fields().put("code", Reasons.code(reason)).put("text", Reasons.text(reason));
    }

    /// Adds a modelled time and its range.
    public static Fields seconds(@Nullable Seconds time, Fields fields) {
        return fields.put("seconds", time == null ? null : rounded(time.expected()))
                .put("seconds_low", time == null ? null : rounded(time.low()))
                .put("seconds_high", time == null ? null : rounded(time.high()))
                .put("speeds_measured", time != null && time.measured());
    }

    /// A time in seconds or milliseconds, to three decimals.
    public static @Nullable Double rounded(@Nullable Double time) {
        return time == null ? null : Math.round(1000 * time) / 1000.0;
    }

    /// A CSV row for each item of an index's list, which the row has as `scan`. An index without any keeps its row.
    public static List<Fields> rowPerScan(Fields index, String list) {
        return index.listAt(list).isEmpty() ? List.of(index) : index.rowPer(list, "scan");
    }
}
