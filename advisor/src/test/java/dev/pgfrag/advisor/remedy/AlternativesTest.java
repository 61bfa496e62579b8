package dev.pgfrag.advisor.remedy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgfrag.advisor.Advisor;
import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.Unseen;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Each promise is held against what the remedy's own statements leave on the server.
class AlternativesTest {
    private static final Criteria SMALL = new Criteria(30, 100_000);

    private static final String SCHEMA = """
            create type pair as (x int, y int);
            create table t as
              select g as id, case when g % 9 = 0 then md5(g::text) end as rare, g % 7 as common,
                     case when g % 3 > 0 then g end as usual, case when g % 9 = 0 then (g, null)::pair end as pair
                from generate_series(1, 40000) g;
            create index last on t (rare, id);
            create index first on t (rare desc) include (id);
            create index computed on t (upper(rare), id) where common > 0;
            create index unmerged on t (common) with (deduplicate_items = off);
            create index distinct_keys on t (id) with (deduplicate_items = off);
            create index few_nulls on t (usual, id);
            create index second_null on t (id desc, rare);
            create index of_rows on t (pair, id);
            create unique index unique_keys on t (rare nulls first, id);
            create index successor on t (rare text_pattern_ops, id);
            create index covered on t (rare text_pattern_ops);
            vacuum analyze t;
            create table jobs as select g as id, array[md5(g::text)] as tags, point(g, g) as place from generate_series(1, 9000) g;
            create table full_jobs as table jobs;
            create index on jobs (id);
            create index on full_jobs (id);
            delete from jobs where id % 100 > 0;
            vacuum jobs, full_jobs;
            create extension pg_freespacemap;
            checkpoint;
            """;

    private static Cluster cluster;
    private static TestServer server;

    @BeforeAll
    static void start() {
        assumeTrue(Postgres.installed().major() >= 13, "deduplication came with 13");
        cluster = Cluster.started("log_statement=all");
        cluster.sql(SCHEMA);
        server = new TestServer(cluster);
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void aSmallerBuildHasThePromisedSize() throws IOException {
        Map<String, Remedy> exact = builds(Via.FILES, Sampling.NEVER);
        Map<String, Remedy> sampled = builds(Via.FILES, Sampling.ofSize(20));
        Map<String, Remedy> estimated = builds(Via.ROWS, Sampling.NEVER);

        assertThat(exact).containsOnlyKeys("last", "first", "computed", "unmerged");
        assertThat(sampled).containsOnlyKeys(exact.keySet());
        assertThat(estimated).containsOnlyKeys("last", "first", "unmerged");
        exact.forEach((name, remedy) -> {
            String size = "select sum(pg_relation_size(indexrelid)) from pg_index where indrelid = 't'::regclass;";
            long before = Long.parseLong(cluster.sql(size));
            long saved = before - Long.parseLong(cluster.sql(String.join("\n", remedy.sql()) + size));
            assertThat(remedy.savesBytes()).as(name).isEqualTo(saved);
            assertThat(sampled.get(name).savesBytes()).as(name).isCloseTo(saved, withinPercentage(6));
            assertThat(estimated.getOrDefault(name, remedy).savesBytes())
                    .as(name)
                    .isCloseTo(saved, withinPercentage(6));
        });
        assertThat(builds(Via.FILES, Sampling.NEVER)).isEmpty();
        cluster.sql(((Remedy.ExcludeNulls) exact.get("last")).restore().sql());
        assertThat(builds(Via.FILES, Sampling.NEVER)).containsOnlyKeys("last");
    }

    @Test
    void theForecastAndTheRemedyTakeOneQueryOnRowsEach() throws IOException {
        Path log = cluster.root().resolve("log");
        long before = Files.readAllLines(log).size();

        server.with("distinct_keys", Via.ROWS, indexes -> survey(indexes, Sampling.NEVER));

        assertThat(Files.readAllLines(log).stream().skip(before).filter(line -> line.contains("with live as")))
                .hasSize(2);
    }

    @Test
    void rowsThatCannotBeReadAreNotedOnce() throws IOException {
        cluster.sql("""
                create user stranger; create table hidden as select generate_series(1, 20000) as id;
                create index hidden_id on hidden (id) with (deduplicate_items = off);
                grant select on hidden to stranger; alter table hidden enable row level security; vacuum analyze hidden""");

        Report<Assessment> report = new TestServer(cluster, "stranger")
                .with("hidden_id", Via.AUTO, indexes -> survey(indexes, Sampling.NEVER));

        assertThat(report.indexes().getFirst().result().rebuild()).isNotNull();
        assertThat(Unseen.of(report).orElseThrow().withoutRows()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"FILES", "PGSTATINDEX"})
    void aDrainedTableHasTheRoomThatItsMapRecords(Via via) throws IOException {
        List<Report.RoomyTable> tables = server.with(
                "*jobs_id_idx",
                via,
                indexes -> RoomyTables.addTo(survey(indexes, Sampling.NEVER), SMALL)
                        .roomyTables());

        assertThat(tables).extracting(one -> one.table().name().name()).containsExactly("jobs");
        assertThat(tables.getFirst().space().freeBytes())
                .isCloseTo(
                        Long.parseLong(cluster.sql("select sum(avail) from pg_freespace('jobs')")),
                        withinPercentage(1));
    }

    private static Map<String, Remedy> builds(Via via, Sampling sampling) throws IOException {
        Map<String, Remedy> remedies = new HashMap<>();
        cluster.sql("checkpoint");
        for (Examined<Assessment> one :
                server.with("*", via, indexes -> survey(indexes, sampling)).indexes()) {
            for (Remedy remedy : one.result().advice().remedies()) {
                if (remedy instanceof Remedy.ExcludeNulls || remedy instanceof Remedy.Deduplicate) {
                    remedies.put(one.index().label().relation().name(), remedy);
                }
            }
        }
        return remedies;
    }

    private static Report<Assessment> survey(List<Index> indexes, Sampling sampling) throws IOException {
        Report<Assessment> report = Survey.QUIET.run(
                new Inventory(indexes, List.of(), List.of(), List.of(), Gaps.NONE),
                new Advisor(SMALL, WhatIf.UNCHANGED, false, _ -> Past.NONE, sampling, _ -> Thresholds.NONE));
        assertThat(report.errors()).isEmpty();
        return report;
    }
}
