package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The blocks and entries of pgfrag's scans against a server's `EXPLAIN (ANALYZE, BUFFERS)`.
class ScanCountsTest {
    private static Cluster cluster;

    @BeforeAll
    static void load() {
        cluster = Cluster.started("enable_seqscan=off", "enable_bitmapscan=off", "enable_sort=off", "jit=off");
        cluster.sql("""
                create table t (scattered bigint, falling int, grouped int, early int, day date, at timestamptz,
                                id uuid, word text, filler text default '');
                create index scattered on t (scattered);
                create index falling on t (falling desc);
                create index grouped on t (grouped);
                create index early on t (early nulls first, scattered);
                create index day on t (day);
                create index at on t (at desc nulls last);
                create index id on t (id);
                create index word on t (word);
                insert into t
                select n * 7919 % 30011, nullif(n % 9000, 0) + 0 * nullif(n % 20, 0), n / 700, nullif(n % 40, 7),
                       date '2024-01-01' + n % 366, timestamptz '2025-01-01 00:00+00' + nullif(n % 5000, 3) * interval '1h',
                       md5(n::text)::uuid, repeat(md5(n::text), 3)
                from generate_series(1, 30000) n;
                delete from t where scattered between 20000 and 24000;
                vacuum (freeze, analyze) t;
                checkpoint;
                """);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            scattered |                                      |
            scattered | 1000                                 | 9000
            scattered | 19000                                | 25000
            scattered | 77                                   | 77
            falling   | 100                                  | 4000
            falling   | 8000                                 |
            falling   |                                      | 50
            falling   | NULL                                 | NULL
            grouped   |                                      |
            grouped   | 5                                    | 21
            early     |                                      | 11
            early     | NULL                                 | NULL
            day       | 2024-02-29                           | 2024-06-30
            at        | 2025-02-01 00:00+00                  | 2025-04-01 12:00+02
            at        |                                      | 2025-01-20 00:00+00
            id        | 40000000-0000-0000-0000-000000000000 | 8fffffff-0000-0000-0000-000000000000
            word      | 3                                    | a5
            """)
    void blocksAndEntriesAreTheServers(String column, String from, String to) throws IOException {
        JsonNode index = scan(column, from, to);
        int compared = 0;
        for (String direction : List.of("forward", "backward")) {
            JsonNode plan = explain(column, from, to, direction);
            assertThat(index.at("/scan_summary/entries").asLong())
                    .isEqualTo(plan.get("Actual Rows").asLong());
            for (JsonNode scan : index.get("scans")) {
                if (is(scan, "current", direction)) {
                    assertThat(blocks(scan)).as(direction).isCloseTo(buffers(plan), within(2L));
                    compared++;
                }
            }
        }
        assertThat(compared).isEqualTo(4);
    }

    @Test
    void anIndexOnlyScanTouchesEachLeafOnceInBothDirections() throws IOException {
        JsonNode scans = Pgfrag.json("scan", cluster.file("word"), "--direction", "forward,backward")
                .at("/indexes/0/scans");
        for (String direction : List.of("forward", "backward")) {
            JsonNode plan = plan("select word from t order by word " + (direction.equals("forward") ? "asc" : "desc"));
            // One more is the visibility map's.
            assertThat(scans)
                    .filteredOn(scan -> is(scan, "current", direction))
                    .isNotEmpty()
                    .allSatisfy(scan -> assertThat(blocks(scan) + 1).isEqualTo(buffers(plan)));
        }
    }

    @Test
    void theRebuiltLayoutIsWhatAReindexGives() throws IOException {
        cluster.sql("""
                create table u (k int); create index u_k on u (k);
                insert into u select n * 7919 % 200003 from generate_series(1, 200000) n;
                vacuum (freeze) u; checkpoint;
                """);
        JsonNode before = scan("u_k", "50000", "170000").get("scans");
        cluster.sql("reindex index u_k; checkpoint");
        JsonNode after = scan("u_k", "50000", "170000").get("scans");
        assertThat(before.get(0).get("index_blocks")).isNotEqualTo(after.get(0).get("index_blocks"));
        assertThat(before.get(2).get("layout").asText()).isEqualTo("rebuilt");
        for (String figure : List.of("index_blocks", "heap_blocks", "median_ms", "device_bytes")) {
            assertThat(before.get(2).get(figure))
                    .as(figure)
                    .isEqualTo(after.get(0).get(figure));
        }
    }

    @Test
    void pagesOverSqlAreModelledAlike() {
        Pgfrag remote =
                Pgfrag.run(cluster.environment(), "", "advise", "-i", "word", "--via", "pages", "--format", "json");
        JsonNode scan = remote.json().at("/indexes/0/scans/0");
        assertThat(scan.get("basis").asText()).isEqualTo("modelled");
        assertThat(scan.get("index_blocks")).isEqualTo(scan("word", null, null).at("/scans/0/index_blocks"));
        assertThat(remote.out()).contains("the pages came over SQL");
    }

    private static JsonNode scan(String index, String from, String to) {
        List<Object> arguments = new ArrayList<>(List.of("scan", cluster.data(), "-d", "postgres", "-i", index));
        arguments.addAll(List.of("--heap", "--direction", "forward,backward", "--io", "readahead,prefetch"));
        if (from != null) {
            arguments.addAll(List.of("--from", from));
        }
        if (to != null) {
            arguments.addAll(List.of("--to", to));
        }
        JsonNode report = Pgfrag.json(arguments.toArray());
        assertThat(report.get("errors")).isEmpty();
        return report.at("/indexes/0");
    }

    private static JsonNode explain(String column, String from, String to, String direction) throws IOException {
        boolean forward = direction.equals("forward");
        String order = switch (column) {
            case "falling" -> forward ? "desc" : "asc";
            case "early" -> forward ? "nulls first" : "desc nulls last";
            case "at" -> forward ? "desc nulls last" : "nulls first";
            default -> forward ? "asc" : "desc";
        };
        String condition = "NULL".equals(from)
                ? column + " is null"
                : (from == null ? "true" : column + " >= '" + from + "'")
                        + (to == null ? "" : " and " + column + " <= '" + to + "'");
        JsonNode plan = plan("select filler from t where " + condition + " order by " + column + " " + order);
        assertThat(plan.path("Index Name").asText()).isEqualTo(column);
        return plan;
    }

    /// Of a second execution, since the first also reads the metapage and the catalogs.
    private static JsonNode plan(String query) throws IOException {
        String explain = "explain (analyze, buffers, format json) " + query + ";\n";
        String plans = cluster.sql(explain + "\\echo ====\n" + explain);
        return new ObjectMapper()
                .readTree(plans.substring(plans.indexOf("====") + 4))
                .at("/0/Plan");
    }

    private static boolean is(JsonNode scan, String layout, String direction) {
        return scan.get("layout").asText().equals(layout)
                && scan.get("direction").asText().equals(direction);
    }

    private static long blocks(JsonNode scan) {
        return scan.get("index_blocks").asLong() + scan.get("heap_blocks").asLong();
    }

    private static long buffers(JsonNode plan) {
        return plan.get("Shared Hit Blocks").asLong()
                + plan.get("Shared Read Blocks").asLong();
    }
}
