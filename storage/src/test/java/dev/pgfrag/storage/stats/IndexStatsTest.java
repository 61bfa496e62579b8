package dev.pgfrag.storage.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.junit.jupiter.api.Test;

class IndexStatsTest {
    @Test
    void roundsTheExactBinaryValueAtAndAroundEveryTie() {
        for (int thousandths = 0; thousandths <= 100_000; thousandths++) {
            double value = thousandths / 1000.0;
            assertThat(IndexStats.round(value))
                    .isEqualTo(new BigDecimal(value)
                            .setScale(2, RoundingMode.HALF_EVEN)
                            .doubleValue());
        }
    }
}
