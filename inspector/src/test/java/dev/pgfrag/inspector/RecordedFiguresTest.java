package dev.pgfrag.inspector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgfrag.testkit.RecordedIndex;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Files that PostgreSQL 10 to 19 wrote, against what the same server said of them.
class RecordedFiguresTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @MethodSource("dev.pgfrag.testkit.RecordedIndex#all")
    void figuresAreTheServers(RecordedIndex index) throws IOException {
        Inspection found = Inspections.verified(index.file());

        assertThat(found.damage()).isEmpty();
        Inspections.assertFigures(found, index.stats());
        LeafOrder order = found.order();
        assertThat(new RecordedIndex.Links(order.sequentialLinks(), order.forwardLinks(), order.backwardLinks()))
                .isEqualTo(index.order());
    }

    @ParameterizedTest
    @MethodSource("dev.pgfrag.testkit.RecordedIndex#all")
    void aBareCopyGivesTheSameOnceItsVersionIsStated(RecordedIndex index) throws IOException {
        Inspections.assertFigures(Inspections.asOf(index.major(), index.copyTo(directory)), index.stats());
    }

    @Test
    void densityFollowsTheRuleOfTheStatedVersion() throws IOException {
        Path copy = RecordedIndex.shop("orders_pkey").copyTo(directory);

        double assumed = Inspections.of(copy).stats().avgLeafDensity();
        double stated = Inspections.asOf(17, copy).stats().avgLeafDensity();

        // Before 18, each leaf's free space is counted less one line pointer.
        assertThat(stated - assumed).isCloseTo(100.0 * 4 / 8152, within(0.01));
    }
}
