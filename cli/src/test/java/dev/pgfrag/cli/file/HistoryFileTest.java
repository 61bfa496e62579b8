package dev.pgfrag.cli.file;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.history.FileIdentity;
import dev.pgfrag.advisor.history.IndexName;
import dev.pgfrag.advisor.history.IndexRecord;
import dev.pgfrag.advisor.history.Measurements;
import dev.pgfrag.advisor.history.Series;
import dev.pgfrag.advisor.history.Trend;
import dev.pgfrag.storage.stats.Activity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryFileTest {

    @Test
    void aYearOfNightlyRunsTakesUnderElevenKilobytesForAnIndex(@TempDir Path directory) throws IOException {
        HistoryFile file = new HistoryFile(directory.resolve("history"));
        IndexName name = new IndexName("production", "public." + "n".repeat(63));
        long large = 123_456_789_012L;
        List<Series> written = new ArrayList<>();
        for (int day = 0; day < 365; day++) {
            IndexRecord record = new IndexRecord(
                    new Measurements(large, Verdict.REBUILD_IF_SCANNED, large, large, 45.67, 12.34, 56.78),
                    new FileIdentity(1_234_567, 123_456_789, 123_456_789 + day / 40),
                    large,
                    new Activity.Writes(large, large, large, large, 12_345));
            file.add("1", day(day), day(day), Map.of(name, record), written::add);
        }

        List<Series> read = new ArrayList<>();
        file.read("1", read::add);
        assertThat(read).containsExactly(written.getLast());
        assertThat(Files.size(file.path())).isLessThan(11_000);
    }

    @Test
    void aHistoryReadsBackAsWritten(@TempDir Path directory) throws IOException {
        Random random = new Random(1);
        HistoryFile file = new HistoryFile(directory.resolve("history"));
        List<IndexName> names = Stream.of("plain", "a \"quoted\"\nline\\", "größe\uD83D\uDE00", "")
                .flatMap(name -> Stream.of(new IndexName(null, name), new IndexName(name, name)))
                .toList();
        Map<IndexName, Series> written = new HashMap<>();
        for (int run = 0; run < 40; run++) {
            Map<IndexName, IndexRecord> records =
                    names.stream().filter(_ -> random.nextBoolean()).collect(toMap(name -> name, _ -> record(random)));
            Instant time = day(0).plusSeconds(random.nextInt(300 * 86_400));
            file.add("1", time, time, records, series -> written.put(series.name(), series));

            List<Series> read = new ArrayList<>();
            file.read("1", read::add);
            assertThat(read).containsExactlyInAnyOrderElementsOf(written.values());
        }
    }

    private static IndexRecord record(Random random) {
        LongSupplier count = () -> random.nextLong(Long.MAX_VALUE) >> random.nextInt(64);
        Supplier<Long> bytes = () -> random.nextBoolean() ? null : count.getAsLong() - 1000;
        Supplier<Double> percent = () -> random.nextBoolean() ? null : random.nextDouble(100);
        Verdict verdict = List.of(Verdict.values()).get(random.nextInt(Verdict.values().length));
        return new IndexRecord(
                new Measurements(
                        count.getAsLong(),
                        verdict,
                        bytes.get(),
                        bytes.get(),
                        percent.get(),
                        percent.get(),
                        percent.get()),
                new FileIdentity(1, 2, random.nextLong(1L << 32)),
                random.nextBoolean() ? null : count.getAsLong(),
                random.nextBoolean()
                        ? null
                        : new Activity.Writes(
                                count.getAsLong(),
                                count.getAsLong(),
                                count.getAsLong(),
                                count.getAsLong(),
                                count.getAsLong()));
    }

    @ParameterizedTest
    @ValueSource(ints = {-3000, -730, -20, 730, 3000})
    void oneWrongClockLosesNothingThenOrLater(int daysOff, @TempDir Path directory) throws IOException {
        HistoryFile right = new HistoryFile(directory.resolve("right"));
        HistoryFile wrong = new HistoryFile(directory.resolve("wrong"));
        for (int day = 0; day < 40; day++) {
            for (HistoryFile file : List.of(right, wrong)) {
                add(file, day(day), day, day < 30 ? List.of("seen", "unseen") : List.of("seen"));
            }
            if (day == 30) {
                add(right, day(day).plusSeconds(60), day, List.of("seen"));
                add(wrong, day(day + daysOff).plusSeconds(60), day, List.of("seen"));
            }
            if (day >= 30) {
                List<String> expected = sightings(right);
                expected.remove("seen " + day(30).plusSeconds(60));
                assertThat(sightings(wrong)).containsAll(expected);
            }
        }

        List<Trend> trends = new ArrayList<>();
        wrong.trends(trends::add);
        assertThat(trends.getFirst().size()).isEqualTo(1039);
        assertThat(trends.getFirst().rebuilds()).map(Trend.SeenRebuild::seen).containsExactly(day(20));
    }

    @Test
    void anIndexIsForgottenOnceFourRunsAgreeThatItIsLongGone(@TempDir Path directory) throws IOException {
        HistoryFile file = new HistoryFile(directory.resolve("history"));
        add(file, day(0), 0, List.of("seen", "gone"));
        for (int run = 1; run <= 4; run++) {
            assertThat(sightings(file)).anyMatch(one -> one.startsWith("gone"));
            add(file, day(400 + run), run, List.of("seen"));
        }

        assertThat(sightings(file)).noneMatch(one -> one.startsWith("gone"));
    }

    /// The indexes grow by a byte a day, and are rebuilt on day 20.
    private static void add(HistoryFile file, Instant clock, int day, List<String> names) throws IOException {
        IndexRecord record = new IndexRecord(
                new Measurements(1000 + day, Verdict.KEEP, 0L, 0L, null, null, null),
                new FileIdentity(1, 2, day < 20 ? 3 : 4),
                100L,
                null);
        file.add(
                "1",
                clock,
                clock,
                names.stream().collect(toMap(name -> new IndexName("d", name), _ -> record)),
                _ -> {});
    }

    private static List<String> sightings(HistoryFile file) throws IOException {
        List<String> all = new ArrayList<>();
        file.read(
                "1",
                series ->
                        series.sightings().forEach(one -> all.add(series.name().name() + " " + one.time())));
        return all;
    }

    private static Instant day(int day) {
        return Instant.ofEpochSecond(1_800_000_000L + day * 86_400L);
    }
}
