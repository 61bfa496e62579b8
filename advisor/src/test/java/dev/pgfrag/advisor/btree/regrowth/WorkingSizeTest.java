package dev.pgfrag.advisor.btree.regrowth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.Assessed;
import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Entries that came and went have left nothing but room. Each index here has a gain that is worth having, and gets
/// one verdict from the files and from rows, before a VACUUM and after it.
class WorkingSizeTest {
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        // Autovacuum is on, as pgfrag should find it, and never comes round.
        cluster = Cluster.started("synchronous_commit=on", "autovacuum=on", "autovacuum_naptime=1d");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aPartialIndexOverAQueueIsKept() throws IOException {
        cluster.sql("""
                create table jobs (id int, done bool); create index jobs_i on jobs (id) where not done;
                insert into jobs select generate_series(1, 40000), true""");
        String shift = "insert into jobs select generate_series(%s, %1$s + 9999), false;"
                + "update jobs set done = true where not done and id < %1$s + 9900;";
        write("jobs", shift.formatted(50_000), 50_000, 9_900);
        cluster.sql("vacuum (analyze) jobs");
        write("jobs", shift.formatted(60_000), 60_000, 19_900);

        assertVerdict("jobs", Verdict.KEEP);
    }

    @Test
    void aTableThatIsReloadedAgainAndAgainIsKept() throws IOException {
        cluster.sql("create table prices (item int); create index prices_i on prices (item)");
        for (int load = 0; load < 5; load++) {
            cluster.sql("vacuum prices");
            write(
                    "prices",
                    "begin; delete from prices; insert into prices select generate_series(1, 10000); commit",
                    10_000 * (load + 1),
                    10_000 * load);
        }

        assertVerdict("prices", Verdict.KEEP);
    }

    @Test
    void aPurgeOfRandomKeysIsRebuiltAlthoughGrowthWillUseTheRoom() throws IOException {
        cluster.sql("create table tokens (id int, token int8); create index tokens_i on tokens (token)");
        write("tokens", "insert into tokens select n, hashint8(n) from generate_series(1, 80000) n", 80_000, 0);
        write("tokens", "delete from tokens where id % 5 > 0", 80_000, 64_000);
        cluster.sql("vacuum (analyze) tokens");

        assertVerdict("tokens", Verdict.REBUILD);
    }

    @Test
    void onePurgeIsNotTakenForSteadyDeletes() throws IOException {
        cluster.sql("create table visits (id int8); create index visits_i on visits (id)");
        write("visits", "insert into visits select generate_series(1, 60000)", 60_000, 0);
        write("visits", "delete from visits where id % 5 < 3", 60_000, 36_000);
        cluster.sql("vacuum (analyze) visits");

        assertVerdict("visits", Verdict.REBUILD);
        Rebuild byRows = new TestServer(cluster).assess("visits_i", Via.ROWS).rebuild();
        assertThat(byRows.lastingBytes()).isGreaterThan(byRows.reclaimableBytes() * 9 / 10);
    }

    @Test
    void aPurgeOfABusyTableIsRebuilt() throws IOException {
        cluster.sql("create table log (id int); create index log_i on log (id)");
        write("log", "insert into log select generate_series(1, 20000)", 20_000, 0);
        for (int done = 0; done < 60_000; done += 4000) {
            cluster.sql("""
                    insert into log select generate_series(%s + 20001, %1$s + 24000);
                    delete from log where id <= %1$s + 4000; vacuum log""".formatted(done));
        }
        write("log", "delete from log where id <= 78000", 80_000, 78_000);

        assertVerdict("log", Verdict.REBUILD);
    }

