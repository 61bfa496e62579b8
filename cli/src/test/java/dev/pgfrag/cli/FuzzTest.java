package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.HexFormat;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// No hang, no crash and no allocation sized by a damaged number, whatever the files hold.
class FuzzTest {
    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void seededDamage() {
        Random random = new Random(1);
        for (int n = Integer.getInteger("pgfrag.tries", 300); n > 0; n--) {
            byte[] input = new byte[2 + 8 * (1 + random.nextInt(8))];
            random.nextBytes(input);

            assertThatCode(() -> Fuzzer.fuzzerTestOneInput(input))
                    .as(HexFormat.of().formatHex(input))
                    .doesNotThrowAnyException();
        }
    }
}
