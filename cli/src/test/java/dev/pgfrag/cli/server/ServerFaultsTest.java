package dev.pgfrag.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Things that go wrong during a run. A lock on `b` holds the run at a known point.
class ServerFaultsTest {
    private static final String LOCK = "begin; alter index b_id set tablespace pg_default";
    private static final String WAITING =
            " from pg_stat_activity where application_name = 'pgfrag' and wait_event_type = 'Lock'";

    static Cluster cluster;
    static Client client;

    @BeforeAll
    static void start() {
        cluster = Cluster.started();
        client = Client.of(cluster);
    }

    @BeforeEach
    void fill() {
        cluster.sql("""
                drop table if exists a, b, c, d, e;
                select format('create table %1$s as select generate_series(1, 3000) id; create index %1$s_id on %1$s (id)',
                              name) from unnest('{a,b,c,d,e}'::text[]) name \\gexec
                analyze a, b, c, d, e; checkpoint""");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aLockedIndexIsReportedAndTheRunGoesOn() throws Exception {
        try (OtherSession other = new OtherSession(cluster)) {
            other.run(LOCK);
            Pgfrag run = client.run("advise --no-scan -i ?_id --lock-timeout 100ms --via pgstatindex");
            assertThat(run.exit()).isEqualTo(3);
            assertThat(run.json().get("indexes")).hasSize(4);
            assertThat(run.err()).contains("public.b_id: locked by another session for more than 100 ms");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"pages", "pgstatindex", "estimate"})
    void droppedAndRebuiltIndexesAreReported(String route) throws Exception {
        FutureTask<Pgfrag> run = task(route);
        try (OtherSession other = new OtherSession(cluster)) {
            hold(other, run);
            cluster.sql("drop index c_id; reindex index d_id");
        }
        assertThat(run.get().exit()).isEqualTo(3);
        assertThat(Pgfrag.names(run.get().json().get("indexes")))
                .containsExactly("public.a_id", "public.b_id", "public.e_id");
        assertThat(run.get().err()).contains("public.c_id: dropped", "public.d_id: rebuilt");
    }

    /// The slow reading of the first index leaves time to take the last ones away.
    @Test
    void filesThatAreGoneAreNotDamage() throws Exception {
        FutureTask<Pgfrag> run = new FutureTask<>(() -> client.run("inspect -j1 -i ?_id --via files --max-rate 64kB"));
        new Thread(run).start();
        client.await("exists (select from pg_stat_activity where application_name = 'pgfrag' and state = 'idle'"
                + " and now() - state_change > '300 ms')");
        cluster.sql("drop index d_id; reindex index e_id");
        assertThat(run.get().exit()).isEqualTo(3);
        assertThat(run.get().err()).contains("public.d_id: dropped", "public.e_id: rebuilt");
    }

    @Test
    void aLostConnectionKeepsTheResultsSoFar() throws Exception {
        FutureTask<Pgfrag> run = task("pgstatindex");
        try (OtherSession other = new OtherSession(cluster)) {
            hold(other, run);
            cluster.sql("select pg_terminate_backend(pid)" + WAITING);
            assertThat(run.get().exit()).isEqualTo(3);
        }
        assertThat(Pgfrag.names(run.get().json().get("indexes"))).containsExactly("public.a_id");
        assertThat(run.get().json().get("errors").findValuesAsText("reason"))
                .hasSize(4)
                .allMatch(reason -> reason.startsWith("lost the connection"));
    }

    @Test
    void anInterruptCancelsTheQueryOnTheServer() throws Exception {
        FutureTask<Pgfrag> run = task("pgstatindex");
        try (OtherSession other = new OtherSession(cluster)) {
            hold(other, run).interrupt();
            assertThat(run.get().err()).endsWith("pgfrag: cancelled\n");
            client.await("not exists (select" + WAITING + ")");
        }
    }

    @Test
    void aStatementTimeoutCostsOneIndex() throws Exception {
        try (OtherSession other = new OtherSession(cluster)) {
            other.run(LOCK);
            Pgfrag run = client.run("inspect -i ?_id --via pgstatindex --lock-timeout 0 --statement-timeout 3s");
            assertThat(run.json().get("indexes")).hasSize(4);
            assertThat(run.err()).contains("public.b_id: canceling statement due to statement timeout");
        }
    }

    /// A zeroed leaf looks like lag in the file, and a bad checksum like a torn read. Both persist.
    @Test
    void realDamageIsStillFound() throws Exception {
        Path zeroed = cluster.file("a_id");
        Path flipped = cluster.file("b_id");
        cluster.stop();
        try (RandomAccessFile a = new RandomAccessFile(zeroed.toFile(), "rw");
                RandomAccessFile b = new RandomAccessFile(flipped.toFile(), "rw")) {
            a.seek(5 * 8192);
            a.write(new byte[8192]);
            b.seek(5 * 8192 + 1700);
            b.write(0x55);
        }
        cluster.start();
        for (String line : new String[] {"advise --no-scan -i a_id", "inspect --verify -i b_id"}) {
            Pgfrag run = client.run(line);
            assertThat(run.exit()).as(line + run.err()).isEqualTo(2);
            JsonNode damage = run.json().at("/indexes/0/damage");
            assertThat(damage.toString()).containsAnyOf("block 5, which is all zero", "fails its checksum");
        }
    }

    private static FutureTask<Pgfrag> task(String route) {
        return new FutureTask<>(() -> client.run("inspect -j1 -i ?_id --lock-timeout 0 --via " + route));
    }

    private static Thread hold(OtherSession other, Runnable run) throws Exception {
        other.run(LOCK);
        Thread thread = new Thread(run);
        thread.start();
        client.await("exists (select" + WAITING + ")");
        return thread;
    }
}
