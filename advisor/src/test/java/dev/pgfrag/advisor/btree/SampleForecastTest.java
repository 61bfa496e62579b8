package dev.pgfrag.advisor.btree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgfrag.advisor.Advisor;
import dev.pgfrag.advisor.Assessed;
import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.inspector.Estimate;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.Inspection.Sampled;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.os.BlockFile;
import dev.pgfrag.storage.os.OsCache;
import dev.pgfrag.storage.source.FilePages;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.PageEditor;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Small samples of real indexes against full readings of them, whose forecasts other tests hold to REINDEX.
class SampleForecastTest {
    private static final int DRAWS = 20;
    private static final int PAGES = 60;

    private static Cluster cluster;
    private static final Map<Index, Assessed> WHOLE = new LinkedHashMap<>();

    @BeforeAll
    static void build() throws IOException {
        cluster = Cluster.started();
        cluster.sql("""
                select setseed(0.5);
                create table clean (id int, r int, word text, few int, some_ int, mixed int);
                create index clean_id on clean (id);
                create index clean_random on clean (r);
                create index clean_text on clean (word, id);
                create index clean_few on clean (few) with (deduplicate_items = off);
                create index clean_some on clean (some_) with (deduplicate_items = off);
                create index clean_mixed on clean (mixed) with (deduplicate_items = off);
                create index clean_descending on clean ((-id));
                insert into clean
                select g, random() * 2e9, left(md5(g::text), 4 + g % 25), g % 5, random() * 700,
                       case when random() < 0.5 then g end
                from generate_series(1, 100000) g;
                alter index clean_few reset (deduplicate_items);
                alter index clean_some reset (deduplicate_items);
                alter index clean_mixed reset (deduplicate_items);
                create table purged as select g id, g / 200 batch from generate_series(1, 200000) g;
                create index purged_id on purged (id);
                create index purged_batch on purged (batch);
                delete from purged where id < 100000 or (id < 170000 and random() < 0.9);
                vacuum clean, purged;
                create table busy as
                select g id, (random() * 2e9)::int r, (random() * 15000)::int owner, 0 n, g > 40000 pending
                from generate_series(1, 100000) g;
                create unique index busy_id on busy (id);
                create index busy_random on busy (r);
                create index busy_owner on busy (owner, pending);
                create index busy_pending on busy (id) where pending;
                vacuum busy;
                set enable_indexscan = off;
                set enable_bitmapscan = off;
                update busy set pending = false where pending and id < 85000;
                delete from busy where id > 20000 and random() < 0.2""");
        cluster.stop();
        for (Index index : TestIndexes.in(cluster.data())) {
            if (index.label().name().startsWith("public.")) {
                WHOLE.put(index, TestIndexes.assess(index));
            }
        }
    }

    @AfterAll
    static void remove() {
        cluster.close();
    }

    @Test
    void rangesHoldNineteenTimesInTwenty() throws IOException {
        Map<String, Integer> missed = new TreeMap<>();
        for (Index index : WHOLE.keySet()) {
            Assessed whole = WHOLE.get(index);
            long pages = whole.rebuild().forecast().pages();
            int misses = 0;
            double sum = 0;
            for (int seed = 0; seed < DRAWS; seed++) {
                Examined<Forecast> drawn = draw(index, new Sampling(Sampling.When.LARGE, PAGES, false, seed));
                Forecast forecast = drawn.result();
                Sampled sampled = drawn.inspection().sampled();
                assertThat(forecast.basis()).as(index.label().name()).isEqualTo(Basis.PAGE_SAMPLE);
                misses += pages < forecast.pagesLow() || pages > forecast.pagesHigh() ? 1 : 0;
                sum += forecast.pages();
                Inspection truth = whole.inspection();
                missed.merge(
                        "leaves",
                        miss(sampled.leafPages(), (double) truth.stats().leafPages()),
                        Integer::sum);
                missed.merge("density", miss(sampled.density(), truth.density()), Integer::sum);
                missed.merge("fragmentation", miss(sampled.fragmentation(), truth.fragmentation()), Integer::sum);
                missed.merge("scatter", miss(sampled.scatter(), truth.scatterPercent()), Integer::sum);
            }
            assertThat(misses).as(index.label().name()).isLessThanOrEqualTo(DRAWS / 5);
            // A range could hold by being wide, so the forecasts themselves have to centre on the truth.
            assertThat(sum / DRAWS).as(index.label().name()).isCloseTo((double) pages, within(1 + 0.05 * pages));
            missed.merge("forecast", misses, Integer::sum);
        }
        assertThat(missed).allSatisfy((_, count) -> assertThat(count).isLessThanOrEqualTo(WHOLE.size() * DRAWS / 20));
    }

    @Test
    void aSampleGrowsOnlyWhereItMay() throws IOException {
        Index purged = TestIndexes.named(cluster.data(), "purged_id");
        Sampling growing = new Sampling(Sampling.When.LARGE, 40, true, 0);
        assertThat(sample(purged, growing).inspection().sampled().pages()).isEqualTo(160);
        assertThat(sample(purged, growing).result().rebuild())
                .isEqualTo(sample(purged, growing).result().rebuild());
        assertThat(sample(purged, Sampling.ofSize(40)).inspection().sampled().pages())
                .isEqualTo(40);
    }

