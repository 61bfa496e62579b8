package dev.pgfrag.storage.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.ConnectionSettings.ConnectionRequest;
import dev.pgfrag.storage.connection.Connector.PasswordPrompt;
import dev.pgfrag.storage.connection.QueryException.Fault;
import dev.pgfrag.testkit.Cluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SessionTest {
    static Cluster cluster;
    Session session;

    @BeforeAll
    static void start() {
        cluster = Cluster.started("max_prepared_transactions=1");
        cluster.sql("""
                create table t (n int);
                create function public.lower(text) returns text language sql as $$select 'hijacked'$$;
                alter database postgres set search_path = public, pg_catalog;
                alter database postgres set default_transaction_isolation = serializable;
                """);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void open() throws Exception {
        Map<String, String> environment = new HashMap<>(cluster.environment());
        environment.put("HOME", cluster.root().toString());
        ConnectionSettings settings =
                ConnectionSettings.resolve(new ConnectionRequest(null, null, null, null), environment);
        Timeouts timeouts = new Timeouts(Duration.ofMillis(50), Duration.ofSeconds(2));
        session = new Connector(settings, PasswordPrompt.NEVER, timeouts, _ -> {}).open("postgres");
    }

    @AfterEach
    void close() {
        session.close();
    }

    @Test
    void pinsTheSearchPathAndPassesTextAsText() throws Exception {
        assertThat(cluster.sql("select lower('A'::text)")).isEqualTo("hijacked");
        assertThat(session.query("select lower(?::text)", "A'; --"))
                .extracting(row -> row.text("lower"))
                .containsExactly("a'; --");
    }

    @Test
    void cannotWriteAndHoldsNothingBetweenQueries() throws Exception {
        assertThat(failure("insert into public.t values (1) returning n")).hasMessageContaining("read-only");
        int pid = session.query("select pg_backend_pid(), count(*) from public.t")
                .getFirst()
                .integer("pg_backend_pid");

        assertThat(cluster.sql("select application_name, state, backend_xmin,"
                        + " (select count(*) from pg_locks l where l.pid = a.pid) from pg_stat_activity a where pid = "
                        + pid))
                .isEqualTo("pgfrag|idle||0");
    }

    @Test
    void goesOnAfterATimeout() throws Exception {
        cluster.sql("begin; lock t; prepare transaction 'holder'");
        try {
            assertThat(failure("select * from public.t")).hasMessage("locked by another session for more than 50 ms");
        } finally {
            cluster.sql("rollback prepared 'holder'");
        }
        assertThat(failure("select pg_sleep(60)")).hasMessageContaining("statement timeout");
        assertThat(session.query("select 1")).extracting(Row::key).containsExactly(1L);
    }

    @Test
    void carriesMoreThanTheSocketsBuffersHold() throws Exception {
        String large = "x".repeat(3_000_000);
        assertThat(session.query("select ?::text", large))
                .extracting(row -> row.text("text").equals(large))
                .containsExactly(true);
    }

    @Test
    void reportsALostConnectionFromThenOn() {
        QueryException lost = failure("select pg_terminate_backend(pg_backend_pid())");

        assertThat(lost.fault()).isEqualTo(Fault.CONNECTION_LOST);
        assertThat(lost).hasMessageStartingWith("lost the connection to socket " + cluster.root());
        assertThat(failure("select 1")).hasMessage(lost.getMessage());
    }

    private QueryException failure(String sql) {
        return catchThrowableOfType(QueryException.class, () -> session.query(sql));
    }
}
