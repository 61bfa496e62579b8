package dev.pgfrag.cli.server;

import static dev.pgfrag.cli.server.Plans.plan;
import static dev.pgfrag.cli.server.Plans.psql;
import static dev.pgfrag.cli.server.Plans.script;
import static dev.pgfrag.cli.server.Plans.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.cli.words.Remedies;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Postgres;
import dev.pgfrag.testkit.Program;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// `--with` makes remedies into steps, whose script checks their grounds again.
class PlannedRemediesTest {
    private static final String TWINS = """
            create table t (id int primary key, a int not null, b int, c int);
            create index t_again on t (id); create index t_a on t (a); create index t_a_b on t (a, b);
            create index t_c on t (c);
            insert into t select g, g, g, g from generate_series(1, 10000) g; delete from t where id % 5 > 0; vacuum analyze t;
            """;

    private static final String INDEXES =
            "select string_agg(indexname, ' ' order by indexname) from pg_indexes where tablename = 't'";

    static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.created(Postgres.installed()).start();
        cluster.sql("create user owner");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void dropsComeFirstAndThePrintedWayBackWorks() {
        Client owner = Plans.database(cluster, "twins", TWINS);
        String definitions = "select indexdef from pg_indexes where tablename = 't' order by 1";
        String before = cluster.sql("twins", definitions);
        String with = "--with drop_duplicate,drop-covered";
        JsonNode plan = plan(owner, with);

        assertThat(plan(owner, "--min-unused 0").get("steps").findValuesAsText("action"))
                .containsOnly("rebuild");
        assertThat(plan.get("steps").findValuesAsText("action"))
                .containsExactly("drop", "drop", "rebuild", "rebuild", "rebuild");
        assertThat(Pgfrag.names(plan.get("steps"))).doesNotHaveDuplicates();
        assertThat(text(owner, with + " --format markdown")).contains("CREATE INDEX CONCURRENTLY t_a ON public.t (a);");

        String run = psql(owner, script(owner, with)).checked();

        assertThat(cluster.sql("twins", INDEXES)).isEqualTo("t_a_b t_c t_pkey");
        assertThat(Long.parseLong(run.replaceAll("(?s).*\\((\\d+) bytes.*", "$1")))
                .isCloseTo(plan.get("frees_bytes").asLong(), withinPercentage(5));
        run.lines()
                .filter(line -> line.contains("To bring it back:"))
                .forEach(line ->
                        psql(owner, line.replace("To bring it back:", "")).checked());
        assertThat(cluster.sql("twins", definitions)).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            gone     | t_a | drop index t_a_b                                        | would take over has been dropped
            namesake | t_a | drop index t_a_b; create index t_a_b on t (b)           | would take over has been dropped
            invalid  | t_a | update pg_index set indisvalid = false where indnatts = 2 and indrelid = 't'::regclass | or is invalid
            ordered  | t_a | alter table t cluster on t_a                            | has come to need it
            renamed  | t_a | alter index t_a rename to x; create index t_a on t (b)  | renamed
            scanned  | t_c | set enable_seqscan = off; select from t where c = 5     | has been scanned since
            cleared  | t_c | select pg_stat_reset()                                  | may have been scanned unseen
            keyed    | t_c | alter table t add foreign key (c) references t not valid | has come to need it
            """)
    void aDropIsSkippedOnceItsProofIsGone(String database, String index, String change, String message) {
        Client owner = Plans.database(cluster, database, TWINS);
        String script = script(owner, "--with drop_covered,drop_unused --min-unused 0 -i " + index);
        cluster.sql(database, change);
        cluster.awaitCounters(database);

        assertThat(script).contains("\nDROP INDEX CONCURRENTLY public." + index + ";");
        assertThat(psql(owner, script).checked()).contains(message, "Total: 0 of 1");
        assertThat(cluster.sql(database, INDEXES).split(" ", -1)).contains(index);
    }

    @Test
    void anUnusedIndexGoesUnlessAStandbyHasAppeared() {
        Client owner = Plans.database(cluster, "unused", TWINS);
        String script = script(owner, "--with drop_unused --min-unused 0 -i t_c");

        cluster.sql("select pg_create_physical_replication_slot('standby')");
        Program withStandby = psql(owner, script);
        cluster.sql("select pg_drop_replication_slot('standby')");

        assertThat(withStandby.checked()).contains("there is a standby", "Total: 0 of 1");
        assertThat(psql(owner, script).checked()).contains("Total: 1 of 1");
        assertThat(cluster.sql("unused", INDEXES)).doesNotContain("t_c");
    }

    @Test
    void anIndexIsReplacedOnlyOnceItsPartialTwinIsBuilt() {
        String function =
                "create or replace function f(n int) returns int language plpgsql immutable as 'begin return %s; end';";
        Client owner = Plans.database(cluster, "sparse", function.formatted("n") + """
                create table t (n int, m int); create index t_n on t (n, f(m));
                insert into t select case when g % 20 = 0 then g end, g from generate_series(1, 20000) g; vacuum analyze t;
                """);
        String script = script(owner, "--with exclude_nulls");

        cluster.sql("sparse", function.formatted("n / 0"));
        assertThat(psql(owner, script).out()).contains("Failed public.t_n, with SQLSTATE 22012");
        assertThat(cluster.sql("sparse", INDEXES)).isEqualTo("t_n");

        cluster.sql("sparse", function.formatted("n"));
        assertThat(psql(owner, script).checked()).containsPattern("promised [3-5]\\d kB, after [3-5]\\d kB");
        assertThat(cluster.sql("sparse", INDEXES)).isEqualTo("t_n_not_null");
    }

    @Test
    void aRebuildWithOtherOptionsTakesThePlaceOfThePlainOne() {
        Assumptions.assumeTrue(cluster.major() >= 13, "nothing is deduplicated before");
        Client owner = Plans.database(cluster, "repeated", """
                create table t (n int); create index t_n on t (n) with (deduplicate_items = off);
                insert into t select g % 5 from generate_series(1, 30000) g; vacuum analyze t;
                """);
        JsonNode steps = plan(owner, "--with deduplicate").get("steps");
        long before = Long.parseLong(cluster.sql("repeated", "select pg_relation_size('t_n')"));

        psql(owner, script(owner, "--with deduplicate")).checked();

        assertThat(steps.findValuesAsText("remedy")).containsExactly("deduplicate");
        assertThat(before - Long.parseLong(cluster.sql("repeated", "select pg_relation_size('t_n')")))
                .isCloseTo(steps.at("/0/frees_bytes").asLong(), withinPercentage(10));
    }

    @Test
    void aPendingListIsCleanedWithinItsEstimates() {
        Client owner = Plans.database(cluster, "pending", """
                create table t (tags int[]); create index t_tags on t using gin (tags);
                insert into t select array[g, -g] from generate_series(1, 40000) g; analyze;
                select gin_clean_pending_list('t_tags');
                insert into t select array[g, -g] from generate_series(40001, 80000) g; reset role; checkpoint;
                """).as("postgres");
        String with = "--min-gain 99 --with clean_pending_list,pending_list_limit";
        JsonNode steps = plan(owner, with).get("steps");
        String script = script(owner, with);
        String state = "select pg_current_wal_insert_lsn() - '0/0', pg_relation_size('t_tags')";
        String[] before = cluster.sql("pending", state).split("\\|", -1);

        assertThat(psql(owner.as("owner"), script).checked()).contains("Total: 1 of 1");

        String[] after = cluster.sql("pending", state).split("\\|", -1);
        assertThat(steps.findValuesAsText("remedy")).containsExactly("pending_list_limit");
        assertThat(Long.parseLong(after[0]) - Long.parseLong(before[0]))
                .isBetween(1L << 20, steps.at("/0/wal_bytes").asLong());
        assertThat(Long.parseLong(after[1]) - Long.parseLong(before[1]))
                .isLessThan(steps.at("/0/peak_disk_bytes").asLong());
        assertThat(cluster.sql(
                        "pending",
                        "select gin_clean_pending_list(oid), reloptions from pg_class where relname = 't_tags'"))
                .startsWith("0|{gin_pending_list_limit=");
    }

    @Test
    void upkeepFindsAnIndexOfAnyNameAndIsSkippedOnceItHasOutgrownItsPlan() {
        String rows =
                "insert into t select array[g, -g, g + 1, -g - 1], g, repeat('x', 400) from generate_series(1, 20000) g;";
        Client owner = Plans.database(cluster, "upkeep", """
                create table t (tags int[], n int, pad text);
                create index "tags\n'\\:x$$" on t using gin (tags) with (gin_pending_list_limit = 65536);
                create index "n\n""`$pgfrag$" on t using brin (n) with (pages_per_range = 4);
                alter table t set (autovacuum_enabled = off);
                """ + rows + "analyze t; reset role; checkpoint");
        String script = script(owner.as("postgres"), "--min-gain 100 --with clean_pending_list,summarize");

        assertThat(psql(owner, script).checked()).contains("Total: 2 of 2");

        cluster.sql("upkeep", rows);
        assertThat(psql(owner, script).checked()).contains("grown", "Total: 0 of 2");
    }

    @Test
    void aHashIndexGetsMoreBucketsAndABrinIndexItsSummariesAndNarrowRanges() {
        Client owner = Plans.database(cluster, "methods", """
                create table log (at bigint, pad text default repeat('x', 200)) with (autovacuum_enabled = off);
                insert into log select generate_series(1, 3000);
                create index widened on log using brin (at) with (pages_per_range = 2);
                delete from log where at % 2 = 0; vacuum log; insert into log select generate_series(3001, 4500);
                delete from log where at <= 3000; vacuum log;
                create table late (id int, pad text default repeat('x', 200)) with (autovacuum_enabled = off);
                create index unsummarized on late using brin (id) with (pages_per_range = 1);
                create index chained on late using hash (id) with (fillfactor = 100);
                insert into late select generate_series(1, 4500); analyze late;
                reset role; checkpoint""");
        String with = "--min-gain 100 --min-gain-size=64kB --with summarize,more_buckets,narrow_ranges";
        Client planner = owner.as("postgres");

        assertThat(plan(planner, with).get("steps").findValuesAsText("remedy"))
                .containsExactlyInAnyOrder("summarize", "more_buckets", "narrow_ranges");
        assertThat(psql(owner, script(planner, with)).checked()).contains("Total: 3 of 3");

        cluster.checkpoint();
        assertThat(plan(planner, with).get("steps")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"fillfactor, t_token, fillfactor=", "vacuum_more_often, t, autovacuum_vacuum_scale_factor="})
    void aCureSetsItsOptionAndRebuilds(String kind, String relation, String option) {
        StringBuilder churn =
                new StringBuilder("create table t (batch int, token int8); create index t_token on t (token);");
        for (int batch = 1; batch <= 44; batch++) {
            churn.append("""
                    delete from t where batch <= %1$s - 20;
                    insert into t select %1$s, hashint8(%1$s * 1000 + n) from generate_series(1, 1000) n;
                    """.formatted(batch));
            churn.append(batch % 4 == 0 && batch < 44 ? "vacuum (index_cleanup on) t;" : "");
        }
        Client owner = Plans.database(cluster, kind, churn + "reset role; checkpoint");
        String filenode = "select pg_relation_filenode('t_token')";
        String before = cluster.sql(kind, filenode);

        String with = "--via files --min-gain 20 --horizon 1turnovers --with " + kind;
        String script = script(owner.as("postgres"), with);
        if (kind.equals("vacuum_more_often")) {
            assertThat(script).contains("Total: no steps", "track_counts");
            cluster.sql(kind, "alter table t set (autovacuum_enabled = off)");
            cluster.stop().start("autovacuum=on", "track_counts=off");
            assertThat(plan(owner.as("postgres"), with).findValuesAsText("remedy"))
                    .doesNotContain(kind);
            cluster.stop().start("autovacuum=on");
            script = script(owner.as("postgres"), with);
            cluster.stop().start();
        }

        String run = psql(owner, script).checked();

        assertThat(cluster.sql(kind, "select reloptions from pg_class where relname = '" + relation + "'"))
                .as(run)
                .contains(option);
        assertThat(cluster.sql(kind, filenode)).isNotEqualTo(before);
    }

    @Test
    void everyKindOfRemedyCanBeAskedFor() {
        assertThat(kinds(Remedy.class)).containsExactlyInAnyOrderElementsOf(Remedies.KINDS);
        assertThat(Pgfrag.run("plan", Pgfrag.SHOP, "--with=drop").err())
                .contains("'drop' is not one of drop_duplicate");
    }

    private static Stream<String> kinds(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(PlannedRemediesTest::kinds)
                : Stream.of(
                        type.getSimpleName().replaceAll("(?<=.)[A-Z]", "_$0").toLowerCase(Locale.ROOT));
    }
}
