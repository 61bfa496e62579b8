package dev.pgfrag.cli.server;

import static dev.pgfrag.cli.server.Client.reasons;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.advisor.step.Hazard;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import dev.pgfrag.testkit.Postgres;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The printed SQL runs for the role that asked, and does no harm. Each test has a database of its own.
class StatementsTest {
    private static final String BLOATED = """
            create table %1$s (n int); create index %1$s_n on %1$s (n);
            insert into %1$s select generate_series(1, 20000); delete from %1$s where n %% 10 > 0; vacuum analyze %1$s;
            """;
    private static final String TOASTED = """
            create table %1$s (n int %2$s, body text); alter table %1$s alter body set storage external;
            insert into %1$s select g, repeat('x', 2100) from generate_series(1, 2000) g;
            delete from %1$s where n %% 20 > 0; vacuum analyze %1$s;
            """;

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
    void anOwnerReachesAToastIndexThroughItsTableAndLeavesTheRestAsComments() {
        Client owner = database(
                        "owned",
                        BLOATED.formatted("theirs") + "grant select on theirs to owner; set role owner;"
                                + BLOATED.formatted("mine") + TOASTED.formatted("documents", "primary key"))
                .as("owner");
        String toast = toastIndex("owned", "documents");
        long before = pages("owned", toast);

        boolean safe = isFixed(Hazard.TOAST_VALUES);
        assertThat(text(owner, "plan --min-gain-size=0 --format markdown"))
                .contains(safe ? "also rebuilds" : "No concurrent rebuild");
        String script = script(owner);
        assertThat(psql(owner, script)).isEqualTo(new Program(0, "", ""));

        assertThat(script)
                .contains(
                        safe
                                ? "\nREINDEX TABLE CONCURRENTLY public.documents;"
                                : "\n-- REINDEX TABLE public.documents;",
                        "also rebuilds",
                        "-- The role owner may not run this",
                        "\n-- REINDEX INDEX CONCURRENTLY public.theirs_n;");
        assertThat(pages("owned", toast) < before / 3).isEqualTo(safe);
        assertThat(pages("owned", "mine_n")).isLessThan(pages("owned", "theirs_n") / 5);
        assertThat(reasons(owner.advise("theirs_n", "--min-gain-size=0"))).contains("not_permitted");
    }

    @Test
    void aScriptFromFilesSkipsAToastIndexThatItsRoleMayNotName() {
        Client owner = database(
                        "filed", "set role owner;" + BLOATED.formatted("mine") + TOASTED.formatted("documents", ""))
                .as("owner");

        Program run = psql(owner, fromFiles("filed", "--format", "sql").out());

        assertThat(run.checked().startsWith("Skipped pg_toast.") && run.out().contains("(documents)"))
                .isEqualTo(Hazard.TOAST_VALUES
                                .nextSafe(version())
                                .map(ServerVersion::major)
                                .orElse(cluster.major())
                        == cluster.major());
        assertThat(pages("filed", "mine_n")).isLessThan(10);
    }

    @Test
    void oneVacuumServesATableAndItsToastTable() {
        Client client = database("unvacuumed", """
                create table t (n int primary key, body text); alter table t alter body set storage external;
                insert into t select g, repeat('x', 2100) from generate_series(1, 3500) g; delete from t where n > 9;
                """);

        assertThat(script(client))
                .contains("t_pkey: vacuum first", "_index: vacuum first")
                .contains("only vacuums")
                .containsOnlyOnce("VACUUM (");
        assertThat(text(client, "plan --format sql")).containsOnlyOnce("\nVACUUM (");
        assertThat(text(client, "advise --no-scan")).contains("Vacuum 1 table");
    }

    @Test
    void aPlanOfNoIndexIsNoAllClear() {
        Pgfrag plan = Pgfrag.run(database("void", "").environment(), "", "plan", "--format=sql", "-i", "absent");

        assertThat(plan.out()).contains("There is no plan").doesNotContain("Nothing to do");
        assertThat(plan.exit()).isEqualTo(3);
    }

    @Test
    void aRolesTimeoutsDoNotCutARebuildShort() throws IOException {
        Client client = database("hurried", BLOATED.formatted("t") + """
                create table a_first (n int, exclude using btree (n with =));
                insert into a_first select generate_series(1, 5000); delete from a_first where n > 9; vacuum analyze a_first;
                """);
        String script = script(client);
        cluster.sql(
                "alter database hurried set statement_timeout = 500; alter database hurried set lock_timeout = 100");
        CompletableFuture<Program> run;
        try (OtherSession writer = session("hurried")) {
            writer.run("begin; insert into t values (0)");
            run = CompletableFuture.supplyAsync(() -> psql(client.with("PGDATABASE", "postgres"), script));
            cluster.await(
                    "exists (select from pg_stat_activity where query like 'REINDEX%' and now() - query_start > '0.7 s')");
        }

        assertThat(script)
                .containsSubsequence("\nREINDEX INDEX public.a_first", "\nREINDEX INDEX CONCURRENTLY public.t_n");
        assertThat(run.join()).isEqualTo(new Program(0, "", ""));
    }

