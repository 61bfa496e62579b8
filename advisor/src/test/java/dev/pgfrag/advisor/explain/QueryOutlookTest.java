package dev.pgfrag.advisor.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryOutlookTest {
    /// A bloated scan of 100 buffers in a query of 100 ms.
    @ParameterizedTest
    @CsvSource({
        "50, 0, 200, 0, INDEX_BLOAT",
        "5, 0, 200, 0, NONE",
        "50, 0, 12000, 0, NONE",
        "50, 100, 12000, 300, INDEX_BLOAT",
        ", 0, 200, 0, INDEX_BLOAT"
    })
    void aScanIsTheCauseOnlyWithAShareOfBothTimeAndPages(
            Double millis, int reads, int allBuffers, int allReads, Cause cause) {
        BufferUse own = new BufferUse(100, reads, null);
        QueryScan scan = new QueryScan(
                QueryScan.Kind.INDEX_ONLY,
                new QueryScan.Target("i", "t", null),
                Set.of(),
                List.of(),
                List.of(),
                1,
                null,
                new QueryScan.Rows(1000, 1000, 0, 0),
                own,
                null,
                millis);
        Fix fix = Fix.of(Cause.INDEX_BLOAT, List.of(), new BufferUse(10, 0, null));
        Diagnosis diagnosis = Diagnosis.ofTable(scan, fix);
        QueryPlan plan = new QueryPlan(
                new BufferUse(allBuffers, allReads, null),
                100.0,
                true,
                new QueryLedger(List.of()),
                List.of(scan),
                Set.of());

        assertThat(QueryOutlook.of(plan, List.of(diagnosis)).cause()).isEqualTo(cause);
    }
}
