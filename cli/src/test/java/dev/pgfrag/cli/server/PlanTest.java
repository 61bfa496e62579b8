package dev.pgfrag.cli.server;

import static dev.pgfrag.cli.server.Plans.PURGED;
import static dev.pgfrag.cli.server.Plans.plan;
import static dev.pgfrag.cli.server.Plans.psql;
import static dev.pgfrag.cli.server.Plans.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Await;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import dev.pgfrag.testkit.Postgres;
import dev.pgfrag.testkit.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// A plain owner makes plans over a connection and runs their scripts. Each test has a database of its own.
class PlanTest {
    /// A table that is large beside its loose index.
    private static final String WIDE = """
            create table wide (id int, pad text); insert into wide select g, repeat('x', 900) from generate_series(1, 8000) g;
            create index wide_id on wide (id) with (fillfactor = 20); alter index wide_id reset (fillfactor);
            """;

    private static final long MB = 1 << 20;

    static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.created(Postgres.installed()).start("archive_mode=on", "shared_buffers=16MB");
        cluster.sql("create user owner; create user reader");
        Plans.archiveBy(cluster, "true");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void underLoadAScriptStaysInsideItsLimitsAndFreesWhatItPromised() throws IOException {
        Client owner = database("busy", PURGED.formatted("small", 40_000) + PURGED.formatted("large", 150_000) + """
                create table huge (id bigint primary key) with (fillfactor = 100);
                insert into huge select generate_series(1, 400000); delete from huge where id % 2 > 0; vacuum analyze huge;
                alter index huge_pkey set (fillfactor = 85);
                """);
        settle("busy", "small, large, huge");
        String limits = "--horizon 0.2turnovers --window 10min --free-disk 700kB --max-wal 3MB";
        JsonNode plan = plan(owner, limits);
        String script = script(owner, limits);
        long before = indexBytes("busy");
        Path files =
                cluster.data().resolve("base/" + cluster.sql("select oid from pg_database where datname = 'busy'"));
        long used = bytesIn(files);

        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Long> peak = CompletableFuture.supplyAsync(
                () -> {
                    long most = 0;
                    while (!done.get()) {
                        most = Math.max(most, bytesIn(files));
                        LockSupport.parkNanos(5_000_000);
                    }
                    return most;
                },
                Thread.ofPlatform()::start);
        Program run;
        try (OtherSession writer = session("busy")) {
            writer.start("""
                    do $$ begin
                      while pg_try_advisory_xact_lock(1) loop
                        insert into large default values; insert into small default values;
                        perform count(*), pg_sleep(0.02) from large where id < 1000;
                        commit;
                      end loop;
                    end $$""");
            cluster.await("exists (select from pg_stat_activity where datname = 'busy' and wait_event = 'PgSleep')");
            run = psql(owner, script);
            // The writer ends at its next turn after this session has the lock.
            try (OtherSession stopper = session("busy")) {
                stopper.run("do $$ begin perform pg_advisory_lock(1); end $$");
                cluster.await("not exists (select from pg_stat_activity where state = 'active' and query like 'do %')");
            }
        } finally {
            done.set(true);
        }

        assertThat(run.checked()).contains("Total: 4 of 4 steps").doesNotContain("Skipped");
        assertThat(names(plan.get("steps")).getFirst())
                .as("the room comes first")
                .startsWith("public.small_");
        assertThat(names(plan.get("deferred"))).containsExactly("public.huge_pkey");
        assertThat(plan.at("/deferred/0/code").asText()).isEqualTo("max_wal");
        assertThat(plan.get("wal_bytes").asLong()).isLessThan(3 * MB);
        assertThat(peak.join() - used).isBetween(1L, 700 * 1024L);
        long promised = plan.get("frees_bytes").asLong();
        assertThat(before - indexBytes("busy")).isCloseTo(promised, withinPercentage(5));
        assertThat(Long.parseLong(run.out().replaceAll("(?s).*\\((\\d+) bytes.*", "$1")))
                .isCloseTo(promised, withinPercentage(5));
        assertThat(psql(owner, script).checked()).contains("has been rebuilt", "Total: 0 of 4 steps");
    }