    @Test
    void aSmallIndexIsReadWhole() throws IOException {
        Index index = TestIndexes.named(cluster.data(), "busy_id");
        Examined<Assessment> examined = sample(index, Sampling.usual(Sampling.When.LARGE));
        assertThat(examined.inspection().sampled()).isNull();
        assertThat(examined.result().rebuild())
                .isEqualTo(TestIndexes.assess(index).rebuild());
    }

    @Test
    void aRangeAcrossTheThresholdIsOwnedUpTo() throws IOException {
        Index index = TestIndexes.named(cluster.data(), "clean_random");
        double gain = TestIndexes.assess(index).rebuild().reclaimablePercent();
        assertThat(sample(index, Sampling.ofSize(PAGES), new Criteria(gain, 0)).assumptions())
                .contains(Caveat.Plain.STRADDLES_THRESHOLD);
        assertThat(sample(index, Sampling.ofSize(PAGES), new Criteria(80, 0)).assumptions())
                .doesNotContain(Caveat.Plain.STRADDLES_THRESHOLD);
    }

    @Test
    void pageinspectGivesTheSampleThatFilesGive() throws IOException {
        Forecast byFiles = forecast(TestIndexes.named(cluster.data(), "busy_pending"));
        cluster.start();
        try {
            Forecast byPages =
                    new TestServer(cluster).with("busy_pending", Via.PAGES, indexes -> forecast(indexes.getFirst()));
            assertThat(byPages.deadShare()).isBetween(0.7, 0.9);
            assertThat(byPages).isEqualTo(byFiles);
        } finally {
            cluster.stop();
        }
    }

    /// The files of an unlogged index are of no use while the server runs.
    @Test
    void autoSamplesAnIndexTooLargeToFetch() throws IOException {
        cluster.start();
        try {
            cluster.sql("""
        create unlogged table wide as select repeat('x', 400) || g word from generate_series(1, 9000) g;
        create index wide_word on wide (word) with (fillfactor = 10)""");
            Examined<Assessment> examined = new TestServer(cluster)
                    .with(
                            "wide_word",
                            Via.AUTO,
                            indexes -> sample(indexes.getFirst(), Sampling.usual(Sampling.When.TOO_LARGE_TO_FETCH)));
            assertThat(examined.index().source().via()).isEqualTo(Via.PAGES);
            assertThat(examined.inspection().sampled().pages())
                    .isLessThan((int) examined.inspection().pages() / 2);
            assertThat(examined.result().rebuild().forecast().pages())
                    .isCloseTo(examined.inspection().pages(), withinPercentage(2));
        } finally {
            cluster.stop();
        }
    }

    /// A build writes past shared buffers, so the server has to read the changed pages.
    @Test
    void aDrawnPageThatTheServerRefusesIsDamage() throws IOException {
        cluster.start();
        try {
            cluster.sql("create index refused on clean (id); checkpoint");
            PageEditor file = new PageEditor(cluster.file("refused"));
            for (int block = 100; block < 120; block++) {
                file.page(block).putShort(PageEditor.LOWER, (short) 9000);
            }
            file.save();

            Examined<Assessment> examined = new TestServer(cluster)
                    .with("refused", Via.PAGES, indexes -> sample(indexes.getFirst(), Sampling.ofSize(PAGES)));

            assertThat(examined.inspection().damage().getFirst().block()).isBetween(100, 119);
            assertThat(examined.result().rebuild()).isNull();
        } finally {
            cluster.sql("drop index refused");
            cluster.stop();
        }
    }

    @Test
    void aRunningServersCacheStaysAsItWas() throws IOException {
        assumeTrue(OsCache.isSupported());
        Index index = TestIndexes.named(cluster.data(), "clean_text");
        FilePages files = index.files().orElseThrow();
        Segments segments = Segments.find(files.firstSegment(), files.geometry());
        try (BlockFile file = BlockFile.open(segments, BlockFile.Access.NO_READAHEAD)) {
            file.sync();
            file.dropAll();
            for (int block = 100; block < 300; block++) {
                file.read(block);
            }
        }
        cluster.start();
        try {
            Optional<BitSet> before = OsCache.cachedBlocks(segments);
            forecast(index);
            assertThat(OsCache.cachedBlocks(segments)).isEqualTo(before);
        } finally {
            cluster.stop();
        }
    }

    /// The forecast alone, since advice takes many times as long.
    private static Examined<Forecast> draw(Index index, Sampling sampling) throws IOException {
        return TestIndexes.one(index, Examination.of(Needs.of(Depth.ENTRIES, sampling), reading -> {
            FromPageSample forecaster =
                    new FromPageSample(index, BTreeReader.sample(reading).orElseThrow(), WhatIf.UNCHANGED);
            forecaster.refine(_ -> false);
            return forecaster.forecast();
        }));
    }

    private static int miss(Estimate estimate, double truth) {
        return Math.abs(estimate.value() - truth) > estimate.margin() ? 1 : 0;
    }

    private static Forecast forecast(Index index) throws IOException {
        return sample(index, Sampling.ofSize(PAGES)).result().rebuild().forecast();
    }

    private static Examined<Assessment> sample(Index index, Sampling sampling) throws IOException {
        return sample(index, sampling, Criteria.DEFAULT);
    }

    private static Examined<Assessment> sample(Index index, Sampling sampling, Criteria criteria) throws IOException {
        return TestIndexes.one(
                index, new Advisor(criteria, WhatIf.UNCHANGED, false, _ -> Past.NONE, sampling, _ -> Thresholds.NONE));
    }
}
