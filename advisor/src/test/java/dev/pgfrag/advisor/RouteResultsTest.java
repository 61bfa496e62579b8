package dev.pgfrag.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.Accuracy;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.ReadingNote;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Pgstatindex;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/// What each route gives a role.
class RouteResultsTest {
    private static Cluster cluster;
    private static TestServer server;

    @BeforeAll
    static void start() {
        cluster = Cluster.started("bgwriter_lru_maxpages=0");
        server = new TestServer(cluster);
        cluster.sql("""
                create user monitor in role pg_monitor;
                create user reader; create user stranger;
                create table t (id bigint primary key, "it's" text unique); grant select on t to reader;
                insert into t select n, md5(n::text) from generate_series(1, 20000) n;
                delete from t where id < 5000;
                create table empty (id int primary key);
                """);
        cluster.sql("vacuum analyze; checkpoint");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"FILES", "PAGES", "PGSTATINDEX"})
    void measuringRoutesGivePgstatindexsFigures(Via route) throws IOException {
        List<Examined<Inspection>> indexes =
                new ArrayList<>(server.survey("t_*", route, TestIndexes.INSPECT).indexes());
        indexes.addAll(server.survey("empty_pkey", route, TestIndexes.INSPECT).indexes());

        assertThat(indexes).hasSize(3);
        for (Examined<Inspection> one : indexes) {
            assertCurrent(one.index(), one.inspection());
            assertThat(one.index().source().via()).isEqualTo(route);
            assertThat(one.index().label().path() == null).isEqualTo(route != Via.FILES);
            assertThat(one.inspection().order() == null).isEqualTo(route == Via.PGSTATINDEX);
        }
    }

    @ParameterizedTest
    @CsvSource({"24, true", "60, false"})
    void aRangeAroundTheThresholdIsSaid(int gain, boolean open) throws IOException {
        Assessed index = server.as("reader")
                .assess("t_pkey", Via.ESTIMATE, new Criteria(gain, 1024), WhatIf.UNCHANGED)
                .get("t_pkey");

        assertThat(index.assumptions().contains(Caveat.Plain.STRADDLES_THRESHOLD))
                .isEqualTo(open);
    }

    @Test
    void pgMonitorIsEnoughForPgstatindex() throws IOException {
        Assessed index = server.as("monitor").assess("t_pkey", Via.PGSTATINDEX);

        assertCurrent(index.index(), index.inspection());
        assertThat(index.rebuild().forecast().accuracy()).isEqualTo(Accuracy.ESTIMATE);
    }

    @Test
    void hiddenOrMissingStatisticsAreUnknown() throws IOException {
        cluster.sql("create table raw (id int primary key); insert into raw select generate_series(1, 9000)");
        List<Assessed> indexes = new ArrayList<>(
                server.as("stranger").assessEach("t_it*", Via.AUTO).values());
        indexes.add(server.assess("raw_pkey", Via.ESTIMATE));

        assertThat(indexes).hasSize(2).allSatisfy(index -> {
            assertThat(index.rebuild()).isNull();
            assertThat(index.advice().verdict()).isEqualTo(Verdict.KEEP);
            assertThat(index.advice().reasons().getFirst()).isInstanceOf(Reason.NoStatistics.class);
        });
    }

    @Test
    void autoLeavesFilesThatLag() throws IOException {
        cluster.sql("""
                create unlogged table unlogged (id int primary key); insert into unlogged select generate_series(1, 9000);
                create table purged (id int primary key); insert into purged select generate_series(1, 9000);
                """);
        cluster.checkpoint();
        cluster.sql("""
                delete from purged where id % 9 > 0; vacuum purged;
                create table fresh (id int primary key); insert into fresh select generate_series(1, 9000);
                """);
        cluster.await("pg_stat_get_vacuum_count('purged'::regclass) = 1");

        for (String name : List.of("unlogged_pkey", "purged_pkey", "fresh_pkey")) {
            for (String role : List.of("postgres", "monitor")) {
                Assessed index = server.as(role).assess(name, Via.AUTO);
                assertThat(index.via()).isEqualTo(role.equals("monitor") ? Via.PGSTATINDEX : Via.PAGES);
                assertCurrent(index.index(), index.inspection());
            }
        }
        for (String name : List.of("unlogged_pkey", "fresh_pkey")) {
            assertThat(server.survey(name, Via.FILES, TestIndexes.VERIFY).indexes())
                    .singleElement()
                    .satisfies(index -> {
                        assertThat(index.isDamaged()).isFalse();
                        assertThat(index.assumptions()).hasAtLeastOneElementOfType(ReadingNote.Unwritten.class);
                    });
        }
        Forecast forced = server.assess("fresh_pkey", Via.FILES).rebuild().forecast();
        assertThat(forced.pagesHigh()).isGreaterThan(10 * forced.pagesLow());
    }

    private static void assertCurrent(Index index, Inspection found) throws IOException {
        assertThat(found.stats())
                .usingRecursiveComparison()
                .isEqualTo(Pgstatindex.of(cluster, index.label().name()));
    }
}