    @Test
    void aStepThatWouldStallIsSkippedAndSoIsOneThatCountedOnItsSpace() throws IOException {
        Client owner = database("stalled", PURGED.formatted("small", 40_000) + PURGED.formatted("large", 100_000));
        String script = script(owner, "--free-disk 700kB").replace("pgfrag_patience 5", "pgfrag_patience 0");

        try (OtherSession other = session("stalled")) {
            other.run("begin; lock small in access share mode");
            assertThat(psql(owner, script).checked())
                    .contains(
                            "Skipped public.small_pkey: an open transaction",
                            "Skipped public.large_pkey: it needs the disk space",
                            "Total: 0 of 4");
            other.run("commit; begin isolation level repeatable read; do $$ begin end $$");
            assertThat(psql(owner, script).checked()).contains("an open transaction", "Total: 0 of 4");
        }
        assertThat(psql(owner, script).checked()).contains("Total: 4 of 4");
    }

    @Test
    void aSecondRunClearsUpAfterAnInterruptionAndKeepsToItsWindow() throws IOException {
        Client owner = database("cut", PURGED.formatted("t", 20_000) + """
                create index "it's: a \\ name" on t (id, token) with (fillfactor = 10); alter index "it's: a \\ name" reset (fillfactor);
                """);
        String script = script(owner, "--window 1h");
        String invalid =
                "select string_agg(indexrelid::regclass::text, ' ' order by 1) from pg_index where not indisvalid";
        for (Map.Entry<String, String> cut : Map.of(
                        "t_pkey", "lock t in row exclusive mode", "t_token_key", "lock t in access share mode")
                .entrySet()) {
            try (OtherSession other = session("cut")) {
                other.run("begin; " + cut.getValue());
                psql(owner, "set lock_timeout = 100; reindex index concurrently " + cut.getKey());
            }
        }
        assertThat(cluster.sql("cut", invalid)).contains("t_pkey_ccnew", "t_token_key_ccold");
        assertThat(plan(owner, "").get("steps").findValuesAsText("action"))
                .startsWith("drop_leftover", "drop_leftover", "rebuild");

        assertThat(psql(owner, script.replace("pgfrag_window 3600", "pgfrag_window 0"))
                        .checked())
                .contains("Skipped public.t_pkey: it may not fit in the time", "Total: 0 of 3");
        assertThat(psql(owner, script).checked())
                .contains("Skipped public.t_token_key: it has been rebuilt", "Total: 2 of 3");
        assertThat(cluster.sql("cut", invalid)).isEmpty();
    }

    @Test
    void walCountsAgainstTheDiskWhileASlotOrTheArchiverKeepsIt() {
        Client owner = database("kept", PURGED.formatted("t", 40_000));
        String tight = "-i t_pkey --free-disk 450kB";
        assertThat(plan(owner, tight).get("steps")).hasSize(1);

        cluster.sql("select pg_create_physical_replication_slot('forgotten', true)");
        JsonNode bySlot = owner.run("plan --min-gain-size=0 " + tight).json();
        cluster.sql("select pg_drop_replication_slot('forgotten')");
        Plans.archiveBy(cluster, "");
        JsonNode withoutCommand = owner.run("plan --min-gain-size=0 " + tight).json();
        Plans.archiveBy(cluster, "false");
        cluster.sql("select pg_switch_wal()");
        cluster.await("failed_count > 0 from pg_stat_archiver");
        JsonNode byArchiver = owner.run("plan --min-gain-size=0 " + tight).json();
        Plans.archiveBy(cluster, "true");
        cluster.await("last_archived_time > last_failed_time from pg_stat_archiver");

        assertThat(bySlot.at("/blockers/0/code").asText()).isEqualTo("replication_slot");
        assertThat(byArchiver.at("/blockers/0/code").asText()).isEqualTo("archiver_fails");
        assertThat(withoutCommand.at("/blockers/0/code").asText()).isEqualTo("archiver_fails");
        for (JsonNode report : List.of(bySlot, byArchiver, withoutCommand)) {
            assertThat(report.at("/plan/deferred/0/reason").asText()).contains("with its WAL");
        }
    }

