package dev.pgfrag.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// How the timeouts and an interrupt end the wait for a lock on `b`.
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
        cluster.sql("""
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

    @Test
    void anInterruptCancelsTheQueryOnTheServer() throws Exception {
        FutureTask<Pgfrag> run =
                new FutureTask<>(() -> client.run("inspect -j1 -i ?_id --lock-timeout 0 --via pgstatindex"));
        try (OtherSession other = new OtherSession(cluster)) {
            other.run(LOCK);
            Thread thread = new Thread(run);
            thread.start();
            client.await("exists (select" + WAITING + ")");
            thread.interrupt();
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
}