    /// A pooler would refuse the database's own name. A server that takes no new session for it does the same.
    @Test
    void aSessionThatIsInTheRightDatabaseDoesNotConnectAgain() {
        Client owner =
                database("pooled", "set role owner;" + BLOATED.formatted("t")).as("owner");
        cluster.sql("alter database pooled owner to owner");

        psql(owner, "alter database pooled connection limit 0;\n" + script(owner))
                .checked();

        assertThat(pages("pooled", "t_n")).isLessThan(10);
    }

    /// PgBouncer sets the client's name in this way, in every mode.
    @Test
    void aScriptRunsThroughAPoolerOnlyIfTheSessionIsItsOwn() {
        Client owner =
                database("shared", "set role owner;" + BLOATED.formatted("t")).as("owner");
        String script = "set application_name = 'psql';\n" + script(owner);

        for (String said : List.of("", "\\set pgfrag_session_pooling off\n")) {
            Program refused = psql(owner, said + script);
            assertThat(refused.exit()).isEqualTo(3);
            assertThat(refused.err()).contains("through a pooler", "-v pgfrag_session_pooling=on");
        }
        assertThat(script.substring(0, script.indexOf("through a pooler"))).doesNotContain("\nSET ");
        assertThat(pages("shared", "t_n")).isGreaterThan(10);

        psql(owner, "\\set pgfrag_session_pooling on\n" + script).checked();
        assertThat(pages("shared", "t_n")).isLessThan(10);
    }

    @Test
    void theCleanUpDropsNumberedAndOldLeftoversAndNothingElse() throws IOException {
        Client client = database("failed", BLOATED.formatted("t") + "create index t_n_ccnew on t (n) where n < 0");
        String cleanUp = script(client)
                .lines()
                .filter(line -> line.startsWith("-- If it fails: "))
                .findFirst()
                .orElseThrow()
                .substring("-- If it fails: ".length());
        for (String use : List.of("insert into t values (0)", "lock t in access share mode")) {
            try (OtherSession other = session("failed")) {
                other.run("begin; " + use);
                psql(client, "set lock_timeout = 200; reindex index concurrently t_n");
            }
        }
        String indexes =
                "select string_agg(indexrelid::regclass::text, ' ' order by indexrelid::regclass::text) from pg_index where indrelid = 't'::regclass";
        assertThat(cluster.sql("failed", indexes)).isEqualTo("t_n t_n_ccnew t_n_ccnew1 t_n_ccold");
        assertThat(script(client))
                .contains(
                        "\nDROP INDEX CONCURRENTLY public.t_n_ccnew1;", "\nDROP INDEX CONCURRENTLY public.t_n_ccold;");

        psql(client, cleanUp).checked();

        assertThat(cluster.sql("failed", indexes)).isEqualTo("t_n t_n_ccnew");
    }

    @Test
    void anExtensionsIndexGetsAStatementOnlyByName() {
        Client client = database("extended", BLOATED.formatted("t") + "alter extension plpgsql add table t");

        assertThat(script(client)).contains("belongs to an extension").doesNotContain("REINDEX");
        assertThat(fromFiles("extended", "--format", "sql").out())
                .contains("belongs to an extension")
                .doesNotContain("REINDEX");
        assertThat(text(client, "check --min-gain-size=0"))
                .contains("belongs to an extension")
                .doesNotContain("REINDEX");
        assertThat(client.advise("t_n", "--min-gain-size=0").at("/advice/sql").toString())
                .contains("REINDEX");

        String advise = "advise --min-gain-size=0 --format sql";
        assertThat(Pgfrag.run(client.environment(), "connect\nuse\n" + advise + " -i t_n\n" + advise, "shell")
                        .out())
                .containsOnlyOnce("\nREINDEX")
                .contains("belongs to an extension");
    }

    @Test
    void aDeferrableIndexGetsOnlyTheBlockingFormAndNoWayThroughItsTable() {
        Client client = database("deferred", "set role owner;" + TOASTED.formatted("t", "unique deferrable"));

        assertThat(script(client))
                .contains("\n-- REINDEX INDEX public.t_n_key;", "blocks writes")
                .doesNotContain("CONCURRENTLY public.t_n_key");
        assertThat(script(client.as("owner"))).doesNotContain("REINDEX TABLE CONCURRENTLY");
    }

