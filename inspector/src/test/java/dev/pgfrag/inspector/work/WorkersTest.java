package dev.pgfrag.inspector.work;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class WorkersTest {

    @Test
    void nestedWorkKeepsToTheCores() throws IOException {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        AtomicInteger done = new AtomicInteger();

        Workers.run(
                4 * Workers.CORES,
                _ -> Workers.run(4 * Workers.CORES, _ -> {
                    most.accumulateAndGet(running.incrementAndGet(), Math::max);
                    LockSupport.parkNanos(1_000_000);
                    running.decrementAndGet();
                    done.incrementAndGet();
                }));

        assertThat(done).hasValue(16 * Workers.CORES * Workers.CORES);
        // A waiting caller lends its core, and may resume before the borrower has ended.
        assertThat(most).hasValueBetween(1, 2 * Workers.CORES - 1);
    }
}