    @Test
    void spaceThatIsFreedInOneTablespaceIsOfNoUseInAnother() throws IOException {
        Path place = Cluster.own(Files.createDirectory(cluster.root().resolve("fast")));
        cluster.sql("create tablespace fast owner owner location '" + place + "'");
        Client owner = database("spread", PURGED.formatted("t", 40_000) + "alter index t_pkey set tablespace fast");

        JsonNode plan = plan(owner, "--free-disk 1GB --free-disk fast=100kB");

        assertThat(names(plan.get("steps"))).containsExactly("public.t_token_key");
        assertThat(plan.at("/deferred/0/reason").asText()).contains("in fast", "only 100 kB");
        assertThat(owner.run("plan --free-disk slow=1GB").err()).contains("'slow'", "only fast, pg_default");
        assertThat(plan(owner.as("postgres"), "").at("/limits/free_disk").findValuesAsText("tablespace"))
                .as("on the host")
                .containsExactly("fast", "pg_default");
    }

    @Test
    void aVacuumComesBeforeTheRebuildBehindItAndADuplicateComesLast() {
        Client owner = database("ranked", """
                create table t (id bigint primary key, n bigint); create index t_again on t (id);
                insert into t select g, g from generate_series(1, 40000) g; analyze t; delete from t where id % 5 > 0;
                """);

        JsonNode steps = plan(owner, "").get("steps");

        assertThat(steps.findValuesAsText("action")).containsExactly("vacuum", "rebuild", "rebuild");
        assertThat(steps.at("/2/notes/0").asText()).contains("duplicate of public.t_pkey");
        assertThat(script(owner, "")).contains("\n--   DROP INDEX CONCURRENTLY public.t_again;");
        assertThat(plan(owner, "--max-wal 2600kB").get("steps").findValuesAsText("action"))
                .as("a VACUUM does not take the place of a rebuild")
                .containsExactly("rebuild", "rebuild");
    }

    @Test
    void aRoleWithOnlySelectMeasuresTheServerAndPlansForTheOwner() throws IOException {
        Client reader = database("watched", """
                        create table t (name text); insert into t select md5(g::text) from generate_series(1, 400000) g;
                        create index t_name on t (name) with (fillfactor = 25); alter index t_name reset (fillfactor);
                        analyze t; grant select on t to reader;
                        """).as("reader");

        JsonNode cost = reader.advise("t_name").at("/rebuild/cost");
        String script = script(reader, "--horizon 0.2turnovers");

        assertThat(Files.readString(cluster.root().resolve("log")))
                .as("a measurement that failed")
                .doesNotContain("as began");
        assertThat(cost.get("speeds_measured").asBoolean()).isTrue();
        assertThat(cost.get("seconds").asDouble())
                .isStrictlyBetween(
                        cost.get("seconds_low").asDouble(),
                        cost.get("seconds_high").asDouble());
        assertThat(psql(reader, script).checked()).contains("this role does not own the table", "Total: 0 of 1");
        assertThat(psql(reader.as("owner"), script).checked()).contains("Total: 1 of 1");
    }

    @Test
    void aPlanForTheOwnerSkipsAToastIndexThatTheOwnerCannotName() {
        Client owner = database("closed", """
                create schema app; create table app.t (n int, body text); alter table app.t alter body set storage external;
                insert into app.t select g, repeat('x', 2100) from generate_series(1, 2000) g;
                delete from app.t where n % 20 > 0; vacuum analyze app.t;
                """);

        String script = script(owner.as("reader"), "");

        Assumptions.assumeFalse(script.contains("No concurrent rebuild"), "this release harms TOAST indexes");
        assertThat(psql(owner, script).checked()).contains("only a superuser can name a TOAST index", "Total: 0 of 1");
    }