    /// One row in 200 is never updated, which may not hide the newest inserts where no counter shows them.
    @Test
    void randomKeysWhoseRowsAreSoonUpdatedAreKept() throws IOException {
        cluster.sql("""
                create table orders (id int primary key, ref int8, paid bool); create index on orders (paid);
                create unique index orders_i on orders (ref);
                insert into orders select n, hashtextextended(n::text, 0), false from generate_series(1, 16000) n;
                update orders set paid = true; vacuum orders;
                create procedure work(first int, last int) language plpgsql as $$ begin
                  for id0 in first..last by 20 loop
                    insert into orders select n, hashtextextended(n::text, 0), false from generate_series(id0 + 1, id0 + 20) n;
                    update orders set paid = not paid where id between id0 - 39 and id0 - 20 and id % 200 > 0;
                    commit;
                  end loop; end $$""");
        write("orders", "set synchronous_commit = off; call work(16000, 20980)", 21_000, 20_975);
        cluster.sql("vacuum (analyze) orders");
        write("orders", "call work(21000, 21380)", 21_400, 21_373);
        cluster.sql("checkpoint");

        Assessed withoutServer = TestIndexes.assess(
                TestIndexes.named(cluster.data(), "orders_i"), new Criteria(30, 0), WhatIf.UNCHANGED);
        assertThat(withoutServer.rebuild().reclaimablePercent()).isGreaterThan(30);
        assertThat(withoutServer.advice().verdict()).isEqualTo(Verdict.KEEP);
        assertVerdict("orders", Verdict.KEEP);
    }

    /// Each job leaves two dead entries beside its live one, and so a rebuild's full leaves give way to loose ones.
    @Test
    void aWindowWhoseRowsAreSoonUpdatedIsKept() throws IOException {
        cluster.sql(
                "create table tasks (id int, state int); create index tasks_i on tasks (id); create index on tasks (state)");
        roll("tasks", """
                insert into tasks select generate_series(%1$s + 1, %1$s + 1000), 0;
                update tasks set state = 1 where id > %1$s;
                update tasks set state = 2 where id > %1$s;""");

        assertVerdict("tasks", Verdict.KEEP);
    }

    /// Rows do not show the entries that were deleted young, so only the files can tell at one look.
    @Test
    void aWindowWhoseRowsMostlyDieYoungIsKept() throws IOException {
        cluster.sql("create table carts (id int); create index carts_i on carts (id)");
        roll("carts", """
                insert into carts select generate_series(%1$s + 1, %1$s + 1000);
                delete from carts where id > %1$s and hashint4(id) %% 3 <> 0;""");

        assertVerdict("carts", Verdict.KEEP, Via.FILES);
    }

    /// Takes a window of 20 steps through 33, and vacuums after every second.
    ///
    /// @param step takes the last id so far
    private static void roll(String table, String step) {
        StringBuilder script = new StringBuilder();
        for (int n = 0; n < 33; n++) {
            script.append(step.formatted(1000 * n))
                    .append("delete from %s where id <= %s;".formatted(table, 1000 * (n - 19)))
                    .append(n % 2 == 1 ? "vacuum (index_cleanup on) " + table + ";" : "");
            if (n == 31) {
                // Counts that arrive late would pass for writes since the last VACUUM.
                cluster.sql(script.toString());
                cluster.await("pg_stat_get_tuples_inserted('%s'::regclass) = 32000".formatted(table));
                script = new StringBuilder("vacuum " + table + ";");
            }
        }
        cluster.sql(script.toString());
        cluster.await("pg_stat_get_tuples_inserted('%s'::regclass) = 33000".formatted(table));
    }

    /// Waits until the counters have all of it.
    private static void write(String table, String sql, int inserted, int removed) {
        cluster.sql(sql);
        cluster.await(
                "(select (n_tup_ins, n_tup_upd + n_tup_del) = (%s, %s) from pg_stat_user_tables where relname = '%s')"
                        .formatted(inserted, removed, table));
    }

    private static void assertVerdict(String table, Verdict verdict) throws IOException {
        assertVerdict(table, verdict, Via.FILES, Via.ROWS);
    }

    private static void assertVerdict(String table, Verdict verdict, Via... routes) throws IOException {
        for (String before : List.of("analyze ", "vacuum (index_cleanup on) ")) {
            cluster.sql(before + table + "; checkpoint");
            cluster.awaitCounters("postgres");
            for (Via via : routes) {
                Assessed index = new TestServer(cluster)
                        .assess(table + "_i", via, new Criteria(30, 0), WhatIf.UNCHANGED)
                        .get(table + "_i");

                assertThat(index.rebuild().reclaimablePercent())
                        .as(before + via)
                        .isGreaterThan(30);
                assertThat(index.advice().afterVacuum()).as(before + via).isEqualTo(verdict);
            }
        }
    }
}
