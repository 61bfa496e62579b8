package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The catalogs, read without a server, against what the server said before it stopped.
class DataDirectoryTest {
    private static final String NAMES_AND_PATHS = """
            select format('%I.%I ', nspname, relname) || pg_relation_filepath(c.oid)
            from pg_class c join pg_namespace n on n.oid = relnamespace where relkind = 'i' and relam = 403""";

    private static Cluster cluster;
    private static List<String> listed;

    @BeforeAll
    static void createCatalogs() throws IOException {
        cluster = Cluster.started("max_prepared_transactions=1");
        Path space = Cluster.own(Files.createDirectory(cluster.root().resolve("space")));
        cluster.sql("create tablespace space location '" + space + "'; create database shop;");
        cluster.sql("create table elsewhere (id int primary key)");
        cluster.sql("shop", """
                create table orders (id int primary key, old_name int, note int);
                insert into orders select n, n % 10, n from generate_series(1, 2000) n;
                create index before_rename on orders (old_name desc) include (note) with (fillfactor = 70);
                alter index before_rename rename to after_rename;
                alter table orders rename old_name to customer;
                create index far on orders (note) tablespace space;
                create index dropped on orders (note);
                drop index dropped;
                begin; create index aborted on orders (note); alter index far rename to never; rollback;
                begin; savepoint s; create index undone on orders (note); rollback to s; commit;
                create schema "Odd Schema";
                create table "Odd Schema"."Täble" (n int);
                create index "a.b ""c" on "Odd Schema"."Täble" (n);
                create index "select" on "Odd Schema"."Täble" (n);
                create table events (day int) partition by range (day);
                create table events_1 partition of events for values from (0) to (1000);
                create table events_2 partition of events for values from (1000) to (5000);
                create index events_day on events (day);
                insert into events select generate_series(0, 4999);
                create table later (n int);
                vacuum full pg_class, pg_attribute, pg_index, pg_namespace, pg_database;
                reindex index orders_pkey;
                begin; create index only_prepared on later (n); prepare transaction 'waiting';
                """);
        listed = cluster.sql("shop", NAMES_AND_PATHS).lines().toList();
        cluster.stop();
    }

    @AfterAll
    static void removeCluster() {
        cluster.close();
    }