    @Test
    void theWayThroughATableHasTheFaultsOfItsOtherIndexes() {
        Client client = database(
                "excluding",
                "set role owner;" + TOASTED.formatted("t", "")
                        + "; alter table t add exclude using gist (int8range(n, n) with &&); reset role; checkpoint");
        boolean unsafe = Hazard.GIST_BUILD.afflicts(
                ServerVersion.parse(cluster.sql("show server_version").split(" ", -1)[0]));

        assertThat(script(client.as("owner")).contains("REINDEX TABLE ")).isEqualTo(!unsafe);
    }

    @Test
    void blockersComeFirstInEveryReport() throws IOException {
        Client client = database(
                "blocked", BLOATED.formatted("t") + BLOATED.formatted("u") + "create table other (n int primary key)");
        assertThat(client.run("advise --no-scan").json().get("blockers")).isEmpty();
        cluster.sql("select pg_create_physical_replication_slot('forgotten', true)");
        try (OtherSession idle = session("blocked");
                OtherSession elsewhere = session("blocked")) {
            idle.run("begin; lock t in access share mode");
            elsewhere.run("begin");

            for (Client asking : List.of(client, client.as("owner"))) {
                assertThat(asking.run("check").json().get("blockers").findValuesAsText("code"))
                        .containsExactlyInAnyOrder("replication_slot", "idle_in_transaction");
            }
            assertThat(reasons(client.advise("u_n", "--min-gain-size=0"))).doesNotContain("idle_in_transaction");
            for (String line : List.of(
                    "advise --no-scan",
                    "advise --format sql",
                    "check",
                    "check --format markdown",
                    "check --format github")) {
                String report = text(client, line + " --min-gain-size=0");
                assertThat(report.substring(0, report.indexOf("public.")))
                        .as(line)
                        .contains("forgotten", "idle in a");
            }
            assertThat(text(client, "check --format junit --min-gain-size=0")).contains("forgotten", "idle in a");
            assertThat(text(client, "check --format prometheus --min-gain-size=0")
                            .lines())
                    .contains("pgfrag_check_blockers 2");
        } finally {
            cluster.sql("select pg_drop_replication_slot('forgotten')");
        }
    }

    @Test
    void reportsSayWhatTheRoleCouldNotSee() {
        Client stranger = database("unseen", "create user stranger;" + BLOATED.formatted("t"))
                .as("stranger");

        for (String format : List.of("text", "markdown", "github", "junit", "nagios")) {
            assertThat(text(stranger, "check -i t_n --format " + format))
                    .as(format)
                    .contains("could not be sampled", "GRANT SELECT ON");
        }
        assertThat(text(stranger, "check -i t_n --format prometheus").lines())
                .contains("pgfrag_check_unsampled_indexes 1");
        assertThat(text(stranger, "plan -i t_n --format markdown")).contains("GRANT SELECT ON");
        Pgfrag check = Pgfrag.run(stranger.environment(), "", "check", "-i", "t_n");
        assertThat(check.out()).containsOnlyOnce("GRANT pg_stat_scan_tables");
        assertThat(check.err()).isEmpty();
        assertThat(text(stranger, "advise -i t_n --format sql"))
                .contains("1 index could not be judged")
                .doesNotContain("Nothing to do");
    }

    @Test
    void aWhatIfIsRefusedForAToastIndex() {
        Client client = database("supposed", TOASTED.formatted("documents", ""));
        String toast = toastIndex("supposed", "documents");

        Pgfrag named = client.run("advise --no-scan --rebuild-fillfactor 10 -i " + toast);
        JsonNode among = client.only("advise --no-scan --rebuild-fillfactor 10");

        assertThat(named.exit()).isEqualTo(3);
        assertThat(named.err()).contains("cannot apply");
        assertThat(among.get("assumptions").toString()).contains("cannot apply");
        assertThat(among.at("/rebuild/pages")).isEqualTo(client.advise(toast).at("/rebuild/pages"));
    }

