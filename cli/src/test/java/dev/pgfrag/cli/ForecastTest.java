package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// The forecast from a stopped cluster's files, against the REINDEX that follows.
class ForecastTest {
    /// `-Dpgfrag.seeds=50` makes a longer run.
    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("pgfrag.seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomSchemasAreForecastToThePage(long seed) throws IOException {
        try (Cluster cluster = Cluster.started()) {
            cluster.sql(RandomSchema.script(seed, cluster.major(), 12));
            JsonNode unvacuumed = advise(cluster);
            cluster.sql("vacuum (index_cleanup on)");
            JsonNode figures = Figures.of(cluster);
            JsonNode vacuumed = advise(cluster);
            JsonNode rebuilt = reindex(cluster);

            assertThat(rebuilt).hasSize(48);
            rebuilt.forEachEntry((name, real) -> {
                Figures.assertSame(Pgfrag.named(vacuumed, name).get("stats"), figures.get(name));
                Figures.assertForecast(Pgfrag.named(vacuumed, name), real);
                assertKeepsItsWord(Pgfrag.named(unvacuumed, name), real);
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"50, on", "100, off"})
    void whatIfIsWhatTheChangedOptionsGive(int fillfactor, String deduplicate) throws IOException {
        try (Cluster cluster = Cluster.started()) {
            cluster.sql("create table t (n int); create index t_n on t (n); "
                    + "insert into t select generate_series(1, 50000) % 100; vacuum");
            JsonNode index = advise(
                            cluster, "--rebuild-fillfactor=" + fillfactor, "--rebuild-deduplicate=" + deduplicate)
                    .get(0);
            cluster.sql("alter index t_n set (fillfactor = " + fillfactor
                    + (cluster.major() >= 13 ? ", deduplicate_items = " + deduplicate : "") + ")");

            Figures.assertForecast(index, reindex(cluster).get("public.t_n"));
        }
    }

    @Test
    void accuracyFollowsWhatTheFileCannotShow() throws IOException {
        try (Cluster cluster = Cluster.started()) {
            cluster.sql("""
                    create table clean as select generate_series(1, 50000) n;
                    create table few_dead as table clean;
                    create table many_dead as table clean;
                    create table wide (key text, filler text);
                    create index clean_n on clean (n);
                    create unique index few_dead_n on few_dead (n);
                    create unique index many_dead_n on many_dead (n);
                    create index wide_key on wide (key);
                    alter table wide alter filler set storage plain;
                    insert into wide select n || repeat('x', 400), repeat('y', 1900) from generate_series(1, 400) n;
                    vacuum few_dead, many_dead, wide;
                    delete from few_dead where n % 20 = 0;
                    delete from many_dead where n % 10 > 0""");
            JsonNode indexes = advise(cluster, "--exclude-schema=pg_toast");
            JsonNode rebuilt = reindex(cluster);

            assertThat(indexes)
                    .map(index -> String.join(
                            " ",
                            index.get("name").asText(),
                            index.at("/rebuild/accuracy").asText(),
                            index.at("/advice/verdict").asText()))
                    .containsExactlyInAnyOrder(
                            "public.clean_n exact keep",
                            "public.few_dead_n upper_bound keep",
                            "public.many_dead_n upper_bound vacuum_first",
                            "public.wide_key estimate keep");
            indexes.forEach(index ->
                    assertKeepsItsWord(index, rebuilt.get(index.get("name").asText())));
            assertThat(Pgfrag.named(indexes, "public.many_dead_n")
                            .at("/rebuild/pages_after_vacuum")
                            .asLong())
                    .isCloseTo(Figures.pages(rebuilt.get("public.many_dead_n")), within(2L));
            assertThat(Pgfrag.named(indexes, "public.wide_key")
                            .at("/rebuild/pages")
                            .asLong())
                    .as("the table holds the key compressed")
                    .isGreaterThan(Figures.pages(rebuilt.get("public.wide_key")));
        }
    }

    private static void assertKeepsItsWord(JsonNode index, JsonNode real) {
        String accuracy = index.at("/rebuild/accuracy").asText();
        if (accuracy.equals("exact")) {
            Figures.assertForecast(index, real);
        } else if (accuracy.equals("upper_bound")) {
            assertThat(index.at("/rebuild/pages").asLong()).isGreaterThanOrEqualTo(Figures.pages(real));
        }
    }

    private static JsonNode advise(Cluster cluster, String... options) {
        cluster.stop();
        JsonNode report =
                Pgfrag.json(Stream.concat(Stream.of("advise", "--no-scan", cluster.data()), Stream.of(options))
                        .toArray());
        cluster.start();
        assertThat(report.get("errors")).isEmpty();
        return report.get("indexes");
    }

    private static JsonNode reindex(Cluster cluster) throws IOException {
        cluster.sql("reindex schema public");
        return Figures.of(cluster);
    }
}
