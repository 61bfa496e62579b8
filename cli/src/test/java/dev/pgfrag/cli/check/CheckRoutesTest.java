package dev.pgfrag.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Await;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What each route to a server cannot measure is "could not check", never a pass.
class CheckRoutesTest {
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.started();
        cluster.sql("""
                create table purged (id int primary key);
                insert into purged select generate_series(1, 100000);
                delete from purged where id % 10 <> 0;
                vacuum analyze purged;
                create table unanalyzed (id int primary key);
                insert into unanalyzed select generate_series(1, 100000);
                create role monitor login in role pg_monitor;
                checkpoint""");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void redundantIndexesAreFoundInASchemaWithoutRows(@TempDir Path directory) {
        cluster.sql("create database migrated");
        cluster.sql("migrated", """
                create table t (id int primary key, a int, b int);
                create index t_again on t (id); create index t_a on t (a); create index t_a_b on t (a, b);
                create table p (id int, a int, b int, unique (id, a)) partition by list (id);
                create table p1 partition of p for values in (1);
                create table p2 partition of p for values in (2) partition by list (a);
                create table p21 partition of p2 for values in (1);
                create index p_id on p (id); create index p_a on p (a); create index p_b on p (b);
                create index p_b_twin on p (b); create index p1_wider on p1 (a, b); create index p2_wider on p2 (a, b);
                """);
        Map<String, String> environment = new HashMap<>(cluster.environment());
        environment.putAll(Map.of("PGDATABASE", "migrated", "PGUSER", "monitor"));
        Function<String, Pgfrag> check = options -> Pgfrag.run(environment, "", (Object[])
                ("check --min-size=1GB --warning=redundant=true --format=json " + options).split(" ", -1));
        Path baseline = directory.resolve("baseline.json");

        Pgfrag run = check.apply("--save-baseline " + baseline);

        assertThat(run.exit()).as(run.err()).isEqualTo(1);
        assertThat(findings(run))
                .containsExactlyInAnyOrder(
                        "it duplicates public.t_pkey",
                        "it is covered by public.t_a_b",
                        "its partitioned index public.p_id is covered by public.p_id_a_key",
                        "its partitioned index public.p_b_twin duplicates public.p_b");
        assertThat(Pgfrag.named(run.json().get("indexes"), "public.t_a")
                        .at("/check/sql/0")
                        .asText())
                .isEqualTo("DROP INDEX CONCURRENTLY public.t_a;");
        cluster.sql("migrated", "create index t_new on t (a, b)");
        assertThat(findings(check.apply("--only-new --baseline " + baseline)))
                .containsExactly("it duplicates public.t_a_b");
    }

    @Test
    void aPartitionedTableNeedsNoPartitionsForThat() {
        cluster.sql("create database bare");
        cluster.sql("bare", """
                create table p (a int, b int) partition by list (a);
                create index p_a on p (a); create index p_a_b on p (a, b); create index p_twin on p (a, b);
                create table q (a int, b int) partition by list (a);
                create table q1 partition of q for values in (1) partition by list (b);
                create index q_b on q (b); create index q_twin on q (b);
                create foreign data wrapper nowhere; create server far foreign data wrapper nowhere;
                create table r (a int) partition by list (a);
                create foreign table r1 partition of r for values in (1) server far;
                create index r_a on r (a); create index r_twin on r (a); checkpoint""");
        String limit = "--critical=redundant=true";

        for (Pgfrag run : List.of(
                check("-d", "bare", limit, "--format=json"),
                check(cluster.data(), "-d", "bare", limit, "--format=json"))) {
            assertThat(findings(run))
                    .containsExactlyInAnyOrder(
                            "it is covered by public.p_a_b",
                            "it duplicates public.p_a_b",
                            "it duplicates public.r_a",
                            "its partitioned index public.q_twin duplicates public.q_b");
            assertThat(run.out()).doesNotContain("DROP INDEX", "REINDEX");
        }
        for (String format : List.of("text", "csv", "junit", "nagios", "prometheus", "markdown", "github")) {
            Pgfrag run = check("-d", "bare", "-i", "p_twin", limit, "--format", format);
            assertThat(run.exit()).as(run.err()).isEqualTo(2);
            assertThat(run.out()).contains("public.p_twin");
        }
        assertThat(check("-d", "bare").exit()).isZero();
        assertThat(check("-d", "bare", "--warning=scatter=1%").exit()).isZero();
    }

    private static List<String> findings(Pgfrag run) {
        return run.json()
                .get("indexes")
                .valueStream()
                .flatMap(index -> index.at("/check/findings").findValuesAsText("text").stream())
                .distinct()
                .toList();
    }

