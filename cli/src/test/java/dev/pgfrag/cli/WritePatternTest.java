package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Each workload writes to a table with two equal indexes. After the advice one is rebuilt and the other is the
/// control; then the writes go on, and the difference shows whether the advice was right.
class WritePatternTest {
    private static final int ROWS = 120_000;
    private static final int GROWTH = ROWS / 4;

    /// @param key of row `n`
    /// @param once what happens after the first fill, to table `%1$s`
    /// @param queue whether each batch of rows also removes as many of the oldest
    record Workload(String name, String key, String once, boolean queue, String pattern, String verdict) {
        String batch(int from, int to) {
            String insert =
                    "insert into %s select n, %s from generate_series(%s, %s) n;".formatted(name, key, from, to);
            return queue && from > ROWS
                    ? insert
                            + "delete from %1$s where n < (select min(n) from %1$s) + %2$s; vacuum %1$s;"
                                    .formatted(name, to - from + 1)
                    : insert;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private static final String RANDOM = "0, hashint8(n)";
    private static final List<Workload> WORKLOADS = List.of(
            new Workload("ascending", "0, n", "", false, "ascending", "keep"),
            new Workload("descending", "0, -n", "", false, "descending", "rebuild"),
            new Workload("late_keys", "0, n + hashint8(n) % 300", "", false, "ascending", "rebuild"),
            new Workload("newest_first", "n % 12, -n", "", false, "interleaved", "rebuild"),
            new Workload("random", RANDOM, "", false, "random", "keep"),
            new Workload("tenants", "n % 12, n", "", false, "interleaved", "rebuild_if_scanned"),
            new Workload("purged", "0, n", "delete from %s where n %% 8 > 0;", false, "purged", "rebuild"),
            new Workload("purged_random", RANDOM, "delete from %s where n %% 3 > 0;", false, "purged", "rebuild"),
            new Workload("steady_queue", "0, n", "delete from %s where n < 18000;", true, "queue", "keep"),
            new Workload("backlog", "0, n", "delete from %s where n < 90000;", true, "queue", "rebuild"),
            new Workload("updated_once", "0, n", "update %s set n = -n, seq = seq + 1;", false, "unknown", "rebuild"));

    private static JsonNode advice;
    private static JsonNode later;
    private static JsonNode scatterLater;

    static List<Workload> workloads() {
        return WORKLOADS;
    }

    @BeforeAll
    static void runWorkloads() throws IOException {
        try (Cluster cluster = Cluster.started()) {
            for (Workload workload : WORKLOADS) {
                cluster.sql("""
                        create table %1$s (n int, tenant int, seq bigint);
                        create index %1$s_control on %1$s (tenant, seq);
                        create index %1$s_rebuilt on %1$s (tenant, seq);
                        """.formatted(workload.name)
                        + workload.batch(1, ROWS)
                        + workload.once.formatted(workload.name));
            }
            cluster.sql("vacuum (index_cleanup on)");
            advice = Pgfrag.json("advise", "--no-scan", cluster.stop().data()).get("indexes");
            cluster.start();
            for (Workload workload : WORKLOADS) {
                StringBuilder script = new StringBuilder("reindex index " + workload.name + "_rebuilt;");
                for (int from = ROWS + 1; from < ROWS + GROWTH; from += GROWTH / 3) {
                    script.append(workload.batch(from, from + GROWTH / 3 - 1));
                }
                cluster.sql(script.toString());
            }
            later = Figures.of(cluster);
            scatterLater = Pgfrag.json("inspect", cluster.stop().data()).get("indexes");
        }
    }

    @ParameterizedTest
    @MethodSource("workloads")
    void theAdviceHoldsOnceWritesHaveGoneOn(Workload workload) {
        String name = "public." + workload.name;
        JsonNode given = Pgfrag.named(advice, name + "_control").get("advice");
        long control = Figures.pages(later.get(name + "_control"));
        long rebuilt = Figures.pages(later.get(name + "_rebuilt"));

        assertThat(given.get("pattern").asText()).isEqualTo(workload.pattern);
        assertThat(given.get("verdict").asText()).isEqualTo(workload.verdict);
        if (workload.verdict.equals("rebuild")) {
            assertThat(rebuilt).as("the gain lasts").isLessThan(control * 3 / 4);
        } else {
            assertThat(rebuilt).as("there is no gain to speak of").isGreaterThan(control * 9 / 10);
        }
    }

    @Test
    void aRebuildBackfiresUnderRandomInserts() {
        assertThat(Figures.pages(later.get("public.random_rebuilt")))
                .isGreaterThan(Figures.pages(later.get("public.random_control")));
        assertThat(Pgfrag.named(advice, "public.random_control")
                        .at("/advice/reasons/0/code")
                        .asText())
                .isEqualTo("will_not_last");
    }

    @Test
    void orderLastsUnderInterleavedInsertsOnly() {
        assertThat(scatter("tenants_control")).isGreaterThan(95);
        assertThat(scatter("tenants_rebuilt")).isLessThan(30);
        assertThat(scatter("random_rebuilt")).isGreaterThan(95);
    }

    private static double scatter(String index) {
        return Pgfrag.named(scatterLater, "public." + index)
                .at("/order/scatter_percent")
                .asDouble();
    }
}
