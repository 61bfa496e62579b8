package dev.pgfrag.advisor.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.cache.Replay.AccessesByLevel;
import dev.pgfrag.advisor.cache.Workload.Distribution;
import dev.pgfrag.advisor.cache.Workload.Start;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/// Made-up workloads on the sample's `orders_pkey`, whose 192 leaves hold 366 entries each.
class DrawnWorkloadTest {
    private static final long PAGE = 8192;
    private static final long AMPLE = 128 << 20;

    @Test
    void uniformLookupsHitAsOftenAsThePoolHoldsLeaves() throws IOException {
        AccessesByLevel accesses = accesses(lookups(Distribution.UNIFORM, null, 1, Start.WARM), 96 * PAGE);
        assertThat(accesses.leaf().hitPercent()).isCloseTo(100.0 * (96 - 1) / 192, within(2.0));
        assertThat(accesses.metadata().hitPercent()).isGreaterThan(99.9);
    }

    @Test
    void theStatedMemoryReachesItsGoalAndLessDoesNot() throws IOException {
        Workload zipf = lookups(Distribution.ZIPF, null, 1, Start.WARM);
        Replay replay = replay(zipf, AMPLE);
        assertThat(replay.current().needs()).hasSize(2).allSatisfy(need -> {
            assertThat(leafRatio(zipf, need.bytes())).isGreaterThanOrEqualTo(need.percent());
            assertThat(leafRatio(zipf, need.bytes() * 9 / 10)).isLessThan(need.percent());
        });
        Replay.Point point = replay.curve().get(7);
        assertThat(leafRatio(zipf, point.buffers())).isEqualTo(point.current());
    }

    @Test
    void skewRaisesTheRatio() throws IOException {
        assertThat(inSmallPool(Distribution.ZIPF, 1).hitPercent())
                .isStrictlyBetween(
                        inSmallPool(Distribution.UNIFORM, 1).hitPercent(),
                        inSmallPool(Distribution.RECENT, 1).hitPercent());
    }

    @Test
    void theSeedFixesTheDraws() throws IOException {
        assertThat(inSmallPool(Distribution.ZIPF, 5))
                .isEqualTo(inSmallPool(Distribution.ZIPF, 5))
                .isNotEqualTo(inSmallPool(Distribution.ZIPF, 6));
    }

    @Test
    void eachConnectionReadsTheMetapageOnce() throws IOException {
        Workload workload = new Workload(new Workload.Draws(Distribution.UNIFORM, 1000), 0, 0, 1, 7, Start.COLD);
        AccessesByLevel accesses = accesses(workload, AMPLE);
        assertThat(accesses.metapage()).isEqualTo(new Accesses(6, 1));
        assertThat(accesses.levels().get(1)).isEqualTo(new Accesses(999, 1));
    }

    @Test
    void aWarmUpIsNotCounted() throws IOException {
        assertThat(after(Start.WARM)).isEqualTo(new Accesses(100, 0));
        assertThat(after(new Workload.After(100)).hitPercent())
                .isStrictlyBetween(after(Start.COLD).hitPercent(), 100.0);
    }

    @Test
    void mixesScansWithLookups() throws IOException {
        Workload workload = new Workload(new Workload.Draws(Distribution.UNIFORM, 1000), 3660, 10, 1, 1, Start.COLD);
        Replay replay = replay(workload, AMPLE);
        assertThat(replay.counts().scans()).isEqualTo(100);
        // Each scan touches ten or eleven leaves.
        assertThat(replay.current().accesses().leaf().total()).isBetween(900 + 1000L, 900 + 1100L);
    }

    private static Accesses after(Workload.Warmup warmup) throws IOException {
        return accesses(lookups(Distribution.UNIFORM, 100, 1, warmup), AMPLE).leaf();
    }

    private static Accesses inSmallPool(Distribution distribution, long seed) throws IOException {
        return accesses(lookups(distribution, 5000, seed, Start.COLD), 32 * PAGE)
                .leaf();
    }

    private static Workload lookups(Distribution distribution, Integer count, long seed, Workload.Warmup warmup) {
        return new Workload(new Workload.Draws(distribution, count), 0, 0, seed, 1, warmup);
    }

    private static double leafRatio(Workload workload, long buffers) throws IOException {
        return accesses(workload, buffers).leaf().hitPercent();
    }

    private static AccessesByLevel accesses(Workload workload, long buffers) throws IOException {
        return replay(workload, buffers).current().accesses();
    }

    private static Replay replay(Workload workload, long buffers) throws IOException {
        return TestReplays.replay(TestIndexes.sample("orders_pkey"), workload, buffers);
    }
}
