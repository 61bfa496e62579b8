package dev.pgfrag.storage.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.connection.RowQuery;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.TableBudget;
import dev.pgfrag.storage.source.TableRows;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class TableBudgetTest {
    private static final RowQuery COUNT = new RowQuery("select count(pad) from public.wide");

    static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.started("autovacuum=off");
        cluster.sql("""
                create table wide (id int primary key, pad text) with (fillfactor = 10);
                insert into wide select generate_series(1, 300), repeat('x', 900)""");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void everyBlockIsChargedUntilNoneIsLeft() throws IOException {
        try (Visitor visitor = new Visitor(cluster)) {
            TableBudget budget = listed(visitor).budget();
            budget.query(COUNT);
            assertThat(budget.left()).isEqualTo(8192 - 300);

            for (int n = 0; n < 27; n++) {
                budget.query(COUNT);
            }
            assertThatThrownBy(() -> budget.query(COUNT)).isInstanceOf(TableRows.ClosedException.class);
        }
    }

    @Test
    void aQueryCanStopItself() throws IOException {
        try (Visitor visitor = new Visitor(cluster)) {
            TableBudget budget = listed(visitor).budget();
            budget.query(new RowQuery("select (select count(pad) from public.wide where id + n > 0)"
                    + " from generate_series(1, 20) n where " + budget.allows(1000)));

            assertThat(budget.left()).isEqualTo(8192 - 4 * 300);
        }
    }

    @Test
    void aQueryThatRecoveryCancelsLeavesTheRunItsServer() throws IOException {
        try (Cluster standby = cluster.backup("--write-recovery-conf").start("max_standby_streaming_delay=0");
                Visitor visitor = new Visitor(standby)) {
            TableBudget budget = listed(visitor).budget();
            CompletableFuture<Void> conflict = CompletableFuture.runAsync(() -> {
                standby.await("exists (select from pg_stat_activity where wait_event = 'PgSleep')");
                cluster.sql("alter table wide add later int");
            });

            assertThatThrownBy(() -> budget.query(new RowQuery("select pg_sleep(9) from public.wide")))
                    .isInstanceOfSatisfying(
                            QueryException.class, e -> assertThat(e.fault()).isEqualTo(QueryException.Fault.RECOVERY));
            conflict.join();
            assertThat(budget.query(COUNT)).extracting(Row::key).containsExactly(300L);
        }
    }

    private static ListedIndex listed(Visitor visitor) throws IOException {
        return ((RoutedIndex) visitor.only(Via.ROWS, "wide_pkey").source()).listed();
    }
}
