package dev.pgfrag.cli.check;

import static dev.pgfrag.cli.Pgfrag.SHOP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Baselines through the life of real indexes: growth, rebuilds and bloat that returns.
class BaselineTest {
    private static Cluster cluster;

    @TempDir
    Path directory;

    @BeforeAll
    static void start() {
        cluster = Cluster.started();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void measuresGrowthByNameAcrossARebuild() {
        cluster.sql("create table grows (id int primary key); insert into grows select generate_series(1, 10000)");
        long before = size("grows_pkey");
        assertThat(check("grows", "--save-baseline", baseline(), "--critical", "growth=150%")
                        .err())
                .isEqualTo("pgfrag: There was no baseline to compare with; " + baseline() + " is the first.\n");
        assertThat(check("grows", "--baseline", baseline(), "--critical", "growth=150%")
                        .exit())
                .isZero();

        cluster.sql(
                "insert into grows select generate_series(10001, 30000); reindex index grows_pkey; create index fresh on grows (id)");
        long growth = size("grows_pkey") - before;
        Pgfrag run = check(
                "grows", "--baseline", baseline(), "--critical", "growth=150%,growth_size=8kB", "--format", "json");
        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).isEqualTo("pgfrag: 1 index is not in the baseline.\n");
        JsonNode findings = run.json().at("/indexes/0/check/findings");
        assertThat(findings.at("/0/value").asDouble()).isCloseTo(100.0 * growth / before, within(0.005));
        assertThat(findings.at("/1/value").asLong()).isEqualTo(growth);
        assertThat(run.json().at("/indexes/1/check/status").asText()).isEqualTo("ok");
    }

    @Test
    void theBaselineOfAnotherDatabaseCannotVouchForGrowth() {
        cluster.sql("create table other (id int primary key)");
        Pgfrag.run("check", SHOP, "--save-baseline", baseline());
        assertThat(check("other", "--baseline", baseline(), "--warning", "growth=10%"))
                .isEqualTo(new Pgfrag(3, """
                UNKNOWN  public.other_pkey in postgres, 8 kB
                  could not check growth against 10%: the baseline holds none of these indexes (rule: --warning)

                UNKNOWN: 1 unknown; 1 examined, 0 ignored, 0 skipped
                """, "pgfrag: 1 index is not in the baseline.\n"));
    }

    @Test
    void onlyNewExcusesWhatWasAsBadUnderTodaysPolicy() throws IOException {
        cluster.sql("""
                create table adopt_old (id int primary key); insert into adopt_old select generate_series(1, 20000);
                create table adopt_new (id int primary key); insert into adopt_new table adopt_old;
                delete from adopt_old where id % 2 = 0; vacuum adopt_old""");
        assertThat(check("adopt_*", "--save-baseline", baseline()).exit()).isZero();
        Object[] onlyNew = {
            "--baseline", baseline(), "--only-new", "--warning", "reclaimable=30%", "--critical", "reclaimable=70%"
        };
        assertThat(check("adopt_*", onlyNew))
                .isEqualTo(new Pgfrag(
                        0,
                        "ignored  public.adopt_old_pkey in postgres: as in the baseline of " + saved()
                                + "\n\nOK: 2 examined, 1 ignored, 0 skipped\n",
                        ""));

        cluster.sql("delete from adopt_new where id % 2 = 0; vacuum adopt_new");
        assertThat(check("adopt_*", onlyNew).out())
                .startsWith("WARNING  public.adopt_new_pkey")
                .endsWith("WARNING: 1 warning; 2 examined, 1 ignored, 0 skipped\n");
        cluster.sql("delete from adopt_old where id % 10 <> 1; vacuum adopt_old");
        assertThat(check("adopt_*", onlyNew).out())
                .endsWith("CRITICAL: 1 critical, 1 warning; 2 examined, 0 ignored, 0 skipped\n");
    }

