package dev.pgfrag.advisor.regrowth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CountersTest {
    /// The counters are a real server's, and only the time at which they are read is moved on.
    @Test
    void theirAgeGivesARateUnlessTheyAreYoungOrTheWritesHaveEnded() throws IOException {
        try (Cluster cluster = Cluster.started()) {
            cluster.sql("""
                    create table log (id int primary key, seen int); create index on log (seen);
                    insert into log select generate_series(1, 4000);
                    update log set seen = 1 where id <= 1000""");
            cluster.await("pg_stat_get_tuples_updated('log'::regclass) = 1000");
            Counters written = counters(cluster);
            cluster.sql("vacuum (index_cleanup on) log");
            cluster.await("pg_stat_get_dead_tuples('log'::regclass) = 0");

            assertThat(written.addedPerDay()).isNull();
            assertThat(rateAfterTenDays(written)).isCloseTo(500, within(1.0));
            assertThat(rateAfterTenDays(counters(cluster))).isZero();
        }
    }

    private static Counters counters(Cluster cluster) throws IOException {
        Index index = new TestServer(cluster).with("log_pkey", Via.ROWS, indexes -> indexes.getFirst());
        return new Counters(index, 4000, Past.NONE);
    }

    private static double rateAfterTenDays(Counters counters) {
        return counters.countedRate(
                counters.index().usage().counting().now().plus(Duration.ofDays(10)), Duration.ofHours(1));
    }
}