    /// A sample of the rows would set the hint bits itself.
    @Test
    void theWalOfHintBitsIsInTheEstimateOnceForEachTable() {
        Client owner = database(
                "hinted",
                WIDE + "create index wide_back on wide (id desc, (id + 1)) with (fillfactor = 20);"
                        + "alter index wide_back reset (fillfactor);");
        settle("hinted", "wide");
        cluster.sql(
                "hinted",
                "insert into wide select g, repeat('x', 900) from generate_series(8001, 11000) g; checkpoint");
        cluster.awaitCounters("hinted");

        assertThat(plan(owner, "--via estimate --max-wal 1MB").get("deferred").findValuesAsText("code"))
                .containsExactly("max_wal", "max_wal");
        long promised = plan(owner, "--via estimate").get("wal_bytes").asLong();
        String script = script(owner, "--via estimate --max-wal 5MB");
        long before = walPosition();
        assertThat(psql(owner, script).checked()).contains("Total: 2 of 2");
        assertThat(walPosition() - before).isBetween(promised * 2 / 3, promised);
    }

    @Test
    void theWalOfAVacuumCoversPagesWithoutDeadRowsAndTheToastTable() {
        Client owner = database("swept", """
                create table t (id int primary key, body text); alter table t alter body set storage external;
                insert into t select generate_series(1, 20000); analyze t; delete from t where id % 5 > 0;
                insert into t select -g, repeat('x', 20000) from generate_series(1, 200) g;
                """);
        JsonNode vacuum = plan(owner, "-i t_pkey").at("/steps/0");
        cluster.sql("checkpoint");
        long before = walPosition();

        cluster.sql("swept", vacuum.at("/sql/0").asText());

        assertThat(vacuum.get("action").asText()).isEqualTo("vacuum");
        assertThat(walPosition() - before)
                .isBetween(4 * MB, vacuum.get("wal_bytes").asLong());
    }

    @Test
    void theScriptCountsTheWalThatWasWrittenAndThatWhichIsDueNow() {
        Client owner = database("counted", WIDE + PURGED.formatted("t", 20_000));
        settle("counted", "wide, t");
        String late = script(owner, "-t wide --max-wal 1MB");
        cluster.sql("counted", "delete from wide where id % 8 = 0; checkpoint");
        cluster.awaitCounters("counted");
        assertThat(psql(owner, late).checked()).contains("Skipped public.wide_id: it may write more WAL");

        String noisy = script(owner, "-t t --max-wal 1MB")
                .replaceFirst(
                        "\nREINDEX", "\ninsert into wide select 0, repeat('x', 900) from generate_series(1, 1200);$0");
        assertThat(psql(owner, noisy).checked()).contains("it may write more WAL", "Total: 1 of 2");
    }

    @Test
    void aStepWhoseTableHasOutgrownItsEstimateIsSkipped() {
        Client owner = database("grown", PURGED.formatted("longer", 20_000) + PURGED.formatted("fuller", 20_000));
        settle("grown", "longer, fuller");
        String script = script(owner, "-i longer_pkey -i fuller_pkey");
        cluster.sql("grown", """
                insert into longer select from generate_series(1, 40000);
                insert into fuller select g from generate_series(1, 15000) g where g % 5 > 0; analyze fuller""");
        cluster.awaitCounters("grown");

        assertThat(psql(owner, script).checked())
                .contains(
                        "Skipped public.longer_pkey: the table or the index has outgrown",
                        "Skipped public.fuller_pkey: the table or the index has outgrown");
    }

