package dev.pgfrag.advisor.btree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgfrag.advisor.Advisor;
import dev.pgfrag.advisor.Assessed;
import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Postgres;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/// Whether a build deduplicates `char(n)` depends on the minor release, which only a running server tells.
class PaddedKeyTest {
    private static final Criteria ANY_SIZE = new Criteria(30, 0);

    @Test
    void aPaddedKeyGoesByTheServerOrGetsBothSizes() throws IOException {
        try (Cluster cluster = Cluster.created(Postgres.installed()).start()) {
            assumeTrue(cluster.major() >= 14);
            cluster.sql("""
                    create table t (code char(8)); create index t_code on t (code) with (fillfactor = 40);
                    insert into t select n % 5 from generate_series(1, 120000) n;
                    alter index t_code reset (fillfactor);
                    delete from t where (ctid::text::point)[1] > 100; vacuum analyze t; checkpoint""");

            Assessed connected = new TestServer(cluster)
                    .assess("t_code", Via.AUTO, ANY_SIZE, WhatIf.UNCHANGED)
                    .get("t_code");
            Index file = TestIndexes.named(cluster.stop().data(), "t_code");
            Assessed filed = TestIndexes.assess(file, ANY_SIZE, WhatIf.UNCHANGED);
            Assessment sampled = TestIndexes.one(
                            file,
                            new Advisor(
                                    ANY_SIZE,
                                    WhatIf.UNCHANGED,
                                    false,
                                    _ -> Past.NONE,
                                    Sampling.ofSize(20),
                                    _ -> Thresholds.NONE))
                    .result();
            long rebuilt = rebuiltPages(cluster.start());
            cluster.sql("alter index t_code set (deduplicate_items = off)");
            long plain = rebuiltPages(cluster);

            assertThat(connected.rebuild().forecast().pages()).isEqualTo(rebuilt);
            assertThat(connected.advice().reasons()).doesNotHaveAnyElementsOfTypes(Reason.TwoSizes.class);
            assertThat(filed.rebuild().forecast().pagesLow()).isLessThanOrEqualTo(rebuilt);
            assertThat(filed.rebuild().forecast().pagesHigh()).isGreaterThanOrEqualTo(plain);
            if (rebuilt < plain) {
                assertThat(connected.advice().verdict()).isEqualTo(Verdict.REBUILD);
                assertThat(filed.advice().verdict()).isEqualTo(Verdict.KEEP);
                assertThat(filed.advice().reasons()).singleElement().isInstanceOf(Reason.TwoSizes.class);
                assertThat(sampled.rebuild().forecast().basis()).isEqualTo(Basis.PAGE_SAMPLE);
                assertThat(sampled.advice().reasons()).hasAtLeastOneElementOfType(Reason.TwoSizes.class);
            }
        }
    }

    private static long rebuiltPages(Cluster cluster) {
        return Long.parseLong(cluster.sql("reindex index t_code; select pg_relation_size('t_code') / 8192"));
    }
}
