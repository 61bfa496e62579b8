package dev.pgfrag.advisor.remedy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexSqlTest {
    /// An empty minor version is a data directory's.
    @ParameterizedTest
    @CsvSource({"12, 3, false", "12, 9, true", "13, , false", "14, 3, false", "14, 4, true", "15, , true"})
    void anIndexIsMadeConcurrentlyOnlyWhereThatIsKnownToBeSafe(int major, Integer minor, boolean safe)
            throws IOException {
        Index sample = TestIndexes.sample("orders_pkey");
        IndexSql sql = IndexSql.of(Index.of(
                Selection.Chosen.among(List.of(), sample.definition(), false),
                new ServerVersion(major, minor),
                null,
                sample.source()));

        assertThat(List.of(sql.restore().sql(), sql.excludeNulls(List.of()).getFirst()))
                .allMatch(create ->
                        create.startsWith("CREATE UNIQUE INDEX " + (safe ? "CONCURRENTLY " : "") + "orders_pkey"));
        assertThat(sql.restore().unsafe() == null).isEqualTo(safe);
    }
}
