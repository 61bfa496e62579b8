package dev.pgfrag.advisor.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pgfrag.advisor.cache.Workload.Distribution;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CacheModelTest {
    @Test
    void theSweepSparesAMuchUsedPageThatLruWouldEvict() {
        BufferPool pool = new BufferPool(2, 10);
        assertThat(IntStream.of(1, 1, 1, 1, 2, 3, 1, 2).mapToObj(pool::use))
                .containsExactly(false, true, true, true, false, false, true, false);
    }

    @Test
    void aPageIsSparedOnlySoOftenHoweverMuchItWasUsed() {
        BufferPool pool = new BufferPool(2, 10);
        IntStream.range(0, 1000).forEach(_ -> pool.use(1));
        IntStream.of(2, 3, 4, 5, 6).forEach(pool::use);
        assertThat(pool.use(1)).isFalse();
    }

    @Test
    void recentFollowsZipfsLawFromTheHighestKey() {
        SplittableRandom random = new SplittableRandom(1);
        int[] counts = new int[10];
        for (int n = 0; n < 200_000; n++) {
            counts[(int) Distribution.RECENT.draw(random, counts.length, 1, false)]++;
        }
        double harmonic = IntStream.rangeClosed(1, 10).mapToDouble(k -> 1.0 / k).sum();
        for (int k = 1; k <= 10; k++) {
            assertThat((double) counts[10 - k]).isCloseTo(200_000 / harmonic / k, withinPercentage(4));
        }
    }

    @Test
    void theEstimateChargesEachClassItsOwnReads() {
        ServerCounters published = new ServerCounters(new Accesses(51_223, 8_778), 20_000, null).split(2, 33, 8_744);
        assertThat(published.leafHitPercent()).isEqualTo(56.27);
        assertThat(published.hidesPoorLeaves()).isTrue();

        ServerCounters oneColdLookup = new ServerCounters(new Accesses(0, 4), 1, null).split(2, 22, 5_465);
        assertThat(oneColdLookup.leafHitPercent()).isZero();
        assertThat(oneColdLookup.hidesPoorLeaves()).isFalse();
    }

    @Test
    void theEstimateIsAPercentageWhateverTheCountersSay() {
        Random random = new Random(6);
        for (int round = 0; round < 20_000; round++) {
            long most = 1L << random.nextInt(1, 46);
            Accesses counters = new Accesses(random.nextLong(most), 1 + random.nextLong(most));
            ServerCounters observed = new ServerCounters(counters, 1 + random.nextLong(most), null)
                    .split(random.nextInt(6), 1 + random.nextInt(1 << 22), random.nextInt(1 << 30));
            assertThat(observed.leafHitPercent()).isBetween(0.0, 100.0);
        }
    }
}
