package dev.pgfrag.storage.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.selection.IndexNote;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// What a listing holds, and what it says of the rest.
class ServerTest {
    static Cluster cluster;
    final Visitor visitor = new Visitor(cluster);

    @BeforeAll
    static void start() {
        cluster = Cluster.started();
        cluster.sql("""
                create user reader; create table t (id int primary key);
                create database "host=x y"; create database shut; revoke connect on database shut from public;
                create database sealed allow_connections false""");
    }

    @AfterEach
    void leave() {
        visitor.close();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void allDatabasesTakesEachOnceAndSaysWhichItMayNotEnter() throws Exception {
        cluster.sql("dbname='host=x y'", "create table t (id int primary key)");
        Inventory found =
                visitor.as("reader").server(Via.AUTO, true, Throttle.NONE).list(Visitor.indexes("t_pkey"));
        assertThat(found.skipped()).isEmpty();
        assertThat(found.indexes()).map(index -> index.label().database()).containsExactly("host=x y", "postgres");
        assertThat(found.errors())
                .containsExactly(
                        new Omission(
                                new Label("database sealed", "sealed", null), new ServerNote.NoConnectionsAllowed()),
                        new Omission(new Label("database shut", "shut", null), new ServerNote.NoConnectPrivilege()));
    }

    @Test
    void allDatabasesDoesWithoutTheDatabasePostgres() throws Exception {
        cluster.sql("template1", "alter database postgres rename to moved");
        try (Server server = visitor.with("PGDATABASE", "").server(Via.AUTO, true, Throttle.NONE)) {
            assertThat(server.list(Visitor.indexes("t_pkey")).indexes())
                    .map(index -> index.label().database())
                    .contains("moved");
        } finally {
            cluster.sql("template1", "alter database moved rename to postgres");
        }
    }

    @Test
    void aPatternThatMatchesNothingIsAnError() throws Exception {
        assertThat(visitor.list(Via.AUTO, "nothing").errors())
                .containsExactly(new Omission(
                        Label.of("nothing"),
                        new IndexNote.NoMatch(Selection.Scope.INDEX),
                        ReadException.Kind.NO_MATCH));
    }

    @Test
    void aTemporaryIndexIsSkippedAndAnErrorIfNamed() throws Exception {
        try (OtherSession other = new OtherSession(cluster)) {
            other.run("create temp table mine (id int primary key)");
            assertThat(visitor.list(Via.AUTO, "mine_*").skipped())
                    .map(Omission::reason)
                    .containsExactly(new IndexNote.Temporary());
            assertThat(visitor.list(Via.AUTO, "mine_pkey").errors())
                    .map(Omission::reason)
                    .containsExactly(new IndexNote.Temporary());
        }
    }

    @Test
    void oneIndexIsSelectedWhateverItsNameHolds() throws Exception {
        cluster.sql("create index \"a.*\"\"\\E\" on t (id); create index \"ab\"\"\\E\" on t (id)");
        List<Index> both = visitor.list(Via.AUTO, "a*").indexes();
        assertThat(both).hasSize(2);
        for (Index index : both) {
            assertThat(visitor.server(Via.AUTO, false, Throttle.NONE)
                            .list(Selection.only(
                                    index.label().database(), index.definition().name()))
                            .indexes())
                    .map(Index::label)
                    .containsExactly(index.label());
        }
    }

    @Test
    void aNamedIndexIsFoundWhileItsTableChangesItsParent() throws Exception {
        cluster.sql("create table parent (id int); create table child (id int primary key)");
        AtomicBoolean listing = new AtomicBoolean(true);
        try (OtherSession other = new OtherSession(cluster);
                Server server = visitor.server(Via.ESTIMATE, false, Throttle.NONE)) {
            FutureTask<Void> changes = new FutureTask<>(() -> {
                while (listing.get()) {
                    other.run("alter table child inherit parent");
                    other.run("alter table child no inherit parent");
                }
                return null;
            });
            Thread.ofPlatform().start(changes);
            try {
                for (int run = 0; run < 20; run++) {
                    Inventory found = server.list(Visitor.indexes("child_pkey"));
                    assertThat(found.skipped()).isEmpty();
                    assertThat(found.indexes()).hasSize(1);
                }
            } finally {
                listing.set(false);
                changes.get();
            }
        }
    }

    @Test
    void anIndexThatTheCatalogsDescribeInPartIsSkippedAndTheOthersAreListed() throws Exception {
        cluster.sql("create database holed");
        cluster.sql("holed", """
                create table t (id int primary key); create index broken on t (id);
                delete from pg_attribute where attrelid = 'broken'::regclass""");
        try {
            Inventory found = visitor.with("PGDATABASE", "holed").list(Via.ESTIMATE, "*");
            assertThat(found.indexes()).map(index -> index.label().name()).contains("public.t_pkey");
            assertThat(found.skipped()).singleElement().asString().contains("pg_attribute has no row");
            assertThat(found.errors()).isEmpty();
        } finally {
            visitor.close();
            cluster.sql("drop database holed");
        }
    }

    @Test
    void theVersionIsTheServersMajorRelease() throws Exception {
        ServerVersion version = visitor.only(Via.AUTO, "t_pkey").version();
        assertThat(cluster.sql("show server_version")).matches(version.major() + "\\D.*");
    }
}