    /// The two zones are 26 hours apart, so they never share a date.
    @ParameterizedTest
    @CsvSource({"Etc/GMT+12, 0", "Etc/GMT-14, 1"})
    void anIgnoreEndsByTheUsersCalendarThoughLoginsAreInGmt(String zone, int exit, @TempDir Path directory)
            throws IOException {
        LocalDate until =
                LocalDateTime.now(ZoneOffset.ofHours(-12)).plusHours(1).toLocalDate();
        Path policy = Files.writeString(
                directory.resolve("policy.yml"),
                "indexes: [{match: purged_pkey, ignore: {reason: later, until: " + until + "}}]");
        Program run = Program.run(
                Pgfrag.process(List.of("-Duser.timezone=" + zone), "check", "-t", "purged", "--policy", policy),
                "",
                cluster.environment());
        assertThat(run.exit()).as(run.err()).isEqualTo(exit);
    }

    @ParameterizedTest
    @CsvSource({
        "reclaimable=80%,    1, 1, 1, 1",
        "lasting_size=1MB,   1, 1, 1, 1",
        "density_below=20%,  1, 1, 1, 3",
        "fragmentation=50%,  0, 0, 0, 3",
        "scatter=50%,        0, 0, 3, 3",
        "'scatter=50%,reclaimable=80%', 0, 0, 3, 3",
        "'scatter=50%,reclaimable_size=1GB', 0, 0, 0, 0"
    })
    void exitsByWhatTheRouteMeasures(String limits, int files, int pages, int pgstatindex, int estimate) {
        assertThat(Stream.of("files", "pages", "pgstatindex", "estimate")
                        .map(route -> check("-t", "purged", "--via", route, "--warning", limits)
                                .exit()))
                .containsExactly(files, pages, pgstatindex, estimate);
    }

    @ParameterizedTest
    @ValueSource(strings = {"files", "pages", "pgstatindex", "estimate"})
    void theDefaultRuleFindsAPurge(String route) {
        JsonNode index =
                check("-t", "purged", "--via", route, "--format", "json").json().at("/indexes/0");
        assertThat(index.get("source").asText()).isEqualTo(route);
        assertThat(index.at("/check/status").asText()).isEqualTo("warning");
        assertThat(index.at("/check/sql/0").asText()).isEqualTo("REINDEX INDEX CONCURRENTLY public.purged_pkey;");
    }

    @Test
    void aMonitoringRoleSeesTheWarningAndWhatWasNotChecked() {
        Pgfrag run = check(
                "-U",
                "monitor",
                "-d",
                "postgres",
                "-t",
                "purged",
                "--via",
                "pgstatindex",
                "--critical",
                "scatter=80%",
                "--warning",
                "density_below=20%");
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.out().replaceFirst("is 9\\.\\d+%", "is 9%")).isEqualTo("""
                UNKNOWN  public.purged_pkey in postgres, 2.2 MB
                  could not check scatter against 80%: the pgstatindex route does not measure it (rule: --critical)
                  density is 9%, below the limit of 20% (rule: --warning)
                  REINDEX INDEX CONCURRENTLY public.purged_pkey;

                UNKNOWN: 1 unknown; 1 examined, 0 ignored, 0 skipped
                """);
    }

    @Test
    void anEstimateWithoutStatisticsIsNoPass() {
        Pgfrag run = check("-t", "unanalyzed", "--via", "estimate");
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.out()).contains("could not check reclaimable", "ANALYZE");
        assertThat(check("-t", "unanalyzed", "--via", "estimate", "--min-gain-size", "3MB")
                        .exit())
                .isZero();
    }

    @Test
    void aBaselineServesAnotherRoute(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("baseline.json");
        check("-t", "purged", "--via", "pgstatindex", "--save-baseline", file);
        assertThat(Pgfrag.read(file).at("/indexes/0/filenode").asText())
                .isEqualTo(cluster.sql("select pg_relation_filenode('purged_pkey')"));
        assertThat(check("-t", "purged", "--via", "files", "--baseline", file, "--only-new")
                        .exit())
                .isZero();
    }

    @Test
    void anIndexThatIsBeingBuiltIsNoFinding() throws Exception {
        cluster.sql("create table busy (id int)");
        FutureTask<String> build = new FutureTask<>(() -> cluster.sql("create index concurrently built on busy (id)"));
        // An open transaction that has written to the table holds the build up for as long as the test needs.
        try (OtherSession writer = new OtherSession(cluster)) {
            writer.run("begin; insert into busy values (1)");
            Thread.ofPlatform().start(build);
            Await.until(
                    "the build to begin",
                    () -> build.isDone()
                            || !cluster.sql("select to_regclass('built')").isEmpty());
            Pgfrag run = check("-t", "busy", "--critical", "reclaimable=50%");
            assertThat(run.exit()).isZero();
            assertThat(run.out())
                    .startsWith("ignored  public.built in postgres: ")
                    .contains("concurrent build");
        }
        build.get();
    }

    @Test
    void aFailedLoginReachesTheMonitor() {
        Pgfrag run = check("-U", "nobody_here", "--format", "nagios");
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.out())
                .startsWith("PGFRAG UNKNOWN - ")
                .contains("nobody_here")
                .hasLineCount(1);
    }

    private static Pgfrag check(Object... arguments) {
        return Pgfrag.run(
                cluster.environment(),
                "",
                Stream.concat(Stream.of("check"), Stream.of(arguments)).toArray());
    }
}