    @Test
    void aLeftoverOfAnyKindIsDroppedAndAValidIndexListedWithItsSize() throws IOException {
        Client client = database("inverted", """
                create table jobs as select array[n] as args from generate_series(1, 3000) n;
                create index jobs_args on jobs using gin (args)""");
        try (OtherSession writer = session("inverted")) {
            writer.run("begin; insert into jobs values (null)");
            psql(client, "set lock_timeout = 200; reindex index concurrently jobs_args");
        }

        for (Pgfrag run : List.of(client.run("advise"), fromFiles("inverted", "-t", "jobs", "--format", "json"))) {
            JsonNode valid = Pgfrag.named(run.json().get("indexes"), "public.jobs_args");
            assertThat(valid.get("method").asText()).isEqualTo("gin");
            assertThat(valid.get("size_bytes").asLong()).isEqualTo(8192 * pages("inverted", "jobs_args"));
            assertThat(Pgfrag.named(run.json().get("indexes"), "public.jobs_args_ccnew")
                            .at("/advice/sql/0")
                            .asText())
                    .isEqualTo("DROP INDEX CONCURRENTLY public.jobs_args_ccnew;");
        }
        assertThat(client.run("check").exit()).isBetween(1, 2);
    }

    @Test
    void aRunSaysThatItLeftLargeCatalogsOut() {
        Client client = database("temporary", "create table plain (id int primary key)");
        assertThat(client.run("check").err()).doesNotContain("--system");
        cluster.sql("temporary", """
                select format('create temp table x%s (%s)', t, string_agg(repeat('c', 50) || c || ' int', ','))
                  from generate_series(1, 12) t, generate_series(1, 1000) c group by t \\gexec
                """);

        assertThat(client.run("check").err()).containsPattern("catalogs were left out.* MB, and --system");
        assertThat(fromFiles("temporary", "--no-scan").err()).contains("catalogs were left out");
        assertThat(client.run("check -t plain").err()).doesNotContain("--system");
    }

    @ParameterizedTest
    @CsvSource({"EUC_JP, 売上１～３月", "LATIN6, þŋ it's"})
    void aNameInAnotherEncodingIsFoundByItsStatement(String encoding, String name) {
        String database = encoding.toLowerCase(Locale.ROOT);
        cluster.sql("create database " + database + " template template0 encoding " + encoding);
        Client client = Client.of(cluster).with("PGDATABASE", database);
        String file = "select relfilenode from pg_class, pg_index where oid = indexrelid and indrelid = 't'::regclass";
        cluster.sql(
                database, "\\encoding UTF8\n" + BLOATED.formatted("t") + "alter index t_n rename to \"" + name + "\"");

        for (String script :
                List.of(script(client), fromFiles(database, "--format", "sql").out())) {
            String before = cluster.sql(database, file);
            assertThat(psql(client, script)).isEqualTo(new Program(0, "", ""));
            assertThat(cluster.sql(database, file)).isNotEqualTo(before);
        }
        assertThat(client.only("inspect").get("name").asText()).isEqualTo("public.\"" + name + "\"");
    }

    private static Client database(String name, String sql) {
        cluster.sql("create database " + name);
        cluster.sql(name, "grant create on schema public to owner;" + sql);
        cluster.sql("checkpoint");
        return Client.of(cluster).with("PGDATABASE", name);
    }

    private static ServerVersion version() {
        return ServerVersion.ofNumber(Integer.parseInt(cluster.sql("show server_version_num")));
    }

    private static boolean isFixed(Hazard hazard) {
        return !hazard.afflicts(version());
    }

    private static OtherSession session(String database) throws IOException {
        return new OtherSession(cluster).run("\\connect " + database + "\nset statement_timeout = 0");
    }

    private static String text(Client client, String line) {
        return Pgfrag.run(client.environment(), "", (Object[]) line.split(" ", -1))
                .out();
    }

    private static String script(Client client) {
        return text(client, "advise --min-gain-size=0 --format sql");
    }

    /// Advice from the files of the stopped cluster.
    private static Pgfrag fromFiles(String database, String... options) {
        try {
            return Pgfrag.run(Stream.concat(
                            Stream.of(
                                    "advise",
                                    "--min-gain-size=0",
                                    "-d",
                                    database,
                                    cluster.stop().data()),
                            Stream.of(options))
                    .toArray());
        } finally {
            cluster.start();
        }
    }

    private static Program psql(Client client, String script) {
        return Program.run(
                List.of(cluster.postgres().bin().resolve("psql").toString(), "-Xq", "-v", "ON_ERROR_STOP=1"),
                script,
                client.environment());
    }

    private static String toastIndex(String database, String table) {
        return cluster.sql(
                database,
                "select indexrelid::regclass from pg_index, pg_class where indrelid = reltoastrelid and relname = '"
                        + table + "'");
    }

    private static long pages(String database, String index) {
        return Long.parseLong(cluster.sql(database, "select pg_relation_size('" + index + "') / 8192"));
    }
}