    @Test
    void aSortOverTheLimitOnTemporaryFilesIsNeitherPlannedNorRun() {
        Client owner = database("limited", PURGED.formatted("t", 150_000));
        cluster.sql("alter database limited set maintenance_work_mem = '1MB'");
        String script = script(owner, "-i t_pkey");
        cluster.sql("alter database limited set temp_file_limit = '200kB'");

        JsonNode deferred = plan(owner, "-i t_pkey").at("/deferred/0");

        assertThat(deferred.get("code").asText()).isEqualTo("temp_file_limit");
        assertThat(psql(owner, script).checked()).contains("its sort needs more than temp_file_limit");
        assertThat(psql(owner, "reindex index t_pkey;").err()).contains("temp_file_limit");
        cluster.sql("alter database limited reset maintenance_work_mem");
        assertThat(psql(owner, script(owner, "-i t_pkey")).checked())
                .as("in memory")
                .contains("Total: 1 of 1");
    }

    @Test
    void aFunctionThatNeedsASearchPathIsNamedWhereARebuildHasNone() {
        Client owner = database("pathless", """
                create function squash(t text) returns text language sql immutable as 'select lower(t)';
                create function norm(t text) returns text language plpgsql immutable as 'begin return squash(t); end';
                create table names (id int, name text); create index names_norm on names (norm(name));
                insert into names select g, md5(g::text) from generate_series(1, 10000) g;
                delete from names where id % 10 > 0; vacuum names;
                """);

        if (cluster.major() >= 17) {
            JsonNode plan = plan(owner, "");
            assertThat(plan.get("steps")).isEmpty();
            assertThat(plan.at("/deferred/0/reason").asText())
                    .contains("ALTER FUNCTION public.norm(text) SET search_path FROM CURRENT");
            assertThat(owner.advise("names_norm").at("/advice/reasons/0").toString())
                    .contains("ALTER FUNCTION")
                    .doesNotContain("ANALYZE the table");
            cluster.sql("pathless", "ALTER FUNCTION public.norm(text) SET search_path FROM CURRENT");
        } else if (cluster.major() < 15) {
            cluster.sql("pathless", "revoke create on schema public from public");
        }
        assertThat(psql(owner, script(owner, "")).checked()).contains("Total: 1 of 1");
    }

    @Test
    void aStepThatFailsLeavesNothingBehindAndTheOthersStillRun() {
        String function =
                "create or replace function f(n bigint) returns bigint language plpgsql immutable as 'begin return %s; end';";
        Client owner = database("failing", function.formatted("n") + PURGED.formatted("t", 20_000) + """
                create table u as select g::int8 as id from generate_series(1, 9000) g;
                create index u_f on u (f(id)) with (fillfactor = 10); alter index u_f reset (fillfactor); analyze u;
                """);
        String script = script(owner, "");
        cluster.sql("failing", function.formatted("n / 0"));

        Program run = psql(owner, script);

        assertThat(run.out()).containsSubsequence("Failed public.u_f, with SQLSTATE 22012", "Total: 2 of 3");
        assertThat(run.exit()).isEqualTo(3);
        assertThat(cluster.sql("failing", "select count(*) from pg_index where not indisvalid"))
                .isEqualTo("0");
        assertThat(plan(owner, "").get("deferred").findValuesAsText("code")).containsExactly("expression_fails");
    }

    @Test
    void aCancelledStepEndsTheScriptAndAFailedOneDoesNot() {
        Client owner = database("cancelled", PURGED.formatted("t", 20_000));
        String script = script(owner, "");

        Program run = psql(
                owner,
                script.replaceFirst("\nREINDEX.*", "\nselect pg_cancel_backend(pg_backend_pid()), pg_sleep(60);"));

        assertThat(run.out()).contains("SQLSTATE 57014").doesNotContain("Step 2");
        assertThat(run.exit()).isEqualTo(3);
        assertThat(psql(owner, script.replaceFirst("\nREINDEX.*", "\nselect 1 / 0;"))
                        .out())
                .containsSubsequence("SQLSTATE 22012", "Step 2", "Total: 1 of 2");
    }

