package dev.pgfrag.advisor.remedy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgfrag.advisor.Advisor;
import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.regrowth.Horizon;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.selection.IndexNote;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Tables whose rows an extension keeps in other tables.
class ShardedTablesTest {
    /// The columns that are read of the extensions' own catalogs, so that neither has to be installed.
    private static final String SHARDED = """
            create table pg_catalog.pg_dist_partition as select 'spread'::regclass as logicalrelid;
            create table pg_catalog.pg_dist_shard as select 'spread'::regclass as logicalrelid, 102008::int8 as shardid;
            create schema _timescaledb_catalog;
            create table _timescaledb_catalog.hypertable as
              select 1 as id, 'public'::name as schema_name, 'hyper'::name as table_name;
            grant usage on schema _timescaledb_catalog to public;
            grant select on pg_dist_partition, pg_dist_shard, _timescaledb_catalog.hypertable to public;
            alter table chunk inherit hyper;
            create index chunk_twin on chunk (a); create index shard_twin on spread_102008 (a);
            create index plain_twin on spread_7 (a);""";

    @Test
    void shardsAndChunksStayAndTheirParentsAreNotJudged() throws IOException {
        try (Cluster cluster = Cluster.started("allow_system_table_mods=on")) {
            cluster.sql("create user reader");
            for (String table : List.of("spread", "spread_102008", "spread_7", "hyper", "chunk")) {
                cluster.sql("""
                        create table %1$s as select n as a, n as b from generate_series(1, 9000) n;
                        create index %1$s_a on %1$s (a); grant select on %1$s to reader;""".formatted(table));
            }
            cluster.sql(SHARDED + "checkpoint");
            Advisor advisor =
                    TestIndexes.advisor(new Criteria(30, 1 << 20, Duration.ZERO, Horizon.DEFAULT), WhatIf.UNCHANGED);

            assertOnlyThePlainTableLosesAnIndex(new TestServer(cluster).run(tables(), Via.AUTO, advisor));
            assertOnlyThePlainTableLosesAnIndex(Survey.QUIET.run(
                    TestIndexes.list(List.of(cluster.data()), "postgres", tables(), StatedFacts.NONE), advisor));
        }
    }

    private static Selection tables() {
        List<Selection.Filter> filters = Stream.of("spread*", "hyper")
                .map(table -> new Selection.Filter(Selection.Scope.TABLE, NamePattern.relation(table)))
                .toList();
        return new Selection(filters, List.of(), false);
    }

    private static void assertOnlyThePlainTableLosesAnIndex(Report<Assessment> report) {
        assertThat(report.skipped())
                .extracting(one -> one.label().name(), Omission::reason)
                .containsExactly(tuple("public.hyper_a", new IndexNote.Hypertable()));
        assertThat(report.errors())
                .extracting(one -> one.label().name(), Omission::reason)
                .containsExactly(tuple("public.spread_a", new IndexNote.Distributed()));
        assertThat(report.indexes())
                .map(one -> one.index().label().name())
                .contains("public.chunk_twin", "public.shard_twin");
        for (Examined<Assessment> one : report.indexes()) {
            Advice advice = one.result().advice();
            assertThat(advice.reasons()).doesNotHaveAnyElementsOfTypes(Reason.Unused.class);
            assertThat(advice.remedies().isEmpty())
                    .isEqualTo(!one.index().label().name().equals("public.spread_7_a"));
        }
    }
}
