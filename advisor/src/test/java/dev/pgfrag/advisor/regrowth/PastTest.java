package dev.pgfrag.advisor.regrowth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.storage.index.Activity;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PastTest {
    private static final Past REBUILT =
            new Past(null, List.of(new Past.Run(Duration.ofDays(3), 1000, 100_000, inserted(500_000))));

    @Test
    void aRebuildIsUndoneOnceTheIndexIsAsBloatedAsBefore() {
        assertThat(REBUILT.undone(950, 100_000, inserted(530_000))).isEqualTo(new Past.Undone(Duration.ofDays(3), 0.3));
    }

    @ParameterizedTest
    @CsvSource({
        "still smaller, 850, 100000, 530000",
        "only grown with its rows, 1000, 130000, 530000",
        "lasted a whole turnover, 1000, 100000, 600001",
        "purged since, 600, 40000, 510000",
        "counters reset, 1000, 100000, 30000"
    })
    void otherwiseItIsNot(String why, long pages, long entries, long inserted) {
        assertThat(REBUILT.undone(pages, entries, inserted(inserted))).as(why).isNull();
    }

    private static Activity.Writes inserted(long rows) {
        return new Activity.Writes(rows, 0, 0, 0, 0);
    }
}