    @Test
    void everyNameAndPathIsTheServers() {
        Pgfrag run = Pgfrag.run("inspect", "--system", "-d", "shop", "--format", "json", cluster.data());

        assertThat(run.err()).isEmpty();
        assertThat(run.json().get("indexes"))
                .map(index -> index.get("name").asText() + " "
                        + cluster.data().relativize(Path.of(index.get("path").asText())))
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    @Test
    void theDefinitionIsTodays() {
        JsonNode indexes = Pgfrag.json("inspect", cluster.data()).get("indexes");

        JsonNode renamed = Pgfrag.named(indexes, "public.after_rename").get("definition");
        assertThat(renamed.get("columns")).map(JsonNode::asText).containsExactly("customer");
        assertThat(renamed.get("include")).map(JsonNode::asText).containsExactly("note");
        assertThat(renamed.get("fillfactor").asInt()).isEqualTo(70);
        assertThat(Pgfrag.named(indexes, "public.far")
                        .at("/definition/tablespace")
                        .asText())
                .isEqualTo("space");
        assertThat(Pgfrag.named(indexes, "public.elsewhere_pkey")
                        .get("database")
                        .asText())
                .isEqualTo("postgres");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -i | FAR                    | public.far
            -i | public.f?r             | public.far
            -i | shop.public.far        | public.far
            -i | `(far|nothing)`        | public.far
            -i | "Odd Schema"."a.b ""c" | "Odd Schema"."a.b ""c"
            -i | events_day             | public.events_1_day_idx;public.events_2_day_idx
            -t | events                 | public.events_1_day_idx;public.events_2_day_idx
            -t | ord*                   | public.after_rename;public.far;public.orders_pkey
            -s | "Odd Schema"           | "Odd Schema"."a.b ""c";"Odd Schema"."select"
            -S | public                 | "Odd Schema"."a.b ""c";"Odd Schema"."select"
            """)
    void patternsSelectAsInPsql(String option, String pattern, String names) {
        assertThat(Pgfrag.names(
                        Pgfrag.json("inspect", cluster.data(), option, pattern).get("indexes")))
                .containsExactlyInAnyOrder(names.split(";", -1));
    }

    @Test
    void exclusionsWin() {
        JsonNode report = Pgfrag.json("inspect", cluster.data(), "-s", "public", "-T", "events", "-I", "*_pkey");

        assertThat(Pgfrag.names(report.get("indexes"))).containsExactly("public.after_rename", "public.far");
    }

    @Test
    void whatMatchesNothingIsAnError() {
        Pgfrag pattern = Pgfrag.run("inspect", cluster.data(), "-i", "far", "-i", "\"FAR\"");
        Pgfrag database = Pgfrag.run("inspect", cluster.data(), "-d", "sho*");

        assertThat(pattern.exit()).isEqualTo(3);
        assertThat(pattern.err()).isEqualTo("pgfrag: \"FAR\": no index matches this pattern\n");
        assertThat(database.exit()).isEqualTo(3);
        assertThat(database.err()).contains("no database is named sho*; there are postgres, shop");
    }

    @Test
    void aPartitionedIndexGetsATotal() {
        JsonNode report = Pgfrag.json("advise", "--no-scan", cluster.data(), "-t", "events");

        JsonNode total = Pgfrag.named(report.get("partitioned"), "public.events_day");
        assertThat(total.get("partitions").asInt()).isEqualTo(2);
        assertThat(total.get("index_size").asLong())
                .isEqualTo(report.get("indexes")
                        .valueStream()
                        .mapToLong(index -> index.at("/stats/index_size").asLong())
                        .sum());
    }

    @Test
    void aFileInATablespaceGetsItsName() {
        String path = listed.stream()
                .filter(line -> line.startsWith("public.far "))
                .findFirst()
                .orElseThrow();

        JsonNode report = Pgfrag.json("inspect", cluster.data().resolve(path.substring("public.far ".length())));

        assertThat(Pgfrag.names(report.get("indexes"))).containsExactly("public.far");
    }

    @Test
    void anIndexCountsOnceHoweverItsPathIsSpelled() throws IOException {
        Path link = Files.createSymbolicLink(cluster.root().resolve("link"), cluster.data());
        Path file = cluster.data()
                .resolve("./" + listed.getLast().substring(listed.getLast().lastIndexOf(' ') + 1));

        JsonNode report = Pgfrag.json(
                "inspect", "--system", cluster.data(), cluster.data().resolve("."), link, file);

        assertThat(report.get("indexes"))
                .isEqualTo(Pgfrag.json("inspect", "--system", cluster.data()).get("indexes"));
    }

    @Test
    void aDanglingTablespaceIsSkipped() throws IOException {
        Path space = cluster.root().resolve("space");
        Path away = Files.move(space, cluster.root().resolve("away"));
        try {
            Pgfrag run = Pgfrag.run("inspect", "--format", "json", cluster.data());

            assertThat(run.exit()).isZero();
            assertThat(Pgfrag.named(run.json().get("skipped"), "public.far")
                            .get("reason")
                            .asText())
                    .contains("leads nowhere");
        } finally {
            Files.move(away, space);
        }
    }

    @Test
    void anUnsettledDirectorySaysSoAndIsNeverExact() {
        try (Cluster busy = Cluster.started()) {
            busy.sql("""
                    create table t as select generate_series(1, 5000) n; create index t_n on t (n);
                    create unlogged table u (n int primary key); vacuum; checkpoint""");
            assertUnsettled(busy, "belongs to a running server");
            try (Cluster backup = busy.backup()) {
                assertThat(assertUnsettled(backup, "is a base backup")
                                .at("/skipped/0/reason")
                                .asText())
                        .contains("only its init fork");
            }
            assertThat(assertUnsettled(busy.crash(), "was not shut down cleanly")
                            .at("/skipped/0/reason")
                            .asText())
                    .contains("crash recovery will empty it");
        }
    }

    @Test
    void anIndexThatTheCatalogsDescribeInPartDoesNotHideTheOthers() {
        try (Cluster odd = Cluster.started()) {
            odd.sql("""
                    create table t (a int primary key, b int unique, c int unique);
                    delete from pg_class where relname = 't_b_key';
                    delete from pg_attribute where attrelid = 't_c_key'::regclass; checkpoint""");
            Pgfrag running = Pgfrag.run("inspect", "--format", "json", odd.data());
            Pgfrag stopped =
                    Pgfrag.run("inspect", "--format", "json", odd.stop().data());

            assertThat(running.exit()).isZero();
            assertThat(running.json().get("skipped")).hasSize(2);
            assertThat(stopped.exit()).isEqualTo(3);
            assertThat(stopped.err()).contains("pg_class has no row for OID", "pg_attribute has no row for OID");
            assertThat(List.of(running, stopped))
                    .allSatisfy(run ->
                            assertThat(Pgfrag.names(run.json().get("indexes"))).containsExactly("public.t_pkey"));
        }
    }

    private static JsonNode assertUnsettled(Cluster unsettled, String warning) {
        Pgfrag run = Pgfrag.run("advise", "--no-scan", "--format", "json", unsettled.data());

        assertThat(run.exit()).as(run.err()).isZero();
        assertThat(run.err()).contains(warning);
        assertThat(Pgfrag.named(run.json().get("indexes"), "public.t_n")
                        .at("/rebuild/accuracy")
                        .asText())
                .isEqualTo("estimate");
        return run.json();
    }
}
