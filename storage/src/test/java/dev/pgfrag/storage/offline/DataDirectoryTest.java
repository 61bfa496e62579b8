package dev.pgfrag.storage.offline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.cluster.ClusterState;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.selection.Selection.Filter;
import dev.pgfrag.storage.selection.Selection.Scope;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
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
        Inventory found = list("shop", withSystem(), cluster.data());

        assertThat(found.errors()).isEmpty();
        assertThat(found.notes()).isEmpty();
        assertThat(found.indexes())
                .map(index -> index.label().name() + " "
                        + cluster.data().relativize(index.label().path()))
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    @Test
    void theDefinitionIsTodays() {
        Inventory found = list(cluster.data());

        Definition renamed = named(found, "public.after_rename").definition();
        assertThat(renamed.columns()).map(Column::name).containsExactly("customer", "note");
        assertThat(renamed.keyColumns()).isOne();
        assertThat(renamed.options().fillfactor()).isEqualTo(70);
        assertThat(named(found, "public.far").definition().tablespace()).isEqualTo("space");
        assertThat(named(found, "public.elsewhere_pkey").label().database()).isEqualTo("postgres");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INDEX  | FAR                    | public.far
            INDEX  | public.f?r             | public.far
            INDEX  | shop.public.far        | public.far
            INDEX  | `(far|nothing)`        | public.far
            INDEX  | "Odd Schema"."a.b ""c" | "Odd Schema"."a.b ""c"
            INDEX  | events_day             | public.events_1_day_idx;public.events_2_day_idx
            TABLE  | events                 | public.events_1_day_idx;public.events_2_day_idx
            TABLE  | ord*                   | public.after_rename;public.far;public.orders_pkey
            SCHEMA | "Odd Schema"           | "Odd Schema"."a.b ""c";"Odd Schema"."select"
            """)
    void patternsSelectAsInPsql(Scope scope, String pattern, String names) {
        Selection selection = new Selection(List.of(filter(scope, pattern)), List.of(), false);

        assertThat(names(list(null, selection, cluster.data()))).containsExactlyInAnyOrder(names.split(";", -1));
    }

    @Test
    void exclusionsWin() {
        Selection selection = new Selection(
                List.of(filter(Scope.SCHEMA, "public")),
                List.of(filter(Scope.TABLE, "events"), filter(Scope.INDEX, "*_pkey")),
                false);

        assertThat(names(list(null, selection, cluster.data()))).containsExactly("public.after_rename", "public.far");
    }

    @Test
    void aFileInATablespaceGetsItsName() {
        Path file = named(list(cluster.data()), "public.far").label().path();

        assertThat(file.toString()).contains("pg_tblspc");
        assertThat(names(list(file))).containsExactly("public.far");
    }

    @Test
    void anIndexCountsOnceHoweverItsPathIsSpelled() throws IOException {
        Path link = Files.createSymbolicLink(cluster.root().resolve("link"), cluster.data());
        Path file = cluster.data()
                .resolve("./" + listed.getLast().substring(listed.getLast().lastIndexOf(' ') + 1));

        Inventory found =
                list(null, withSystem(), cluster.data(), cluster.data().resolve("."), link, file);

        assertThat(found.indexes())
                .isEqualTo(list(null, withSystem(), cluster.data()).indexes());
    }

    @Test
    void aDanglingTablespaceIsAnError() throws IOException {
        Path space = cluster.root().resolve("space");
        Path away = Files.move(space, cluster.root().resolve("away"));
        try {
            Inventory found = list(cluster.data());

            assertThat(found.skipped()).isEmpty();
            assertThat(found.errors()).singleElement().satisfies(error -> {
                assertThat(error.label().name()).isEqualTo("public.far");
                assertThat(error.reason()).isInstanceOf(PathNote.DanglingTablespace.class);
            });
        } finally {
            Files.move(away, space);
        }
    }

    @Test
    void anUnsettledDirectorySaysSo() {
        try (Cluster busy = Cluster.started()) {
            busy.sql("create table t (n int primary key); create unlogged table u (n int primary key); checkpoint");
            assertUnsettled(busy, ClusterState.RUNNING);
            try (Cluster backup = busy.backup()) {
                assertUnsettled(backup, ClusterState.BASE_BACKUP, PathNote.PathFinding.ONLY_INIT_FORK);
            }
            assertUnsettled(busy.crash(), ClusterState.CRASHED, PathNote.PathFinding.EMPTIED_BY_RECOVERY);
        }
    }

    @Test
    void anIndexThatTheCatalogsDescribeInPartDoesNotHideTheOthers() {
        try (Cluster odd = Cluster.started()) {
            String[] oids = odd.sql("""
                    create table t (a int primary key, b int unique, c int unique);
                    delete from pg_class where relname = 't_b_key' returning oid;
                    select 't_c_key'::regclass::oid;
                    delete from pg_attribute where attrelid = 't_c_key'::regclass; checkpoint""").split("\n", -1);
            Inventory running = list(odd.data());
            Inventory stopped = list(odd.stop().data());

            assertThat(running.errors()).isEmpty();
            assertThat(running.skipped()).hasSize(2);
            assertThat(stopped.errors())
                    .map(Omission::reason)
                    .containsExactly(
                            new PathNote.PartlyDescribed("pg_class has no row for OID " + oids[0], true),
                            new PathNote.PartlyDescribed("pg_attribute has no row for OID " + oids[1], true));
            assertThat(names(running)).isEqualTo(names(stopped)).containsExactly("public.t_pkey");
        }
    }

    private static void assertUnsettled(Cluster unsettled, ClusterState state, Note... skipped) {
        Inventory found = list(unsettled.data());

        assertThat(found.errors()).isEmpty();
        assertThat(found.notes()).containsExactly(new PathNote.DirectoryState(unsettled.data(), state));
        assertThat(found.skipped()).map(Omission::reason).containsExactly(skipped);
        assertThat(named(found, "public.t_pkey").isSettled()).isFalse();
    }

    private static Inventory list(Path path) {
        return list(null, new Selection(List.of(), List.of(), false), path);
    }

    private static Inventory list(String database, Selection selection, Path... paths) {
        return TestTargets.list(List.of(paths), database, selection, StatedFacts.NONE);
    }

    private static Selection withSystem() {
        return new Selection(List.of(), List.of(), true);
    }

    private static Filter filter(Scope scope, String pattern) {
        return new Filter(scope, scope == Scope.SCHEMA ? NamePattern.schema(pattern) : NamePattern.relation(pattern));
    }

    private static List<String> names(Inventory found) {
        return found.indexes().stream().map(index -> index.label().name()).toList();
    }

    private static Index named(Inventory found, String name) {
        return found.indexes().get(names(found).indexOf(name));
    }
}
