package dev.pgfrag.advisor.regrowth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.storage.stats.Activity;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PastTest {
    @ParameterizedTest
    @CsvSource({
        "within a month, 3, 530000, 1, 0.1",
        "after many turnovers, 3, 9000000, 0.01, 0.1",
        "without a rate, 200, 600000, , 0.25"
    })
    void aRebuildIsUndoneOnceTheIndexIsAsBloatedAsBefore(
            String when, int days, long inserted, Double turnoverDays, double lasted) {
        Span span = Horizon.DEFAULT.span(100_000, turnoverDays, 0, 1);

        assertThat(rebuilt(days).undone(950, 400, inserted(inserted), span))
                .as(when)
                .isEqualTo(new Past.Undone(Duration.ofDays(days), lasted, span));
    }

    @ParameterizedTest
    @CsvSource({
        "still smaller, 3, 850, 400, 100000, 530000",
        "only grown with its rows, 3, 1000, 520, 130000, 530000",
        "lasted beyond the horizon, 31, 1000, 400, 100000, 600001",
        "purged since, 3, 950, 160, 40000, 510000",
        "purged by a third since, 3, 663, 431, 66000, 502000",
        "healthy before and purged since, 3, 1000, 600, 60000, 510000",
        "counters reset, 3, 1000, 400, 100000, 30000"
    })
    void otherwiseItIsNot(String why, int days, long pages, long rebuiltPages, long entries, long inserted) {
        assertThat(rebuilt(days).undone(pages, rebuiltPages, inserted(inserted), month(entries)))
                .as(why)
                .isNull();
    }

    @Test
    void theServerCountsRowsOfWhichAGinIndexHasManyEntries() {
        Span span = new Span(100_000, null, 4, 20);

        assertThat(rebuilt(200).undone(950, 400, inserted(505_000), span))
                .isEqualTo(new Past.Undone(Duration.ofDays(200), 0.25, span));
        assertThat(rebuilt(200).undone(950, 400, inserted(530_000), span)).isNull();
    }

    @Test
    void aQueueThatHappensToBeShortHasNotBeenPurged() {
        assertThat(rebuilt(3).undone(1000, 40, inserted(9_000_000), month(10_000)))
                .isNotNull();
    }

    @Test
    void theFirstRunThatSawItBackCountsFor90Days() {
        Span month = month(100_000);

        assertThat(rebuilt(90, run(89, 400), run(87, 1000), run(1, 1000)).undone(1000, 400, inserted(9_000_000), month))
                .isEqualTo(new Past.Undone(Duration.ofDays(90), 0.1, month));
        assertThat(rebuilt(91, run(88, 1000)).undone(1000, 400, inserted(9_000_000), month))
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({"1100, 100000, true", "1010, 100000, false", "1100, 50000, false", "500, 100000, false"})
    void growthShowsThatTheRoomIsInUseUnlessEntriesHaveGone(long pages, long entries, boolean grown) {
        Past past = new Past(run(7, 1000), List.of(), List.of(), null, Past.NONE.proven(), false);

        assertThat(past.hasGrown(pages, entries)).isEqualTo(grown);
    }

    @Test
    void growthSinceARebuildCountsForAsLongAsOtherGrowth() {
        Past past =
                new Past(run(7, 1000), List.of(run(3, 1000)), List.of(run(2, 400)), null, Past.NONE.proven(), false);
        Past longAgo =
                new Past(run(7, 600), List.of(run(30, 1000)), List.of(run(29, 400)), null, Past.NONE.proven(), false);

        assertThat(past.hasGrown(600, 100_000)).isTrue();
        assertThat(longAgo.hasGrown(600, 100_000)).isFalse();
    }

    private static Span month(long entries) {
        return Horizon.DEFAULT.span(entries, 1.0, 0, 1);
    }

    private static Past rebuilt(int daysAgo, Past.Run... since) {
        return new Past(null, List.of(run(daysAgo, 1000)), List.of(since), null, Past.NONE.proven(), false);
    }

    private static Past.Run run(int daysAgo, long pages) {
        return new Past.Run(Duration.ofDays(daysAgo), pages, 100_000, inserted(500_000));
    }

    private static Activity.Writes inserted(long rows) {
        return new Activity.Writes(rows, 0, 0, 0, 0);
    }
}