    @Test
    void remembersARebuildThatDidNotLast() throws IOException {
        Object[] nightly = {
            "--baseline", baseline(), "--save-baseline", baseline(), "--only-new", "--warning", "reclaimable=50%"
        };
        cluster.sql("create table again (id int primary key)");
        bloat("again");
        assertThat(check("again", nightly).exit()).isEqualTo(1);
        String day = saved();
        assertThat(check("again", nightly).exit()).isZero();
        cluster.sql("reindex index concurrently again_pkey");
        assertThat(check("again", nightly).exit()).isZero();

        bloat("again");
        Pgfrag run = check("again", nightly);
        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.out().replaceAll("\\d+ kB|\\d+\\.\\d+%", "N")).isEqualTo("""
                WARNING  public.again_pkey in postgres, N
                  reclaimable is N, limit 50% (rule: --warning)
                  rebuilt since DAY and bloated again (rule: --baseline)
                  Another rebuild is not the answer: its writes bring the bloat back. Vacuum its
                  table more often, end long transactions, partition what is purged, or accept
                  the size with an ignore.

                WARNING: 1 warning; 1 examined, 0 ignored, 0 skipped
                """.replace("DAY", day));

        Files.writeString(baseline(), Files.readString(baseline()).replace("after\":\"" + day, "after\":\"2020-01-01"));
        check("again", "--save-baseline", baseline());
        assertThat(baseline()).content().doesNotContain("rebuilt_after");
    }

    @Test
    void aRestoredTableIsNotARebuild() {
        cluster.sql("create table restored (id int primary key)");
        bloat("restored");
        check("restored", "--save-baseline", baseline());
        cluster.sql("drop table restored; create table restored (id int primary key)");
        bloat("restored");
        assertThat(check("restored", "--baseline", baseline(), "--only-new", "--warning", "reclaimable=50%")
                        .exit())
                .isZero();
    }

    @Test
    void anInvalidIndexWarnsByDefaultAndIsAllWasteUnderLimits() {
        cluster.sql("create table twice as select 1 as n from generate_series(1, 2)");
        cluster.tool("psql", "-Xc", "create unique index concurrently failed on twice (n)");
        Pgfrag run = check("twice", "--min-size", "1GB", "--format", "json");
        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.json().at("/indexes/0/check/findings/0/condition").asText())
                .isEqualTo("invalid");
        assertThat(run.json().at("/indexes/0/check/sql")).isEmpty();
        assertThat(check("twice", "--warning", "scatter=1.5%", "--critical", "reclaimable_size=1GB")
                        .exit())
                .isZero();
        assertThat(check("twice", "--critical", "reclaimable=100%").exit()).isEqualTo(2);
    }

    @Test
    void aRuleForAPartitionedIndexTakesItsPartitions() throws IOException {
        cluster.sql(
                "create table whole (id int primary key) partition by range (id); create table part partition of whole default");
        Path policy =
                Files.writeString(directory.resolve("p.yml"), "indexes: [{match: whole_pkey, ignore: {reason: r}}]");
        assertThat(check("whole", "--policy", policy))
                .isEqualTo(new Pgfrag(
                        0, "ignored  public.part_pkey in postgres: r\n\nOK: 1 examined, 1 ignored, 0 skipped\n", ""));
    }

    @Test
    void namesakesFromTwoClustersDoNotShareABaseline() throws IOException {
        Path copy = directory.resolve("copy");
        FileUtils.copyDirectory(SHOP.toFile(), copy.toFile());
        Pgfrag run = Pgfrag.run("check", SHOP, copy, "-i", "orders_pkey", "--save-baseline", baseline());
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err()).contains("public.orders_pkey is in two of the targets");
        assertThat(baseline()).doesNotExist();
    }

    private static void bloat(String table) {
        cluster.sql("delete from " + table + "; insert into " + table
                + " select generate_series(1, 20000); delete from " + table + " where id % 10 <> 0; vacuum " + table);
    }

    private static long size(String index) {
        return Long.parseLong(cluster.sql("select pg_relation_size('" + index + "')"));
    }

    private Path baseline() {
        return directory.resolve("baseline.json");
    }

    private String saved() throws IOException {
        return Pgfrag.read(baseline()).get("saved").asText();
    }

    private static Pgfrag check(String table, Object... more) {
        return Pgfrag.run(
                cluster.environment(),
                "",
                Stream.concat(Stream.of("check", "--via", "pages", "-t", table), Stream.of(more))
                        .toArray());
    }
}
