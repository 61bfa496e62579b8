package dev.pgfrag.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.scan.Device;
import dev.pgfrag.advisor.scan.Range;
import dev.pgfrag.advisor.scan.ScanExaminer;
import dev.pgfrag.advisor.scan.ScanRequest;
import dev.pgfrag.advisor.scan.TestScans;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.ReadingNote;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.selection.IndexNote;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Postgres;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// A superuser on the host of a server that has not written all pages yet, and has no extension to ask.
class BusyHostTest {
    private static Cluster cluster;
    private static TestServer server;

    @BeforeAll
    static void start() {
        cluster = loaded("bgwriter_lru_maxpages=0");
        server = new TestServer(cluster);
        cluster.sql("create table fresh (id int primary key); insert into fresh select generate_series(1, 1000)");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void figuresAndOrderComeFromThePagesThatAreWritten() throws IOException {
        Examined<Assessment> advised = server.survey(
                        "busy_k", Via.AUTO, TestIndexes.advisor(Criteria.DEFAULT, WhatIf.UNCHANGED))
                .indexes()
                .getFirst();
        Examined<Inspection> inspected =
                server.survey("busy_k", Via.AUTO, TestIndexes.INSPECT).indexes().getFirst();

        for (Examined<?> one : List.of(inspected, advised)) {
            assertThat(one.index().source().via()).isEqualTo(Via.FILES);
            assertThat(one.isDamaged()).isFalse();
            assertThat(one.inspection().stats().leafPages()).isGreaterThan(150);
            assertThat(one.inspection().scatterPercent()).isNotNull();
            assertThat(one.assumptions()).hasAtLeastOneElementOfType(ReadingNote.Unwritten.class);
        }
        Forecast forecast = advised.result().rebuild().forecast();
        assertThat(Long.parseLong(
                        cluster.sql("begin; reindex index busy_k; select pg_relation_size('busy_k') / 8192; rollback")))
                .isBetween(forecast.pagesLow(), forecast.pagesHigh());
    }

    @Test
    void soDoesAScanOfKeys() throws IOException {
        server.with("busy_k", Via.AUTO, indexes -> {
            assertFifths(indexes.getFirst());
            return null;
        });
    }

    /// With so few buffers, old and new pages reach the file in no particular order. The crash keeps them so.
    @Test
    void evenWhereTheChainOfLeavesIsBroken() throws IOException {
        try (Cluster crashed =
                loaded("bgwriter_lru_maxpages=0", "shared_buffers=2MB").crash()) {
            Index index = TestIndexes.named(crashed.data(), "busy_k");
            Inspection found = TestIndexes.one(index, TestIndexes.INSPECT).result();

            assertThat(found.doubts()).isNotEmpty();
            assertThat(found.damage()).isEmpty();
            assertFifths(index);
        }
    }

    @Test
    void withoutAnyLeafOnlyTheRowsTell() throws IOException {
        Report<?> scan = server.run(TestServer.matching("fresh_pkey"), Via.AUTO, new ScanExaminer(request(Range.ALL)));

        assertThat(scan.errors())
                .singleElement()
                .matches(error -> error.reason() instanceof IndexNote.FileLags lags && lags.connected());
        assertThat(server.assess("fresh_pkey", Via.AUTO).rebuild().forecast().basis())
                .isEqualTo(Basis.ROW_SAMPLE);
    }

    private static Cluster loaded(String... settings) {
        Cluster loaded = Cluster.created(Postgres.installed()).start(settings);
        loaded.sql("""
                create table busy (k int, n serial, pad text default repeat('x', 100));
                create index busy_k on busy (k, pad, n);
                insert into busy (k) select g % 100 from generate_series(1, 10000) g;
                vacuum analyze busy; checkpoint;
                insert into busy (k) select g % 100 from generate_series(1, 10000) g""");
        return loaded;
    }

    /// Each fifth of the keys has about a fifth of the entries that are written, and few of those belong to none.
    private static void assertFifths(Index index) throws IOException {
        assertThat(TestIndexes.one(index, new ScanExaminer(request(Range.ALL))).assumptions())
                .hasAtLeastOneElementOfType(ReadingNote.Unwritten.class);
        long all = entries(index, Range.ALL);
        assertThat(all).isGreaterThan(9000);
        long parts = 0;
        for (int from = 0; from < 100; from += 20) {
            long fifth = entries(index, TestScans.keys(String.valueOf(from), String.valueOf(from + 19)));
            assertThat(fifth).as("from %s", from).isBetween(all / 7, all / 3);
            parts += fifth;
        }
        assertThat(parts).isBetween(all * 97 / 100, all);
    }

    private static long entries(Index index, Range range) throws IOException {
        return TestScans.scan(index, request(range), Device.SSD).coverage().entries();
    }

    private static ScanRequest request(Range range) {
        return TestScans.request(TestScans.forward(Io.READAHEAD), range, false);
    }
}
