package dev.pgfrag.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Await;
import dev.pgfrag.testkit.Cluster;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// How flags and a history bear on a drop, and that every command proposes the same ones.
class DropProofTest {
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.started();
        cluster.sql("create user reader");
        create("idle");
        cluster.sql("""
                create table parent (a int); create table other (a int); create index parent_a on parent (a);
                create table child () inherits (other, parent); create index child_a on child (a);
                create table grandchild (t text) inherits (child, parent); create index grandchild_a on grandchild (a);
                insert into child select generate_series(1, 90000); delete from child where a % 10 > 0;
                vacuum analyze child; checkpoint""");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aWeekIsNeededUnlessTheUserSaysOtherwise() {
        assertUnknown(advise(cluster, "idle_a"), "less than 7 days");
        assertUnknown(advise(cluster, "idle_a --min-unused 30d"), "less than 30 days");
        assertThat(kinds(advise(cluster, "idle_a --min-unused 0"))).containsExactly("drop_unused");
    }

    @Test
    void theReasonAndTheRemedyDoNotRepeatEachOther() {
        String text = run(cluster, "advise --no-scan -U reader -i idle_a --min-unused 0")
                .out();
        assertThat(text.replaceAll("\\s+", " "))
                .containsOnlyOnce("counted no scan")
                .containsPattern("unless a job that has not run since \\d{4}-");
    }

    @Test
    void aHistoryShowsTheAgeAndBridgesACleanRestart(@TempDir Path directory) {
        String remembered = "watched_a --history " + directory.resolve("history");
        create("watched");
        advise(cluster, remembered);
        cluster.await("now() > '" + Instant.now().plusSeconds(1) + "'");
        advise(cluster, remembered);
        Instant seen = Instant.now();
        cluster.await("now() > '" + seen.plusSeconds(3) + "'");
        advise(cluster, remembered);
        cluster.stop().start();
        assertUnknown(since(cluster, "watched_a", seen.plusSeconds(2)), "only since");
        assertThat(kinds(advise(cluster, remembered + " --min-unused 3s"))).containsExactly("drop_unused");
        cluster.crash().start();
        assertUnknown(since(cluster, remembered, seen.plusSeconds(2)), "count is certain only since");
        cluster.stop().start();
        assertUnknown(since(cluster, remembered, seen.plusSeconds(2)), "count is certain only since");
    }

    @Test
    void ofTwinsOnlyTheOneInUseStays() {
        cluster.sql("""
                create table twins (a int, b int); create index twins_z on twins (a, b);
                insert into twins select n, n from generate_series(1, 9000) n; analyze twins;
                select from twins where a = 5;
                create index twins_a on twins (a, b); create index twins_b on twins (a, b);
                create index twins_narrow on twins (a); create index twins_narrow_too on twins (a);
                create index twins_idle_1 on twins (b); create index twins_idle_2 on twins (b);
                insert into twins select n, n from generate_series(9001, 30000) n;
                delete from twins where a + 0 > 6000; vacuum twins; checkpoint""");
        cluster.await("pg_stat_get_numscans('twins_z'::regclass) > 0");
        String options = " -t twins --min-gain-size 0 --min-unused 0";
        for (String command : List.of("advise --no-scan", "check", "plan")) {
            Map<String, String> drops = new TreeMap<>();
            for (JsonNode index :
                    run(cluster, command + options + " --format json").json().get("indexes")) {
                assertThat(Client.reasons(index)).doesNotContain("unused", "use_unknown");
                for (JsonNode remedy : index.at("/advice/remedies")) {
                    if (remedy.get("kind").asText().startsWith("drop")) {
                        drops.put(index.get("name").asText(), remedy.get("text").asText());
                    }
                }
            }
            assertThat(drops.remove("public.twins_idle_2")).contains("public.twins_idle_1");
            assertThat(drops)
                    .containsOnlyKeys(
                            "public.twins_a", "public.twins_b", "public.twins_narrow", "public.twins_narrow_too")
                    .allSatisfy((_, text) -> assertThat(text).contains("public.twins_z"));
        }
        for (String command :
                List.of("plan", "plan --format markdown", "plan --format sql", "advise --no-scan --format sql")) {
            assertThat(run(cluster, command + options).out().replaceAll("\\s+(-- )?", " "))
                    .contains("twins_z")
                    .doesNotContain("not been scanned")
                    .doesNotContainPattern("DROP INDEX CONCURRENTLY (IF EXISTS )?public.twins_(z|idle_1);");
        }
        assertThat(kinds(advise(cluster, "twins_a"))).contains("drop_duplicate");
    }

    @Test
    void aTableStandsForItsInheritanceChildren() {
        for (String target : List.of("", " " + cluster.data())) {
            Pgfrag check = run(cluster, "check -t parent --format json" + target);
            assertThat(check.exit()).isEqualTo(1);
            assertThat(names(check.json().get("indexes")))
                    .hasSize(4)
                    .contains("public.parent_a", "public.child_a", "public.grandchild_a");
            assertThat(names(run(cluster, "inspect -t other -T grandchild --format json" + target)
                            .json()
                            .get("indexes")))
                    .containsExactly("public.child_a");
        }
    }

    private static void create(String table) {
        cluster.sql("""
                create table %1$s as select n as a, n as b from generate_series(1, 9000) n;
                create index %1$s_a on %1$s (a); grant select on %1$s to reader;""".formatted(table));
    }

    /// Asks for a count that began a second before this. The option is a length of time, so that beginning slips
    /// while the run starts. Only a run of less than the second is sure to have asked the right question.
    private static JsonNode since(Cluster server, String index, Instant moment) {
        return Await.until(
                "a run of less than a second",
                () -> {
                    Instant start = Instant.now();
                    long millis =
                            Duration.between(moment.minusSeconds(1), start).toMillis();
                    JsonNode advice = advise(server, index + " --min-unused " + millis + "ms");
                    return Instant.now().isBefore(start.plusSeconds(1)) ? advice : null;
                },
                Objects::nonNull);
    }

    private static void assertUnknown(JsonNode index, String why) {
        assertThat(Client.reasons(index)).contains("use_unknown").doesNotContain("unused");
        assertThat(index.at("/advice/reasons").toString()).contains(why);
        assertThat(kinds(index)).isEmpty();
    }

    private static JsonNode advise(Cluster server, String index) {
        Pgfrag run = run(server, "advise --no-scan --format json -U reader -i " + index);
        assertThat(run.exit()).as(run.err()).isZero();
        return run.json().at("/indexes/0");
    }

    private static Pgfrag run(Cluster server, String line) {
        Map<String, String> environment = new TreeMap<>(server.environment());
        environment.put("HOME", server.root().toString());
        environment.put("PGDATABASE", "postgres");
        return Pgfrag.run(environment, "", (Object[]) line.split(" ", -1));
    }

    private static List<String> kinds(JsonNode index) {
        return index.at("/advice/remedies").findValuesAsText("kind");
    }

    private static List<String> names(JsonNode list) {
        return list.valueStream().map(one -> one.get("name").asText()).toList();
    }
}