    @Test
    void aSlotThatTheServerHasInvalidatedIsNoBlocker() {
        Assumptions.assumeTrue(cluster.major() >= 13, "no slot is invalidated before");
        Client owner = database("lost", PURGED.formatted("t", 20_000));
        cluster.sql("select pg_create_physical_replication_slot('lost', true)");
        try {
            assertThat(owner.run("plan --min-gain-size=0").json().get("blockers"))
                    .hasSize(1);
            cluster.sql(
                    cluster.major() >= 18
                            ? "alter system set idle_replication_slot_timeout = 1; select pg_reload_conf()"
                            : "alter system set max_slot_wal_keep_size = 0; select pg_reload_conf();"
                                    + "select txid_current(), pg_switch_wal(); checkpoint;".repeat(3));
            // Only a checkpoint invalidates a slot, and only once the checkpointer has read the setting.
            Await.until(
                    "the slot to be lost",
                    () -> cluster.sql("checkpoint; select wal_status from pg_replication_slots"),
                    "lost"::equals);

            JsonNode report = owner.run("plan --min-gain-size=0").json();

            assertThat(report.get("blockers")).isEmpty();
            assertThat(report.at("/plan/wal_is_kept").asBoolean()).isFalse();
        } finally {
            cluster.sql("select pg_drop_replication_slot('lost'); alter system reset "
                    + (cluster.major() >= 18 ? "idle_replication_slot_timeout" : "max_slot_wal_keep_size")
                    + "; select pg_reload_conf()");
        }
    }

    @Test
    void aSampleHasTheSettingsOfARebuildAndItsFailureQuotesNoKey() {
        Client owner = database("dated", """
                alter database dated set datestyle = 'ISO, DMY'; alter database dated set timezone = 'Asia/Tokyo';
                set datestyle = 'ISO, DMY'; set timezone = 'Asia/Tokyo';
                create function as_date(text) returns date immutable language sql
                  as $$ select $1::date where 1 / (current_setting('timezone') = 'Asia/Tokyo')::int = 1 $$;
                create table patients as select to_char(date '1961-07-23' + g % 5, 'DD/MM/YYYY') as born from generate_series(1, 5000) g;
                create index patients_born on patients (as_date(born)); analyze patients;
                """);
        String advise = "advise -i patients_born --via rows --format ";
        assertThat(owner.advise("patients_born", "--via rows").toString())
                .contains("\"pages_high\"")
                .doesNotContain("SQLSTATE");

        cluster.sql("alter database dated reset datestyle");

        assertThat(owner.advise("patients_born", "--via rows").toString()).contains("SQLSTATE 22008");
        for (String format : List.of("text", "json", "html", "sql")) {
            Pgfrag run = Pgfrag.run(owner.environment(), "", (Object[]) (advise + format).split(" ", -1));
            assertThat(run.exit()).as(run.err()).isZero();
            assertThat(run.out() + run.err()).doesNotContain("/1961");
        }
    }

    /// The counters of the session that filled a table may arrive after its VACUUM, and then count as later changes.
    private static void settle(String database, String table) {
        cluster.sql(database, "vacuum analyze " + table);
        cluster.awaitCounters(database);
    }

    private static long walPosition() {
        return Long.parseLong(cluster.sql("select pg_current_wal_insert_lsn() - '0/0'"));
    }

    private static Client database(String name, String sql) {
        return Plans.database(cluster, name, sql);
    }

    private static List<String> names(JsonNode list) {
        return Pgfrag.names(list);
    }

    private static OtherSession session(String database) throws IOException {
        return new OtherSession(cluster).run("\\connect " + database + "\nset statement_timeout = 0");
    }

    private static long indexBytes(String database) {
        return Long.parseLong(
                cluster.sql(database, "select sum(pg_relation_size(indexrelid)) from pg_stat_user_indexes"));
    }

    /// A file that goes meanwhile counts as empty.
    private static long bytesIn(Path directory) {
        return Stream.of(directory.toFile().listFiles()).mapToLong(File::length).sum();
    }
}
