package dev.pgfrag.advisor.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The blocks and entries of pgfrag's scans against a server's `EXPLAIN (ANALYZE, BUFFERS)`.
class ScanCountsTest {
    private static final List<Io> IOS = List.of(Io.READAHEAD, Io.PREFETCH);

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
        Scans scans = scan(column, from == null && to == null ? Range.ALL : TestScans.keys(from, to), true);
        for (Direction direction : Direction.values()) {
            Explained server = explain(column, from, to, direction == Direction.FORWARD);
            assertThat(scans.coverage().entries()).isEqualTo(server.rows);
            for (Io io : IOS) {
                assertThat(blocks(scans, direction, io))
                        .as(direction + " " + io)
                        .isCloseTo(server.buffers, within(2L));
            }
        }
    }

    @Test
    void anIndexOnlyScanTouchesEachLeafOnceInBothDirections() throws IOException {
        Scans scans = scan("word", Range.ALL, false);
        for (Direction direction : Direction.values()) {
            Explained server = Explained.of(
                    "select word from t order by word " + (direction == Direction.FORWARD ? "asc" : "desc"));
            // One more is the visibility map's.
            assertThat(blocks(scans, direction, Io.READAHEAD) + 1).isEqualTo(server.buffers);
        }
    }

    @Test
    void theRebuiltLayoutIsWhatAReindexGives() throws IOException {
        cluster.sql("""
                create table u (k int); create index u_k on u (k);
                insert into u select n * 7919 % 200003 from generate_series(1, 200000) n;
                vacuum (freeze) u; checkpoint;
                """);
        Range range = TestScans.keys("50000", "170000");
        Loss before = scan("u_k", range, true).loss().orElseThrow();
        cluster.sql("reindex index u_k; checkpoint");
        Timing after = scan("u_k", range, true).loss().orElseThrow().current();

        assertThat(before.current().indexBlocks()).isNotEqualTo(after.indexBlocks());
        assertThat(before.rebuilt())
                .usingRecursiveComparison()
                .ignoringFields("variant")
                .isEqualTo(after);
    }

    /// The head of a queue is dead, and every other row behind it. Nothing has marked their entries yet.
    @ParameterizedTest
    @CsvSource({"0, 60000", "0, 30000", "45000, 50000"})
    void deadRowsCostLeavesNowAndNothingAfterARebuild(String from, String to) throws IOException {
        cluster.sql("""
                drop table if exists q; create table q (k int, filler text); create index q_k on q (k);
                insert into q select generate_series(1, 60000);
                delete from q where k <= 40000 or k % 2 = 1;
                checkpoint;
                """);
        Scans scans = scan("q_k", TestScans.keys(from, to), true);
        Timing rebuilt = scans.loss().orElseThrow().rebuilt();
        String query = "select filler from q where k between " + from + " and " + to;

        Explained now = Explained.of(query);
        assertThat(scans.coverage().entries()).isEqualTo(now.rows);
        assertThat(blocks(scans, Direction.FORWARD, Io.READAHEAD)).isCloseTo(now.buffers, within(2L));
        cluster.sql("reindex index q_k");
        assertThat(rebuilt.indexBlocks() + rebuilt.heapBlocks()).isCloseTo(Explained.of(query).buffers, within(2L));
    }

    private static Scans scan(String index, Range range, boolean heap) throws IOException {
        List<Variant> variants = Variant.combine(List.of(ScanLayout.values()), List.of(Direction.values()), IOS);
        return TestScans.scan(
                TestIndexes.named(cluster.data(), index), TestScans.request(variants, range, heap), Device.SSD);
    }

    private static long blocks(Scans scans, Direction direction, Io io) {
        Timing timing = scans.loss(direction, io).orElseThrow().current();
        return timing.indexBlocks() + timing.heapBlocks();
    }

    private static Explained explain(String column, String from, String to, boolean forward) {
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
        Explained plan = Explained.of("select filler from t where " + condition + " order by " + column + " " + order);
        assertThat(plan.index).isEqualTo(column);
        return plan;
    }

    /// The top node of a plan.
    private record Explained(String index, long rows, long buffers) {
        /// Of a second execution, since the first also reads the metapage and the catalogs.
        static Explained of(String query) {
            String explain = "explain (analyze, buffers, format yaml) " + query + ";\n";
            String plans = cluster.sql(explain + "\\echo ====\n" + explain);
            String plan = plans.substring(plans.indexOf("===="));
            return new Explained(
                    field(plan, "Index Name"),
                    Long.parseLong(field(plan, "Actual Rows")),
                    Long.parseLong(field(plan, "Shared Hit Blocks"))
                            + Long.parseLong(field(plan, "Shared Read Blocks")));
        }

        private static String field(String plan, String name) {
            Matcher field = Pattern.compile(name + ": \"?(\\w+)").matcher(plan);
            assertThat(field.find()).as(name + " in " + plan).isTrue();
            return field.group(1);
        }
    }
}
