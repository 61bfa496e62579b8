package dev.pgfrag.advisor.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pgfrag.advisor.Assessed;
import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The estimates of WAL and peak disk against a real REINDEX whose sort does not fit in memory.
class RebuildCostTest {
    private static Cluster cluster;
    private static Map<String, Assessed> forecasts;

    @BeforeAll
    static void forecast() throws IOException {
        cluster = Cluster.started();
        cluster.sql("""
                create table t as
                select hashint8(n) as number, md5(n::text) as word, n % 100 as kind from generate_series(1, 150000) n;
                create index numbers on t (number);
                create index words on t (word);
                create index half_full on t (number) with (fillfactor = 50);
                create index duplicates on t (kind);
                vacuum (freeze) t""");
        forecasts = TestIndexes.assessAll(cluster.stop().data());
        // Without full-page writes, the catalog pages that a rebuild touches add next to nothing.
        cluster.start("wal_level=replica", "full_page_writes=off", "maintenance_work_mem=2MB", "log_temp_files=0");
    }

    @AfterAll
    static void removeCluster() {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"numbers", "words", "half_full", "duplicates"})
    void walAndPeakDiskAreThoseOfARealRebuild(String index) {
        String start = cluster.sql("select pg_current_wal_insert_lsn()");
        String log = cluster.tool("psql", "-X", "-c", "set client_min_messages = log", "-c", "reindex index " + index)
                .err();
        long wal = number("select pg_current_wal_insert_lsn() - '" + start + "'");
        long sortFiles = Pattern.compile("temporary file: .* size (\\d+)")
                .matcher(log)
                .results()
                .mapToLong(file -> Long.parseLong(file.group(1)))
                .sum();
        long peak = sortFiles + number("select pg_relation_size('" + index + "')");

        Rebuild rebuild = forecasts.get(index).rebuild();
        assertThat(sortFiles).as(log).isPositive();
        assertThat(rebuild.walBytes(forecasts.get(index).index())).as("WAL").isCloseTo(wal, withinPercentage(3));
        assertThat(rebuild.peakDiskBytes()).as("peak disk").isCloseTo(peak, withinPercentage(3));
    }

    private static long number(String query) {
        return Long.parseLong(cluster.sql(query));
    }
}
