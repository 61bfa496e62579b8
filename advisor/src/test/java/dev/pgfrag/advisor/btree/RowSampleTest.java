package dev.pgfrag.advisor.btree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgfrag.advisor.Assessed;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// Forecasts from a table's rows, by a role with nothing but SELECT, against the REINDEX that follows.
class RowSampleTest {
    static Cluster cluster;
    static TestServer reader;

    @BeforeAll
    static void start() {
        cluster = Cluster.started("autovacuum=off");
        reader = new TestServer(cluster, "reader");
        // The fillfactor makes a table of few rows too long to be read whole.
        cluster.sql("""
                create user reader; create user watcher in role pg_stat_scan_tables, reader;
                create extension citext; alter default privileges grant select on tables to reader;
                create table long (id int, customer int, region text, doc jsonb, pending bool) with (fillfactor = 10);
                insert into long
                select n, exp((hashint4(n) & 1023) / 100.0)::int + n % 7, case when n % 3 > 0 then 'r' || n % 5000 end,
                       case when n % 4 = 0 then '{"a?": 1}'::jsonb end, n > 89800
                  from generate_series(1, 90000) n;
                create index long_customer on long (customer);
                create index long_region on long (region text_pattern_ops, (id % 2));
                create index long_flagged on long (id) where doc ? 'a?';
                create index long_pending on long (id, region) where pending;
                delete from long where id % 5 = 0""");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    static LongStream seeds() {
        return ForecastTest.seeds();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rangesHoldOnRandomSchemas(long seed) throws IOException {

        cluster.sql(RandomSchema.script(seed, cluster.major(), 8, true));
        Map<String, Assessed> indexes = reader.assessEach("t*_idx*", Via.ROWS);
        Map<String, Assessed> roughly = reader.assess("t*_idx*", Via.ROWS, Criteria.DEFAULT, WhatIf.UNCHANGED);
        List<String> outside = new ArrayList<>();
        List<Double> widths = new ArrayList<>();
        indexes.forEach((name, index) -> {
            Forecast forecast = index.rebuild().forecast();
            long real = rebuilt(name);
            for (Forecast one : List.of(forecast, roughly.get(name).rebuild().forecast())) {
                if (real < one.pagesLow() || real > one.pagesHigh()) {
                    outside.add(name + " has " + real + " pages: " + one);
                }
            }
            widths.add((double) Math.max(0, forecast.pagesHigh() - forecast.pagesLow() - 2) / real);
        });
        cluster.sql("drop table t0, t1, t2, t3, t4, t5, t6, t7");

        assertThat(indexes).hasSize(32);
        assertThat(outside).hasSizeLessThanOrEqualTo(4);
        assertThat(widths.stream().sorted().toList().get(24))
                .as("three in four are narrower")
                .isLessThan(0.1);
    }

    @Test
    void aLongTableIsSampledAndNeverScanned() throws IOException {
        cluster.awaitCounters("postgres");
        cluster.sql("vacuum analyze long");
        long scans = counter("pg_stat_get_numscans('long'::regclass)");
        Map<String, Assessed> indexes = new TestServer(cluster, "reader", 40 << 20).assessEach("long_*", Via.ROWS);
        // Before 13 a build merges no keys, so none is probed. The partial index is counted through itself.
        String probed = cluster.major() >= 13 ? "long_customer" : "long_pending";
        cluster.await("pg_stat_get_numscans('" + probed + "'::regclass) > 0");

        assertThat(counter("pg_stat_get_numscans('long'::regclass)")).isEqualTo(scans);
        assertThat(indexes).hasSize(4).allSatisfy((name, index) -> {
            assertThat(index.rebuild().forecast().caveats())
                    .contains(
                            name.equals("long_pending") ? Caveat.Plain.FROM_ALL_ROWS : Caveat.Plain.FROM_SAMPLED_ROWS);
            assertClose(name, index);
        });
    }

    @Test
    void autoLeavesAnUnusedIndexUnused() throws IOException {
        cluster.sql("create index idle on long (region)");
        Assessed index = reader.assess("idle", Via.AUTO);

        assertThat(counter("pg_stat_get_numscans('idle'::regclass)")).isZero();
        assertClose("idle", index);
        cluster.sql("drop index idle");
    }

    @Test
    void longKeysAreMeasuredAsTheIndexCompressesThem() throws IOException {
        cluster.sql("""
                create table wordy as select repeat(md5(n::text), 20 + n % 30) words from generate_series(1, 3000) n;
                create index wordy_words on wordy (words)""");

        assertClose("wordy_words", reader.assess("wordy_words", Via.ROWS));
    }

    @Test
    void aStandbyGivesTheSameSample() throws IOException {
        cluster.sql("create index mirrored on long (region, customer)");
        try (Cluster standby = cluster.backup("--write-recovery-conf").start()) {
            Assessed index = new TestServer(standby, "reader").assess("mirrored", Via.ROWS);

            assertThat(index.rebuild().forecast().pages())
                    .isEqualTo(reader.assess("mirrored", Via.ROWS)
                            .rebuild()
                            .forecast()
                            .pages());
            assertClose("mirrored", index);
        }
        cluster.sql("drop index mirrored");
    }

    @Test
    void childrenAreNotTheirParentsRows() throws IOException {
        cluster.sql("""
                create table parent as select generate_series(1, 9000) "the id?"; create table child () inherits (parent);
                insert into child select generate_series(1, 9000); create index parent_id on parent ("the id?");
                create materialized view summary as table parent; create index summary_id on summary ("the id?")""");

        assertClose("parent_id", reader.assess("parent_id", Via.ROWS));
        assertClose("summary_id", reader.assess("summary_id", Via.ROWS));
    }

    /// The function fails for every role but its owner, so a query that ran it would give another cause.
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            create index guarded_key on guarded (theirs(id))                                          | FOREIGN_CODE
            create index guarded_key on guarded (id) where theirs(id) > 0                             | FOREIGN_CODE
            create index guarded_key on guarded ((id::checked))                                       | FOREIGN_CODE
            create index guarded_key on guarded (id); create index on guarded ((id + theirs(1)))      | FOREIGN_CODE_NEARBY
            create index guarded_key on guarded (id); create index on guarded (inlined(id))           | FOREIGN_CODE_NEARBY
            create index guarded_key on guarded (id); alter table guarded enable row level security   | ROW_SECURITY
            create index guarded_key on guarded (id); create index on guarded (theirs(id))            |
            create index guarded_key on guarded (id) where mood = 'calm'                              |
            """)
    void rowsAreNotReadWhereThatIsUnsafeOrMisleading(String change, RowsNote.Plain cause) throws IOException {
        cluster.sql("""
                drop schema if exists code cascade; drop table if exists guarded;
                create schema code; grant usage on schema code to reader; set search_path = public, code;
                create function code.theirs(n int) returns int language plpgsql immutable
                    as $$ begin assert current_user = 'postgres'; return n; end $$;
                create function code.inlined(n int) returns int language sql immutable as 'select n + code.theirs(1)';
                create domain code.checked as int check (theirs(value) > 0);
                create type code.mood as enum ('calm');
                create table guarded as select generate_series(1, 3000) id, 'calm'::mood;
                """ + change);

        assertThat(reader.assess("guarded_key", Via.ROWS).assumptions())
                .filteredOn(note -> note instanceof Caveat.RowsNotSampled || note == Caveat.Plain.FROM_ALL_ROWS)
                .containsExactly(cause == null ? Caveat.Plain.FROM_ALL_ROWS : new Caveat.RowsNotSampled(cause));
    }

    @Test
    void aFunctionThatItsOwnerAddedToAnExtensionIsStillForeign() throws IOException {
        cluster.sql("""
                create user tenant; create schema rented authorization tenant; grant usage on schema rented to reader;
                create function rented.same(n int) returns int language plpgsql immutable as 'begin return n; end';
                alter function rented.same owner to tenant; alter extension citext add function rented.same;
                create table leased as select n id, n::text::citext code from generate_series(1, 3000) n;
                create index leased_theirs on leased (rented.same(id));
                create index leased_own on leased (citext_hash(code))""");

        assertThat(reader.assess("leased_theirs", Via.ROWS).assumptions())
                .contains(new Caveat.RowsNotSampled(RowsNote.Plain.FOREIGN_CODE));
        assertClose("leased_own", reader.assess("leased_own", Via.ROWS));
    }

    /// Long keys are probed even in a small table. Planning the other operator would fail the sample.
    @Test
    void aProbeUsesTheOperatorOfItsIndexAndNoNamesake() throws IOException {
        cluster.sql("""
                create domain address as citext;
                create table letters as select repeat(md5(n::text), 20)::address sender from generate_series(1, 300) n;
                create index letters_sender on letters (sender);
                create function alike(address, address) returns bool language sql immutable as 'select 1 / 0 = 1';
                create operator = (leftarg = address, rightarg = address, function = alike);
                vacuum letters""");

        assertClose("letters_sender", reader.assess("letters_sender", Via.ROWS));
    }

    @Test
    void aPredicateIsTestedInItsOwnOrder() throws IOException {
        cluster.sql("""
                create table answers as
                select n id, case when n % 2 = 0 then n::text else 'private' end answer from generate_series(1, 6000) n;
                create index answers_numbers on answers (id)
                 where lower(btrim(ltrim(rtrim(answer)))) ~ '^[0-9]+$' and answer::int > 9""");

        assertClose("answers_numbers", reader.assess("answers_numbers", Via.ROWS));
    }

    /// A hosted service lets its administrator role past the extension's own test for a superuser.
    @Test
    void autoReadsPagesWhereTheyReallyAnswer() throws IOException {
        cluster.sql("""
                create user administrator in role reader;
                create table hosted as select generate_series(1, 9000) id; create index hosted_id on hosted (id)""");
        TestServer administrator = new TestServer(cluster, "administrator");
        assertThat(administrator
                        .assess("hosted_id", Via.AUTO)
                        .rebuild()
                        .forecast()
                        .basis())
                .isEqualTo(Basis.ROW_SAMPLE);

        String alterAll = "select format('alter function %%s security %s', oid::regprocedure) from pg_proc"
                + " where proname = 'get_raw_page' \\gexec";
        cluster.sql(alterAll.formatted("definer"));
        Forecast forecast =
                administrator.assess("hosted_id", Via.AUTO).rebuild().forecast();
        cluster.sql(alterAll.formatted("invoker"));

        assertThat(forecast.basis()).isEqualTo(Basis.ENTRIES);
        assertThat(forecast.pages()).isEqualTo(rebuilt("hosted_id"));
    }

    @ParameterizedTest
    @CsvSource({"watcher, AUTO, ROW_SAMPLE", "postgres, AUTO, ROW_SAMPLE", "watcher, PGSTATINDEX, FIGURES"})
    void theDeadEntriesOfAPartialIndexAreFound(String role, Via via, Basis basis) throws IOException {
        // Being unlogged keeps a superuser from the files, so that it reads pages.
        cluster.sql("""
                drop table if exists jobs; create unlogged table jobs as select generate_series(1, 29000) id, true done;
                create index jobs_open on jobs (id) where not done;
                insert into jobs select generate_series(1, 9000), false; update jobs set done = true where id > 50 and not done;
                """);
        cluster.await("pg_stat_get_dead_tuples('jobs'::regclass) > 0");
        cluster.sql("analyze jobs");
        Forecast forecast =
                new TestServer(cluster, role).assess("jobs_open", via).rebuild().forecast();

        assertThat(forecast.basis()).isEqualTo(basis);
        assertThat(forecast.pages()).isEqualTo(rebuilt("jobs_open"));
        assertThat(forecast.deadEntries()).isBetween(8000L, 10_000L);
    }

    /// A queue's readers mark the entries of finished jobs dead, so that the table has no more to tell.
    @ParameterizedTest
    @CsvSource({"AUTO", "PAGES"})
    void entriesThatAScanHasMarkedCountAsDead(Via via) throws IOException {
        cluster.sql("""
                drop table if exists queue; create unlogged table queue (id int primary key);
                insert into queue select generate_series(1, 20000); delete from queue where id <= 15000;
                set enable_seqscan = off; set enable_bitmapscan = off; select min(id) from queue where id > 0""");
        cluster.await("pg_stat_get_dead_tuples('queue'::regclass) > 0");

        Assessed index = new TestServer(cluster).assess("queue_pkey", via);

        assertThat(cluster.sql("select dead_items > 300 from bt_page_stats('queue_pkey', 1)"))
                .isEqualTo("t");
        assertThat(index.rebuild().forecast().deadEntries()).isEqualTo(15_000);
        assertThat(index.advice().verdict()).isEqualTo(Verdict.VACUUM_FIRST);
    }

    @ParameterizedTest
    @CsvSource({"PAGES", "ROWS", "PGSTATINDEX", "ESTIMATE"})
    void everyRouteSaysThatDeduplicationCannotBeHad(Via via) throws IOException {
        cluster.sql("""
                drop table if exists keyed; create table keyed (id int primary key);
                insert into keyed select generate_series(1, 2000); analyze keyed""");

        assertThat(new TestServer(cluster)
                        .assess("keyed_pkey", via, Criteria.DEFAULT, new WhatIf(null, true))
                        .get("keyed_pkey")
                        .assumptions())
                .containsOnlyOnce(Caveat.Plain.CANNOT_DEDUPLICATE);
    }

    @Test
    void figuresAndStatisticsTogetherSeeKeysThatWereNeverMerged() throws IOException {
        assumeTrue(cluster.major() >= 13);
        cluster.sql("""
                create table clicks as select n % 30 page, 'button ' || n / 30 % 9 what from generate_series(1, 30000) n;
                create index clicks_page on clicks (page, what) with (deduplicate_items = off);
                alter index clicks_page reset (deduplicate_items); analyze clicks""");
        Forecast forecast = new TestServer(cluster, "watcher")
                .assess("clicks_page", Via.PGSTATINDEX)
                .rebuild()
                .forecast();

        assertThat(rebuilt("clicks_page")).isBetween(forecast.pagesLow(), forecast.pagesHigh());
        assertThat(forecast.pagesHigh()).isLessThan(2 * forecast.pagesLow());
    }

    private static void assertClose(String name, Assessed index) {
        Forecast forecast = index.rebuild().forecast();
        long real = rebuilt(name);
        assertThat(forecast.basis()).as(name).isEqualTo(Basis.ROW_SAMPLE);
        assertThat(real).as(name).isBetween(forecast.pagesLow(), forecast.pagesHigh());
        assertThat(forecast.pages()).as(name).isBetween(real - 1 - real / 20, real + 1 + real / 20);
    }

    private static long rebuilt(String index) {
        return Long.parseLong(
                cluster.sql("reindex index " + index + "; select pg_relation_size('" + index + "') / 8192"));
    }

    private static long counter(String function) {
        cluster.awaitCounters("postgres");
        return Long.parseLong(cluster.sql("select " + function));
    }
}
