package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.pgfrag.testkit.PageEditor;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// No hang, no crash and no allocation sized by a damaged number, whatever the files hold.
class FuzzTest {
    @Test
    void aTidFarBeyondTheTableTakesNoMemory(@TempDir Path directory) throws IOException {
        FileUtils.copyDirectory(Pgfrag.SHOP.toFile(), directory.toFile());
        Path index = directory.resolve("base/16384/16394");
        PageEditor file = new PageEditor(index);
        file.setChild(1, 5, Integer.MAX_VALUE - 1);
        Fuzzer.resealPage(file.page(1).array(), 1);
        file.save();

        Program scan = Program.run(
                Pgfrag.process(List.of("-Xmx64m"), "scan", index, "--heap", "--device=ssd", "--io=readahead,prefetch"),
                "");

        assertThat(scan.err()).isEmpty();
        assertThat(scan.exit()).isZero();
    }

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
