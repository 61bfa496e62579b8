package dev.pgfrag.advisor.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeriesTest {
    private static final Instant START = Instant.parse("2030-01-01T03:00:00Z");
    private static final long MB = 1 << 20;

    @Test
    void aRebuildHasItsPromiseItsResultAndWhatIsLeft() {
        Trend trend = Trend.of(series(seen(0, 1, 90, 50), seen(1, 1, 100, 60), seen(2, 2, 42, 0), seen(4, 2, 82, 10)));

        // Of the 40 MB that it has grown since, 30 are new rows.
        assertThat(trend.rebuilds())
                .extracting(
                        Trend.SeenRebuild::seen,
                        Trend.SeenRebuild::promisedBytes,
                        Trend.SeenRebuild::deliveredBytes,
                        Trend.SeenRebuild::stillSavedBytes)
                .containsExactly(tuple(day(2), 60 * MB, 58 * MB, 48 * MB));
        assertThat(trend.growthBytesPerDay()).isEqualTo(Math.round(50.0 * MB / 3));
    }

    @Test
    void oneRunShowsNoGrowth() {
        assertThat(Trend.of(series(seen(0, 1, 90, 50))).growthBytesPerDay()).isNull();
    }

    /// A record without a horizon is from a release that looked one turnover ahead, which here takes two days.
    @ParameterizedTest
    @CsvSource({", 60", "4, 45", "30, 30"})
    void aPromiseIsScoredOverItsOwnHorizon(Double days, long keptMegabytes) {
        IndexRecord.Promise promise = days == null ? null : new IndexRecord.Promise(0, 0, days);
        Series series = series(
                written(0, 1, 100, 60, promise),
                written(1, 2, 40, 0, null),
                written(2, 2, 40, 0, null),
                written(4, 2, 70, 30, null),
                written(6, 2, 100, 60, null));

        assertThat(Trend.of(series).rebuilds().getFirst().lasting().savedBytes())
                .isEqualTo(keptMegabytes * MB);
    }

    /// The server counts 500 rows a day, each of which adds twenty entries.
    @Test
    void theCountersAreHeldAgainstTheRowsOfAHorizon() {
        Series series = series(
                written(0, 1, 100, 60, new IndexRecord.Promise(20_000, 1000, null)),
                written(2, 2, 40, 0, null),
                written(4, 2, 100, 60, null));

        assertThat(Trend.of(series).rebuilds().getFirst().lasting().savedBytes())
                .isEqualTo(60 * MB);
    }

    private static Series.Sighting written(
            int day, long filenode, long megabytes, long waste, IndexRecord.Promise promise) {
        Activity.Writes writes = new Activity.Writes(500L * day, 0, 0, 500L * day, 0);
        return new Series.Sighting(
                day(day),
                new IndexRecord(measured(megabytes, waste), new FileIdentity(1, 2, filenode), 1000L, writes, promise));
    }

    @ParameterizedTest
    @CsvSource({"24, 1000000", "24, 30", "24, 1", "1, 1000"})
    void threeYearsOfRunsKeepFewRecordsAndTheLatestRebuilds(int hoursApart, int runsPerRebuild) {
        int runs = 3 * 365 * 24 / hoursApart;
        Series series = series(seen(0, 0, 10, 5));
        for (int run = 1; run <= runs; run++) {
            series = series.plus(seen(run * hoursApart / 24.0, run / runsPerRebuild, 10, 5));
        }

        assertThat(series.runs()).isEqualTo(runs + 1);
        assertThat(series.sightings()).hasSizeBetween(40, 70);
        int rebuilds = runs / runsPerRebuild;
        assertThat(Trend.of(series).rebuilds())
                .map(Trend.SeenRebuild::seen)
                .containsExactlyElementsOf(IntStream.rangeClosed(Math.max(1, rebuilds - 7), rebuilds)
                        .mapToObj(n -> day(n * runsPerRebuild * hoursApart / 24.0))
                        .toList());
    }

    @Test
    void ratesGoBackAboutAWeekAndANewFileIsARebuild() throws IOException {
        Index index = TestIndexes.sample("orders_pkey");
        FileIdentity now = FileIdentity.of(index);
        Series series = series(IntStream.range(0, 12)
                .mapToObj(n -> new Series.Sighting(
                        day(n),
                        new IndexRecord(
                                measured(10 + n, 0),
                                new FileIdentity(now.databaseOid(), now.tableOid(), 1),
                                100L + n,
                                null)))
                .toArray(Series.Sighting[]::new));

        Past past = series.pastOf(index, day(12));

        assertThat(past.recent()).isEqualTo(new Past.Run(Duration.ofDays(7), 15 * 128, 105, null));
        assertThat(past.beforeRebuilds()).containsExactly(new Past.Run(Duration.ofDays(1), 21 * 128, 111, null));
        assertThat(series(seen(0, 1, 10, 0)).pastOf(index, day(1)))
                .as("another table")
                .isEqualTo(Past.NONE);
    }

    @Test
    void aRecordFromALaggingStandbyIsNoRebuild() {
        Series series = series(seen(0, 1, 90, 50), seen(1, 2, 40, 0), seen(2, 2, 40, 0))
                .plus(seen(3, 1, 90, 50))
                .plus(seen(4, 2, 41, 0));

        assertThat(Trend.of(series).rebuilds()).map(Trend.SeenRebuild::seen).containsExactly(day(1));
    }

    @ParameterizedTest
    @CsvSource({"1 2 2 1 1 1 2, 1", "1 2 1 1 2 1 1 2, 1", "1 2 2 1 1, 1", "2 2 1 1 2, 0", "1 2 2 1 1 3, 2"})
    void repeatedLooksAtALaggingStandbyAreNoRebuilds(String files, int rebuilds) {
        String[] numbers = files.split(" ", -1);
        Series series = series(IntStream.range(0, numbers.length)
                .mapToObj(n -> seen(n, Long.parseLong(numbers[n]), 40, 0))
                .toArray(Series.Sighting[]::new));

        assertThat(Trend.of(series).rebuilds()).hasSize(rebuilds);
    }

    @Test
    void aLaggingStandbyHasThePastOfItsOwnFile() throws IOException {
        Index index = TestIndexes.sample("orders_pkey");
        FileIdentity old = FileIdentity.of(index);
        FileIdentity rebuilt = new FileIdentity(old.databaseOid(), old.tableOid(), old.filenode() + 1);
        Series series = series(seen(0, old, 10), seen(1, rebuilt, 5), seen(2, rebuilt, 5));

        assertThat(series.pastOf(index, day(3)).beforeRebuilds()).isEmpty();
    }

    /// Five nightly runs see a megabyte more each. The last is the present one.
    @ParameterizedTest
    @CsvSource({"0, -400", "0, -8", "2, -30", "3, -30", "1, 30", "4, 8", "4, 400"})
    void oneWrongClockLengthensNoSpan(int wrong, int daysOff) throws IOException {
        Index index = TestIndexes.sample("orders_pkey");
        List<Series.Sighting> runs = IntStream.range(0, 5)
                .mapToObj(n -> seen(n == wrong ? n + daysOff : n, FileIdentity.of(index), 10 + n))
                .toList();
        Series series =
                series(runs.getFirst()).plus(runs.get(1)).plus(runs.get(2)).plus(runs.get(3));
        Instant now = runs.getLast().time();

        Past past = series.pastOf(index, now);

        assertThat(past.proven().known()).isBetween(Duration.ofDays(1), Duration.ofDays(4));
        assertThat(past.clockDoubted()).isEqualTo(wrong == 4);
        if (wrong != 4) {
            assertThat(past.recent().ago()).isLessThanOrEqualTo(Duration.ofDays(4));
        }
        assertThat(Trend.of(series.plus(runs.getLast()), now).growthBytesPerDay())
                .isEqualTo(MB);
    }

    @Test
    void laterRecordsAreNotTheBackupsPast() throws IOException {
        Index index = TestIndexes.sample("orders_pkey");
        IndexRecord record = new IndexRecord(measured(10, 0), FileIdentity.of(index), 100L, null);

        assertThat(series(new Series.Sighting(day(7), record)).pastOf(index, day(0)))
                .isEqualTo(Past.NONE);
    }

    private static Series series(Series.Sighting... sightings) {
        return new Series(new IndexName("shop", "public.i"), sightings.length, List.of(sightings));
    }

    private static Series.Sighting seen(double day, long filenode, long megabytes, long waste) {
        return new Series.Sighting(
                day(day), new IndexRecord(measured(megabytes, waste), new FileIdentity(1, 2, filenode), 1000L, null));
    }

    private static Series.Sighting seen(double day, FileIdentity file, long megabytes) {
        return new Series.Sighting(day(day), new IndexRecord(measured(megabytes, 0), file, 1000L, null));
    }

    private static Measurements measured(long megabytes, long waste) {
        return new Measurements(megabytes * MB, Verdict.KEEP, waste * MB, 0L, null, null, null);
    }

    private static Instant day(double day) {
        return START.plusSeconds(Math.round(day * 86_400));
    }
}
