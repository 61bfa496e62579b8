package dev.pgfrag.cli.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The causes that `explain` names, against the buffers that the server counts once their statements have run.
class ExplainTest {
    private static final String PLAIN = "set enable_bitmapscan = off;";
    private static final String BITMAP = "set enable_indexscan = off; set enable_indexonlyscan = off;";
    private static final String PARALLEL = PLAIN
            + "set max_parallel_workers_per_gather = 2; set parallel_setup_cost = 0; set parallel_tuple_cost = 0;"
            + "set min_parallel_index_scan_size = 0; set min_parallel_table_scan_size = 0;";

    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.started(
                "shared_buffers=1MB",
                "enable_seqscan=off",
                "enable_hashjoin=off",
                "enable_mergejoin=off",
                "max_parallel_workers_per_gather=0",
                "synchronous_commit=on",
                "jit=off");
        cluster.sql("""
                create role reader login;
                alter default privileges grant select on tables to reader;
                create table kept (id int primary key, tags int[]);
                insert into kept select g, array[g % 7] from generate_series(1, 5000) g;
                create index kept_tags on kept using gin (tags);
                create schema other;
                create table twin (id int primary key);
                create table other.twin (id int primary key);
                vacuum analyze;
                """);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    /// Each starts from a table `t` of 24,000 rows in the order of `id`, whose `shuffled` is in none.
    static Stream<Arguments> cases() {
        String purge = "delete from t where id % 7 <> 0;";
        String head = "delete from t where id <= 20000;";
        String all = "select count(*) from t";
        String tenant = "select sum(length(pad)) from t where tenant = 7";
        String range = "select sum(length(pad)) from t where id between 5000 and 15000";
        return Stream.of(
                        "index_bloat | id | " + purge + " vacuum t | " + PLAIN + " | " + all,
                        "index_bloat | tenant, id | " + purge + " vacuum t | " + PLAIN + " | " + all + " where id < 99",
                        "index_bloat | id | delete from t where id < 12000 and id % 5 <> 0; vacuum t | " + PLAIN + " | "
                                + all + " where id < 12000",
                        "index_scatter | shuffled | | " + PLAIN + " | " + all,
                        "dead_entries | id | " + head + " | " + PLAIN + " | select pad from t order by id limit 10",
                        "dead_entries | id | " + head + " | " + BITMAP + " | select max(pad) from t where id < 22000",
                        "visibility_map | shuffled | update t set pad = pad where id % 40 = 0 | " + PLAIN + " | " + all
                                + " where shuffled < '4'",
                        "table_order | tenant, id | | " + PLAIN + " | " + tenant,
                        "table_order | tenant | | " + BITMAP + " | " + tenant,
                        "table_order | shuffled | | " + PARALLEL + " | select max(pad) from t where shuffled < '4'",
                        "table_order | tenant, id | | " + PLAIN + " | select max(pad) from generate_series(1, 20) g,"
                                + " lateral (select pad from t where tenant = g offset 0) s",
                        "table_order | tenant, id | | " + PLAIN + " | " + tenant.replace("= 7", "between 3 and 9")
                                + " and id > 0",
                        "dead_entries | id | " + head + " vacuum (index_cleanup off) t; select pg_stat_reset() | "
                                + PLAIN + " | select pad from t order by id limit 10",
                        "index_bloat | id, pad | update t set pad = null; " + purge + " vacuum t | " + PLAIN
                                + " | select id from t order by id desc",
                        "none | id | | " + PLAIN + " | " + range,
                        "none | shuffled | | " + PLAIN + " | select max(pad) from generate_series(1, 500) g,"
                                + " lateral (select pad from t where shuffled = md5(g::text) offset 0) s",
                        "none | shuffled | | " + PLAIN + " | select max(pad) from t where shuffled = any"
                                + " (array(select md5(g::text) from generate_series(1, 100) g))")
                .map(line -> Arguments.of(
                        Stream.of(line.split("\\|", -1)).map(String::strip).toArray()));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theStatementsLeaveThePredictedBuffers(
            String cause, String keys, String writes, String settings, String query) {
        load(keys, writes);
        String plan = plan(settings, query);
        JsonNode byPages = scan(explain(plan, "--via", "files"));
        JsonNode bySelect = scan(explain(plan, "-U", "reader"));

        assertThat(byPages.get("cause").asText()).as("%s", byPages).isEqualTo(cause);
        assertThat(byPages.get("sql").isEmpty()).isEqualTo(cause.equals("none"));
        if (cause.equals("index_scatter")) {
            assertThat(bySelect.get("limits").findValuesAsText("code")).contains("leaf_order_unknown");
        } else {
            assertThat(bySelect.get("cause").asText()).as("%s", bySelect).isEqualTo(cause);
            // Only the pages show whether VACUUM will leave whole leaves empty, so that no rebuild has to follow.
            assertThat(bySelect.get("sql")).containsAll(byPages.get("sql"));
        }

        // Where there is no cause, all that could be done has to make little difference.
        cluster.sql(
                cause.equals("none")
                        ? "cluster t using t_key; vacuum t"
                        : byPages.get("sql").valueStream().map(JsonNode::asText).collect(Collectors.joining("\n")));
        double after = scan(explain(plan(settings, query), "--via", "estimate"))
                .get("buffers")
                .asDouble();
        for (JsonNode scan : cause.equals("index_scatter") ? List.of(byPages) : List.of(byPages, bySelect)) {
            assertThat(scan.get("buffers_after").asDouble()).as("%s", scan).isCloseTo(after, within(after / 4));
        }
    }

    @Test
    void anInitPlansBuffersAreNotTheScans() {
        load("id", "");
        String plan = plan(
                PLAIN + "set enable_seqscan = on;",
                "select count(*), max(pad) from t where id > (select count(pad) - 300 from t)");

        for (JsonNode report : byBothRoutes(plan)) {
            assertThat(report.at("/query/cause").asText()).isEqualTo("none");
            assertThat(report.findValue("explain"))
                    .filteredOn(scan -> scan.get("node").asText().equals("Index Scan"))
                    .singleElement()
                    .matches(scan -> scan.get("buffers").asInt() < 15);
        }
    }

    @Test
    void aFilterThatDiscardsMostRowsNamesColumnsAndNoValue() {
        load("shuffled", "");
        String query = "select * from t where tenant = 41 and pad <= 'xyzzy' order by shuffled limit 100";
        String withoutBuffers = cluster.sql(PLAIN + "explain (analyze, buffers off) " + query);

        for (String plan : List.of(plan(PLAIN, query), withoutBuffers)) {
            for (JsonNode report : byBothRoutes(plan)) {
                assertThat(report.at("/query/cause").asText()).isEqualTo("index_misfit");
                assertThat(report.at("/query/conclusion").asText()).contains("discards", "(tenant, shuffled, pad)");
                assertThat(report.toString()).doesNotContain("xyzzy", "CLUSTER", "REPACK");
            }
        }
        JsonNode whole = explain(withoutBuffers).json().get("query");
        assertThat(whole.get("buffers").isNull()).isTrue();
        assertThat(whole.get("conclusion").asText()).contains("EXPLAIN (ANALYZE, BUFFERS)");
    }

    @Test
    void aBloatedIndexThatThePlannerPassesOverIsTheCause() {
        load("shuffled, pad", "delete from t where id > 1500; vacuum analyze t");
        String settings = "set enable_seqscan = on;";
        String query = "select count(*) from t where shuffled between 'a' and 'c'";
        String plan = plan(settings, query);
        List<JsonNode> reports = byBothRoutes(plan);
        cluster.sql(reports.getFirst().at("/indexes/0/explain/0/sql/0").asText());
        double after =
                explain(plan(settings, query)).json().at("/query/buffers").asDouble();

        assertThat(plan).contains("Seq Scan");
        for (JsonNode report : reports) {
            assertThat(report.at("/query/cause").asText()).isEqualTo("index_bloat");
            assertThat(report.at("/query/buffers_after").asDouble()).isCloseTo(after, within(2.0));
        }
    }

    @Test
    void deadEntriesThatOnlyThePlannerMeetsAreFoundWithoutCounters() {
        assumeTrue(cluster.major() >= 13, "planning has its buffers from 13 on");
        load("id, pad", "delete from t where id <= 20000; analyze t; select min(id) from t; select pg_stat_reset()");
        String query = "select pad from t where id between 20003 and 20005";
        List<JsonNode> reports = byBothRoutes(plan(PLAIN, query));
        cluster.sql(reports.getFirst().at("/indexes/0/explain/1/sql/0").asText());

        for (JsonNode report : reports) {
            assertThat(report.at("/query/cause").asText()).as("%s", report).isEqualTo("dead_entries");
            assertThat(report.at("/query/conclusion").asText()).contains("would take planning from");
        }
        assertThat(explain(plan(PLAIN, query)).json().at("/query/ledger"))
                .allMatch(item -> item.get("buffers").asInt() < 25);
    }

    @Test
    void buffersThatAFunctionReadsAreUnknown() {
        load("id", "");
        cluster.sql("""
                create or replace function tagged(n int) returns bool language plpgsql
                as 'begin return exists (select from kept where id = n and tags is not null); end'""");

        for (JsonNode report : byBothRoutes(plan(PLAIN, "select pad from t where id < 500 and tagged(id)"))) {
            assertThat(report.at("/query/cause").asText()).isEqualTo("unknown");
            assertThat(report.at("/query/unexplained_buffers").asInt()).isGreaterThan(1400);
            assertThat(report.at("/query/conclusion").asText()).contains("calls a function");
        }
    }

    @Test
    void anOlderSnapshotKeepsItsRowsWhenTheTableIsReordered() throws IOException {
        load("tenant, id", "");
        cluster.sql("alter table t add primary key (id)");
        String query = "select max(pad) from t where tenant = 7";
        JsonNode fix = scan(explain(plan(PLAIN, query), "-U", "reader")).at("/fixes/0");

        try (OtherSession older = new OtherSession(cluster)) {
            older.run("begin isolation level repeatable read; do 'begin perform from kept; end'");
            cluster.sql(fix.get("sql").valueStream().map(JsonNode::asText).collect(Collectors.joining("\n")));
            older.run("do 'begin assert (select count(*) from t) = 24000; end'");
        }

        assertThat(fix.get("sql").toString()).contains("lock_timeout", "USING").doesNotContain("CONCURRENTLY");
        assertThat(fix.get("text").asText()).contains("blocks all use");
    }

    @Test
    void aSequentialScanThatNoIndexServesIsHeadedByItsTable() {
        load("id", "");
        String plan = plan("set enable_seqscan = on;", "select * from t where shuffled = 'a'");
        String withIndex = Pgfrag.run(cluster.environment(), plan, "explain", "-d", "postgres")
                .out();
        cluster.sql("drop index t_key");
        String without = Pgfrag.run(cluster.environment(), plan, "explain", "-d", "postgres")
                .out();

        assertThat(withIndex).contains("\nSeq Scan on t: index_misfit\n").doesNotContain("t_key");
        assertThat(without).isEqualTo(withIndex);
    }

    @Test
    void theConclusionOwnsUpToASecondCause() {
        load("id", "delete from t where id % 7 <> 0; vacuum t");
        Pgfrag one = explain(plan(PLAIN, "select count(*) from t"), "--via", "files");
        cluster.sql("delete from t where id % 49 = 0 and id < 3000");
        Pgfrag two = explain(plan(PLAIN, "select count(*) from t"), "--via", "files");

        assertThat(one.json().at("/query/conclusion").asText())
                .contains("bloated")
                .doesNotContain("second cause");
        assertThat(scan(two).get("fixes").findValuesAsText("cause")).contains("visibility_map", "index_bloat");
        assertThat(two.json().at("/query/conclusion").asText()).contains("second cause");
    }

    @Test
    void theSplitIsTheServersOwnCountAndSlowReadsShowScatter() {
        load("shuffled", "");
        String counters =
                "select idx_blks_hit + idx_blks_read from pg_statio_user_indexes where indexrelname = 't_key'";
        cluster.sql("select pg_stat_reset()");
        cluster.await("(" + counters + ") = 0");
        String plan = cluster.sql(PLAIN + "explain (analyze, buffers) select max(pad) from t where shuffled > ''");
        cluster.await("(" + counters + ") > 100");
        double counted = Double.parseDouble(cluster.sql(counters));
        assertThat(scan(explain(plan, "-U", "reader")).get("index_buffers").asDouble())
                .isCloseTo(counted, within(counted / 10));

        // The same real plan, as a cloud volume, a fast local disk and the kernel's cache would have timed it.
        Matcher reads = Pattern.compile("(?m)^( +)Buffers: shared .*read=(\\d+).*$")
                .matcher(plan(PLAIN, "select count(*) from t"));
        for (double millis : List.of(0.7, 0.04, 0.004)) {
            String timed =
                    reads.replaceAll(line -> "$0\n$1I/O Timings: read=" + millis * Long.parseLong(line.group(2)));
            JsonNode scan = scan(explain(timed, "--via", "files"));
            assertThat(scan.get("cause").asText()).isEqualTo(millis > 0.01 ? "index_scatter" : "none");
            assertThat(scan.get("read_ms_after").asDouble()
                            < scan.get("read_ms").asDouble() / 2)
                    .isEqualTo(millis > 0.01);
        }

        // No rebuild gets a backward scan read ahead, and an index in the other order would.
        String backward = reads.reset(plan(PLAIN, "select shuffled from t order by shuffled desc"))
                .replaceAll(line -> "$0\n$1I/O Timings: read=" + 0.7 * Long.parseLong(line.group(2)));
        JsonNode scan = scan(explain(backward, "--via", "files"));
        assertThat(scan.at("/fixes/0/columns/0").asText()).as("%s", scan).isEqualTo("shuffled DESC");
        assertThat(scan.get("limits").findValuesAsText("code")).contains("backward");
    }

    @Test
    void scanCallsATableOutOfOrderWhoseRowsAreOneToABlock() {
        load("tenant, id", "");
        cluster.sql("checkpoint");
        JsonNode summary = Pgfrag.json(
                        "scan", cluster.data(), "-i", "t_key", "--from=7", "--to=7", "--heap", "--device=ssd")
                .at("/indexes/0/scan_summary");
        cluster.sql("cluster t using t_key");
        double packed = Double.parseDouble(
                cluster.sql("select count(distinct (ctid::text::point)[0]) from t where tenant = 7"));

        assertThat(summary.get("conclusion").asText()).contains("not in key order");
        assertThat(summary.get("table_blocks_fewest").asDouble()).isCloseTo(packed, within(2.0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "json"})
    void everyFrameGivesTheSameAnswerAndNoKeyValue(String format) throws IOException {
        String query = "select tags from kept where id between 31 and 4242";
        String explain = "explain (analyze, buffers, format " + format + ") " + query + ";\n";
        String session = PLAIN + query + " \\g /dev/null\n";
        List<String> plans = new ArrayList<>();
        for (String frame : List.of(
                "border 1",
                "border 2",
                "expanded on",
                "expanded on \\pset border 2",
                "expanded on \\pset border 0",
                "linestyle unicode \\pset border 2",
                "format wrapped \\pset columns 50",
                "format wrapped \\pset columns 50 \\pset expanded on \\pset border 2")) {
            plans.add(cluster.sql(
                    session + "\\pset format aligned \\pset tuples_only off \\pset " + frame + "\n" + explain));
        }
        Path log = cluster.root().resolve("log");
        int logged = Files.readString(log).length();
        cluster.sql(session + """
                load 'auto_explain';
                set auto_explain.log_analyze = on;
                set auto_explain.log_buffers = on;
                set auto_explain.log_format = %s;
                set auto_explain.log_min_duration = 0;
                %s
                \\g /dev/null
                """.formatted(format, query.replace(" where", "\nwhere")));
        plans.add(Files.readString(log).substring(logged));

        JsonNode bare = scan(explain(cluster.sql(session + explain), "--via", "estimate"));
        assertThat(bare.get("rows").asInt()).isEqualTo(4212);
        for (String plan : plans) {
            Pgfrag run = explain(plan, "--via", "estimate");
            assertThat(scan(run).get("rows")).as(plan).isEqualTo(bare.get("rows"));
            assertThat(scan(run).get("buffers")).as(plan).isEqualTo(bare.get("buffers"));
            assertThat(run.out() + run.err()).doesNotContain("4242");
        }
    }

    @Test
    void aNameThatFitsNoIndexOrSeveralSaysWhatToDo() {
        String query = "select * from other.twin where id = 1";
        String plan = plan("", query);
        assertThat(explain(plan))
                .returns(3, Pgfrag::exit)
                .extracting(Pgfrag::err)
                .asString()
                .contains("other.twin_pkey", "public.twin_pkey", "-s SCHEMA");
        for (Pgfrag run : List.of(
                explain(plan, "-s", "other"), explain(cluster.sql("explain (analyze, buffers, verbose) " + query)))) {
            assertThat(Pgfrag.names(run.json().get("indexes"))).containsExactly("other.twin_pkey");
        }
        Pgfrag elsewhere = explain(plan, "-d", "template1");
        assertThat(elsewhere.exit()).isEqualTo(3);
        assertThat(elsewhere.err()).containsOnlyOnce("twin_pkey").contains("the database that the query ran in");
        assertThat(elsewhere.out()).doesNotContain("is not why");
    }

    @Test
    void aPlanWithoutAnIndexIsAnAnswer() {
        Pgfrag none = explain(plan("set enable_seqscan = on;", "select * from kept"));
        assertThat(none.exit()).isZero();
        assertThat(none.json().at("/query/conclusion").asText()).contains("The plan scans no index");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pending_list | gin (tags)                           | select 1                                         | tags @> array[77]
            none         | gin (tags)                           | vacuum o                                         | tags @> array[77]
            dead_entries | gin ((array[id % 100]))              | vacuum o; delete from o where id > 500           | array[id % 100] @> array[7]
            unsummarized | brin (id) with (pages_per_range = 2) | select 1                                         | id between 70 and 90
            index_bloat  | gist (spot)                          | delete from o where id % 20 > 0; vacuum o        | spot <@ box '(0,0),(9000,99)'
            """)
    void otherIndexTypesHaveCausesOfTheirOwn(String cause, String index, String writes, String condition) {
        cluster.sql("""
                drop table if exists o;
                create table o (id int, tags int[], spot point);
                create index on o using %s;
                insert into o select g, array[g], point(g, g %% 50) from generate_series(1, 20000) g;
                analyze o;
                %s""".formatted(index, writes));
        String query = "select count(*) from o where " + condition;
        String plan = plan("", query);
        JsonNode scan = scan(explain(plan, "--via", "files"));
        JsonNode bySelect = scan(explain(plan, "-U", "reader"));
        cluster.sql(scan.get("sql").valueStream().map(JsonNode::asText).collect(Collectors.joining("\n")));
        double after = explain(plan("", query)).json().at("/query/buffers").asDouble();

        assertThat(scan.get("cause").asText()).as("%s%n%s", plan, scan).isEqualTo(cause);
        assertThat(bySelect.get("cause").asText()).isIn(cause, "unknown");
        assertThat(scan.get("buffers_after").asDouble())
                .as("%s", plan)
                .isCloseTo(after, within(Math.max(3, after / 4)));
    }

    @Test
    void aTableThatWasNotJudgedGetsNoAllClear() {
        load("tenant", "");
        cluster.sql("create index on t (shuffled)");
        String plan = plan(BITMAP, "select pad from t where tenant < 1 or shuffled < '08'");
        assertThat(plan).contains("BitmapOr");
        assertThat(explain(plan).json().at("/query/conclusion").asText())
                .contains("The cause is unknown", "combined with others")
                .doesNotContain("is not why");
    }

    @Test
    void theHeadOfAQueueHasANarrowRange() {
        load("id", "delete from t where id <= 20000");
        JsonNode scan = scan(explain(plan(PLAIN, "select id from t order by id limit 1"), "-U", "reader"));
        assertThat(scan.get("heap_fetches").asInt()).isPositive();
        assertThat(scan.at("/fixes/0/buffers_after_high").asDouble())
                .as("%s", scan)
                .isBetween(2.0, 10.0);
    }

    @Test
    void theShellAndTheCommandLineExplainTheSample() {
        Path plan = Repository.path("samples/slow-query.txt");
        Pgfrag direct = Pgfrag.run("explain", Pgfrag.SHOP, "--input", plan);
        assertThat(direct.out())
                .contains("Index Only Scan: index_bloat", "REINDEX INDEX CONCURRENTLY public.sessions_pkey;");

        Pgfrag shell = Pgfrag.run(Map.of(), "explain --input '" + plan + "'\nexplain\n", "shell", Pgfrag.SHOP);
        assertThat(shell.out()).isEqualTo(direct.out());
        assertThat(shell.err()).contains("give --input FILE");
    }

    @Test
    void jsonInAConditionIsNoPlanAndHidesNoLine() {
        String plan =
                plan(BITMAP, "select * from kept where id between 7 and 90 and tags::text <> '{\"Settings\": 1, \"a'");
        String asCsv =
                plan.lines().map(line -> '"' + line.replace("\"", "\"\"") + '"').collect(Collectors.joining("\n"));
        String withoutRecheck = asCsv.replaceAll(".*Recheck Cond.*\n", "");

        assertThat(scan(explain(withoutRecheck, "-U", "reader"))).isEqualTo(scan(explain(plan, "-U", "reader")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"costs on", "costs off"})
    void aWholePlanWithoutAnalyzeIsNotCalledCutShort(String option) {
        String plan = cluster.sql("explain (" + option
                + ") select count(*) from (select 1 actual_date from kept offset 0) k" + " where actual_date is null");

        assertThat(explain(plan).err()).contains("EXPLAIN (ANALYZE, BUFFERS)").doesNotContain("cut short");
    }

    @Test
    void aScanWithoutPagesPointsHere() {
        Pgfrag scan =
                Pgfrag.run(cluster.environment(), "", "scan", "-i", "kept_pkey", "-U", "reader", "-d", "postgres");

        assertThat(scan.exit()).isEqualTo(3);
        assertThat(scan.err())
                .contains("needs the index's pages")
                .containsOnlyOnce("pgfrag explain")
                .containsOnlyOnce("--via pages");
    }

    /// A session reports its counters as it ends, so each step has its own.
    private static void load(String keys, String writes) {
        cluster.sql("""
                drop table if exists t;
                create table t (id int, tenant int, shuffled text, pad text);
                create index t_key on t (%s);
                insert into t select g, g %% 50, md5(g::text), repeat('x', 60) from generate_series(1, 24000) g;
                """.formatted(keys));
        cluster.await("pg_stat_get_tuples_inserted('t'::regclass) > 0");
        cluster.sql("vacuum analyze t");
        for (String statement : writes.split(";", -1)) {
            if (!statement.isBlank()) {
                cluster.sql(statement);
                cluster.awaitCounters("postgres");
            }
        }
    }

    /// Of a query that has run before, as a slow one has.
    private static String plan(String settings, String query) {
        String plan = cluster.sql(settings + query + " \\g /dev/null\nexplain (analyze, buffers) " + query);
        cluster.sql("checkpoint");
        return plan;
    }

    private static Pgfrag explain(String plan, String... options) {
        return explain(cluster, plan, options);
    }

    static Pgfrag explain(Cluster cluster, String plan, String... options) {
        Map<String, String> environment = new HashMap<>(cluster.environment());
        environment.put("PGDATABASE", "postgres");
        environment.put("HOME", cluster.root().toString());
        return Pgfrag.run(
                environment,
                plan,
                Stream.concat(Stream.of("explain", "--format", "json"), Stream.of(options))
                        .toArray());
    }

    private static List<JsonNode> byBothRoutes(String plan) {
        return List.of(
                explain(plan, "--via", "files").json(),
                explain(plan, "-U", "reader").json());
    }

    private static JsonNode scan(Pgfrag run) {
        assertThat(run.exit()).as(run.err()).isZero();
        return run.json().at("/indexes/0/explain/0");
    }
}
