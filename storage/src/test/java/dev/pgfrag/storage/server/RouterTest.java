package dev.pgfrag.storage.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.selection.IndexNote;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.IndexSource;
import dev.pgfrag.storage.source.LiveServer;
import dev.pgfrag.storage.source.Requirement;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Which route a role gets, and what it is told about a better one.
class RouterTest {
    static Cluster cluster;
    final Visitor visitor = new Visitor(cluster);

    @BeforeAll
    static void start() {
        cluster = Cluster.started("bgwriter_lru_maxpages=0");
        cluster.sql("""
                create user monitor in role pg_monitor; create user scanner in role pg_stat_scan_tables;
                create user reader; create user locator in role pg_read_all_settings;
                create table t (id int primary key); insert into t select generate_series(1, 2000);
                create database bare; create database hidden;
                \\c bare
                create table t (id int primary key);
                \\c hidden
                create table t (id int primary key); create schema "Tools"; create extension pgstattuple schema "Tools";
                checkpoint""");
    }

    @AfterEach
    void leave() {
        visitor.close();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource({"postgres, FILES", "monitor, FILES", "locator, FILES", "scanner, PGSTATINDEX", "reader, ESTIMATE"})
    void autoTakesTheBestRouteThatIsOpen(String role, Via route) throws Exception {
        assertThat(visitor.as(role).only(Via.AUTO, "t_pkey").source().via()).isEqualTo(route);
    }

    @Test
    void autoNamesTheWayToABetterRoute() throws Exception {
        assertThat(visitor.list(Via.AUTO, "t_pkey").gaps()).isEqualTo(Gaps.NONE);
        assertThat(visitor.as("scanner").list(Via.AUTO, "t_pkey").gaps())
                .isEqualTo(new Gaps(
                        Gaps.Lack.PAGES,
                        "postgres",
                        List.of(new Requirement.DirectoryName("scanner")),
                        List.of(new Requirement.Superuser()),
                        List.of()));
        assertThat(visitor.as("reader").list(Via.AUTO, "t_pkey").gaps())
                .returns(Gaps.Lack.FIGURES, Gaps::lack)
                .returns(List.of(new Requirement.ScanTablesRole("reader")), Gaps::forFigures);
    }

    @Test
    void otherKindsOfIndexLeaveTheBudgetOfPagesToTheBTrees() throws Exception {
        cluster.sql("""
                create database crowded;
                \\c crowded
                create extension pageinspect;
                create unlogged table t as select generate_series(1, 80000) id; analyze t;
                select format('create index a%s on t using hash (id) with (fillfactor = 10)', n)
                  from generate_series(1, 8) n \\gexec
                create index z on t (id) with (fillfactor = 10)""");

        List<Index> indexes =
                visitor.with("PGDATABASE", "crowded").list(Via.AUTO, "*").indexes();

        assertThat(indexes).anyMatch(index -> index.source().via() != Via.PAGES);
        assertThat(indexes.getLast().label().name()).isEqualTo("public.z");
        assertThat(indexes.getLast().source().via()).isEqualTo(Via.PAGES);
    }

    @Test
    void aClosedRouteNamesAllThatItNeeds() throws Exception {
        visitor.with("PGDATABASE", "bare");
        assertThat(needs(Via.PGSTATINDEX)).containsExactly(new Requirement.Extension("pgstattuple"));
        visitor.as("reader");
        assertThat(needs(Via.PAGES))
                .containsExactly(new Requirement.Extension("pageinspect"), new Requirement.Superuser());
        assertThat(needs(Via.PGSTATINDEX))
                .containsExactly(new Requirement.Extension("pgstattuple"), new Requirement.ScanTablesRole("reader"));
        visitor.with("PGDATABASE", "hidden").as("scanner");
        assertThat(needs(Via.PGSTATINDEX)).containsExactly(new Requirement.SchemaUsage("\"Tools\"", "scanner"));
    }

    @Test
    void aChosenRouteIsNeverLeft() throws Exception {
        assertThat(visitor.only(Via.FILES, "t_pkey")
                        .source()
                        .live()
                        .orElseThrow()
                        .otherRoutes()
                        .fallback(Gaps.Lack.FIGURES))
                .isEmpty();
        Index estimated = visitor.only(Via.ESTIMATE, "t_pkey");
        assertThat(catchThrowableOfType(ReadException.class, estimated::pages).note())
                .isEqualTo(new IndexNote.NoPages("estimate", new ServerNote.RouteChosen()));
    }

    @Test
    void pgstatindexStandsInOnlyForFilesThatAreOfNoUse() throws Exception {
        LiveServer index =
                visitor.as("monitor").only(Via.AUTO, "t_pkey").source().live().orElseThrow();
        assertThat(index.otherRoutes().fallback(Gaps.Lack.FILES)).isEmpty();
        assertThat(index.otherRoutes().fallback(Gaps.Lack.FIGURES).map(IndexSource::via))
                .contains(Via.PGSTATINDEX);
    }

    @Test
    void onlyThisServersDirectoryIsRead() throws Exception {
        visitor.as("reader").with("PGDATA", cluster.data());
        assertThat(visitor.only(Via.AUTO, "t_pkey").source().via()).isEqualTo(Via.FILES);
        try (Cluster clone = cluster.backup()) {
            Path lock = Files.copy(
                    cluster.data().resolve("postmaster.pid"), clone.data().resolve("postmaster.pid"));
            visitor.with("PGDATA", clone.data());
            assertThat(visitor.only(Via.AUTO, "t_pkey").source().via()).isEqualTo(Via.ESTIMATE);
            Files.delete(lock);
            clone.start();
            Requirement need = new Requirement.DirectoryAccess(
                    clone.data().toString(), new Note.Failure("here it belongs to another server"));
            assertThat(catchThrowableOfType(ReadException.class, () -> visitor.list(Via.FILES, "t_pkey"))
                            .note())
                    .isEqualTo(new ServerNote.RouteClosed(Via.FILES, List.of(need)));
        }
    }

    @Test
    void autoLeavesAFileThatMayMissAVacuum() throws Exception {
        cluster.sql("create table purged (id int primary key); insert into purged select generate_series(1, 9000)");
        cluster.checkpoint();
        cluster.sql("delete from purged where id % 9 > 0; vacuum purged");
        cluster.await("pg_stat_get_vacuum_count('purged'::regclass) = 1");
        assertThat(visitor.list(Via.AUTO, "purged_pkey").gaps())
                .returns(Gaps.Lack.FILES, Gaps::lack)
                .returns(List.of(), Gaps::forFiles);
        assertThat(visitor.only(Via.FILES, "purged_pkey").assumptions())
                .containsExactly(new ServerNote.FileAsOfCheckpoint(false, true));
    }

    @Test
    void autoKeepsALargeIndexOutOfSharedBuffers() throws Exception {
        cluster.sql("""
                create unlogged table large as select n::bigint as id from generate_series(1, 180000) n;
                create index large_id on large (id) with (fillfactor = 10)""");
        assertThat(visitor.only(Via.AUTO, "large_id").source().via()).isEqualTo(Via.PGSTATINDEX);
        try (Relation pages = visitor.only(Via.PAGES, "large_id").pages().open()) {
            int last = pages.blockCount() - 1;
            Page page = pages.read(last, new Page());
            assertThat((long) last * pages.blockSize()).isGreaterThan(32L << 20);
            assertThat(page.lower() + "|" + page.upper())
                    .isEqualTo(cluster.sql(
                            "select lower, upper from page_header(get_raw_page('large_id', " + last + "))"));
        }
        cluster.sql("drop table large");
    }

    @Test
    void onlyAHeapHasAFileToRead() throws Exception {
        cluster.sql("""
                create access method other type table handler heap_tableam_handler;
                create table u (id int primary key) using other""");

        assertThat(visitor.only(Via.FILES, "t_pkey").files().orElseThrow().table())
                .isNotNull();
        assertThat(visitor.only(Via.FILES, "u_pkey").files().orElseThrow().table())
                .isNull();
    }

    private List<Requirement> needs(Via via) throws ReadException {
        List<Omission> errors = visitor.list(via, "t_pkey").errors();
        assertThat(errors).hasSize(1);
        return ((ServerNote.RouteClosed) errors.getFirst().reason()).needs();
    }
}
