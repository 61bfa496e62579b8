package dev.pgfrag.advisor.scan;

import static dev.pgfrag.advisor.scan.TestScans.forward;
import static dev.pgfrag.advisor.scan.TestScans.request;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// Scans of the sample in the model, where every figure is the same each time.
class ModelledScanTest {
    /// A request takes 1 ms, and a block 10 microseconds more.
    private static final Device DEVICE = new Device("test", 1000, 1000, 100_000, 781.25, 0, 256 << 10);

    @Test
    void withoutReadaheadEachBlockCostsOneRequest() throws IOException {
        assertThat(scan("orders_token_key", Range.ALL, Io.NO_READAHEAD, Io.DIRECT)
                        .timings())
                .hasSize(6)
                .allSatisfy(timing -> assertThat(Math.round(ms(timing) * 100)).isEqualTo(timing.indexBlocks() * 101));
    }

    @Test
    void disorderCostsReadaheadWhichPrefetchMakesUpFor() throws IOException {
        Scans scans = scan("orders_token_key", Range.ALL, Io.READAHEAD, Io.NO_READAHEAD, Io.PREFETCH);
        Loss usual = scans.loss(Direction.FORWARD, Io.READAHEAD).orElseThrow();
        Loss without = scans.loss(Direction.FORWARD, Io.NO_READAHEAD).orElseThrow();
        Loss prefetched = scans.loss(Direction.FORWARD, Io.PREFETCH).orElseThrow();

        assertThat(ms(usual.current()))
                .isGreaterThan(8 * ms(usual.ordered()))
                .isGreaterThan(8 * ms(prefetched.current()));
        assertThat(without.disorderMs()).isZero();
    }

    @Test
    void shortScansLoseNothingAndLongOnesDo() throws IOException {
        Scans scans = shortScans(1);
        int treeLevel = TestIndexes.assess(TestIndexes.sample("orders_token_key"))
                .inspection()
                .stats()
                .treeLevel();

        assertThat(scans.timings().getFirst().indexBlocks()).isEqualTo(treeLevel + 1);
        assertThat(scans.coverage().places()).isEqualTo(20);
        assertThat(scans.lengths()).extracting(Scans.AtLength::length).containsExactly(5, 100, 1000, 10_000);
        assertThat(scans.mattersFrom().orElseThrow().length()).isBetween(100, 10_000);
        assertThat(shortScans(1)).isEqualTo(scans);
        assertThat(shortScans(2)).isNotEqualTo(scans);
    }

    @Test
    void everyIndexOfTheCatalogCanBeScannedEvenAnEmptyOne() throws IOException {
        ScanRequest request = new ScanRequest(forward(Io.PREFETCH), Range.ALL, 10, 1, false, 32, WhatIf.UNCHANGED);
        Selection withCatalogs = new Selection(List.of(), List.of(), true);
        Set<Integer> timings = new HashSet<>();
        for (Index index : TestIndexes.list(
                        List.of(Repository.path("samples/shop")), null, withCatalogs, StatedFacts.NONE)
                .indexes()) {
            if (index.method() == AccessMethod.BTREE) {
                timings.add(TestScans.scan(index, request, DEVICE).timings().size());
            }
        }
        assertThat(timings).containsOnly(0, 3);
    }

    static List<Range> emptyRanges() {
        return List.of(
                TestScans.keys("70001", null),
                TestScans.keys(null, "0"),
                TestScans.keys("NULL", "NULL"),
                TestScans.keys("9", "8"),
                new Range.Shares(30, 30));
    }

    @ParameterizedTest
    @MethodSource("emptyRanges")
    void anEmptyRangeHasNoTimings(Range range) throws IOException {
        Scans scans = scan("orders_pkey", range, Io.READAHEAD);
        assertThat(scans.timings()).isEmpty();
        assertThat(scans.coverage().rangeLeaves()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"2020-01-01 12:00,true", "2020-01-01,true", "2020-01-01 12:00+02,false", "2020-01-01T12:00Z,false"})
    void anAssumedTimeZoneIsNoted(String from, boolean assumed) throws IOException {
        Scans scans = scan("orders_newest_first", TestScans.keys(from, null), Io.READAHEAD);
        assertThat(scans.notes().contains(new ScanNote.BoundTakenAsUtc())).isEqualTo(assumed);
    }

    private static Scans shortScans(long seed) throws IOException {
        ScanRequest request = new ScanRequest(forward(Io.READAHEAD), Range.ALL, 5, seed, false, 1, WhatIf.UNCHANGED);
        return TestScans.scan(TestIndexes.sample("orders_token_key"), request, DEVICE);
    }

    private static Scans scan(String index, Range range, Io... ios) throws IOException {
        return TestScans.scan(TestIndexes.sample(index), request(forward(ios), range, false), DEVICE);
    }

    private static double ms(Timing timing) {
        return timing.time().median();
    }
}
