package dev.pgfrag.advisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.PageEditor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Hash, GiST, SP-GiST and BRIN indexes, and one of an extension's method, against what a real server says and builds.
class OtherMethodsTest {
    private static final List<String> JUDGED = List.of("t_hash", "t_skewed", "t_gist", "t_spgist", "t_brin");
    private static final Criteria ANY_SIZE = new Criteria(30, 0);
    private static final Map<String, Path> FILES = new HashMap<>();
    private static final Map<String, Long> REBUILT = new HashMap<>();

    private static Cluster cluster;
    private static TestServer server;

    @TempDir
    Path directory;

    @BeforeAll
    static void start() {
        cluster = Cluster.started("autovacuum=off");
        server = new TestServer(cluster);
        cluster.sql("""
                create extension bloom; create role reader login; select setseed(0.5);
                create table t (id int, few int, place box);
                insert into t select n, n % 9, box(p, p + point(1, 1))
                  from generate_series(1, 12000) n, lateral (select point(random() * 500 + 0 * n, random() * 500)) s (p);
                create index t_hash on t using hash (id);
                create index t_skewed on t using hash (few);
                create index t_gist on t using gist (place);
                create index t_spgist on t using spgist (place);
                create index t_brin on t using brin (id) with (pages_per_range = 1);
                create index t_bloom on t using bloom (few);
                delete from t where random() < 0.6; vacuum analyze t; delete from t where id % 10 = 0;
                grant select on t to reader;

                create table log (note text, at bigint, pad text default repeat('x', 200)) with (autovacuum_enabled = off);
                insert into log select 'early', generate_series(1, 3000);
                create index log_widened on log using brin (at) with (pages_per_range = 2);
                delete from log where at % 2 = 0; vacuum log;
                insert into log select 'late', generate_series(3001, 4500);
                delete from log where note = 'early'; vacuum log;

                create table late (id int, pad text default repeat('x', 200));
                create index late_brin on late using brin (id) with (pages_per_range = 1);
                create index late_hash on late using hash (id) with (fillfactor = 100);
                insert into late select generate_series(1, 4500); analyze late;

                create table fresh as select int4range(3 * n, 3 * n + 2) as span from generate_series(1, 12000) n;
                create index fresh_gist on fresh using gist (span);
                create index fresh_spgist on fresh using spgist (span);

                create table stale as select generate_series(1, 12000) as id;
                create index stale_hash on stale using hash (id); delete from stale where id % 4 > 0;
                create table grown (id int); create index grown_hash on grown using hash (id) where id < 10;
                insert into grown select generate_series(1, 12000); analyze grown;

                create table twins (id int, span int4range);
                create index twins_a on twins using brin (id) with (pages_per_range = 4);
                create index twins_b on twins using brin (id) with (pages_per_range = 4);
                create index twins_other on twins using brin (id);
                create index twins_narrow on twins using bloom (id) with (length = 32);
                create index twins_same on twins using bloom (id) with (length = 32)""");
        // A build writes the table's counts in place, and the size of a hash index depends on them.
        String counts = cluster.sql(
                "select format('update pg_class set reltuples = %s where oid = %s', reltuples, oid) from pg_class where relname = 't'");
        for (String index : JUDGED) {
            FILES.put(index, cluster.file(index));
            REBUILT.put(
                    index,
                    Long.valueOf(cluster.sql(
                            "begin; reindex index %1$s; select pg_relation_size('%1$s') / 8192; rollback; %2$s"
                                    .formatted(index, counts))));
        }
        cluster.checkpoint();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"FILES", "PAGES", "PGSTATINDEX"})
    void theFiguresAreThoseOfPgstathashindex(Via route) throws IOException {
        Selection hash = new Selection(List.of(), List.of(), false, Set.of("hash"));
        Report<Inspection> report = server.run(hash, route, TestIndexes.INSPECT);

        assertThat(report.indexes()).hasSize(5);
        for (Examined<Inspection> one : report.indexes()) {
            Map<String, Double> expected = new HashMap<>();
            cluster.sql("select key, round(value::numeric, 2) from json_each_text(to_json(pgstathashindex('"
                            + one.index().label().name() + "')))")
                    .lines()
                    .map(line -> line.split("\\|", -1))
                    .forEach(column -> expected.put(column[0], Double.valueOf(column[1])));
            Map<String, Double> found = new HashMap<>();
            one.result().methodStats().columns().forEach((column, value) -> found.put(column, value.doubleValue()));

            assertThat(found).isEqualTo(expected);
            assertThat(one.result().stats()).isNull();
        }
    }

    @ParameterizedTest
    @CsvSource({"postgres, FILES", "postgres, PAGES", "reader, AUTO"})
    void forecastsAgreeWithRealRebuilds(String role, Via route) throws IOException {
        Map<String, Assessed> indexes = server.as(role).assess("t_*", route, ANY_SIZE, WhatIf.UNCHANGED);

        for (String name : JUDGED) {
            Assessed index = indexes.get(name);
            long real = REBUILT.get(name);
            assertThat(index.inspection().damage()).isEmpty();
            assertThat(index.inspection().doubts()).isEmpty();
            if (name.equals("t_spgist") && role.equals("reader")) {
                // Some builds leave SP-GiST leaves as empty as these are.
                assertThat(index.rebuild()).isNull();
                assertThat(index.advice().verdict()).isEqualTo(Verdict.KEEP);
                continue;
            }
            Forecast forecast = index.rebuild().forecast();
            assertThat(real).as(name).isBetween(forecast.pagesLow(), forecast.pagesHigh());
            assertThat(forecast.pages()).as(name).isCloseTo(real, within(1 + real / (name.contains("gist") ? 6 : 10)));
            assertThat(index.advice().lastingBytes()).isZero();
        }
    }

    @Test
    void aFreshIndexIsKeptHoweverEmptyItsBuildLeftIt() throws IOException {
        Map<String, Assessed> indexes = server.assess("fresh_*", Via.PAGES, ANY_SIZE, WhatIf.UNCHANGED);

        assertThat(indexes.values()).map(index -> index.advice().verdict()).containsExactly(Verdict.KEEP, Verdict.KEEP);
        assertThat(indexes.get("fresh_spgist").inspection().kinds())
                .map(Inspection.PagesOfKind::kind)
                .contains(PageType.META, PageType.INTERNAL, PageType.LEAF);
    }

    static Stream<Arguments> cures() {
        return Stream.of(
                Arguments.of("late_brin", Remedy.Summarize.class),
                Arguments.of("late_hash", Remedy.MoreBuckets.class),
                Arguments.of("log_widened", Remedy.NarrowRanges.class));
    }

    @ParameterizedTest
    @MethodSource("cures")
    void aCureIsNeedlessOnceItHasRun(String index, Class<? extends Remedy> kind) throws IOException {
        Criteria criteria = new Criteria(30, 64 << 10);
        Remedy remedy = assess(index, Via.PAGES, criteria).advice().remedies().getFirst();
        assertThat(remedy).isInstanceOf(kind);

        remedy.sql().forEach(cluster::sql);
        cluster.checkpoint();

        assertThat(assess(index, Via.PAGES, criteria).advice().remedies()).isEmpty();
    }

    @Test
    void aHashBuildMakesRoomForEveryRowThatThePlannerExpects() throws IOException {
        Assessed grown = server.assess("grown_hash", Via.PAGES);
        Assessed stale = assess("stale_hash", Via.FILES, ANY_SIZE);

        assertThat(grown.advice().reasons().getFirst()).isInstanceOf(Reason.Grows.class);
        assertThat(cluster.sql("reindex index grown_hash; select pg_relation_size('grown_hash') / 8192"))
                .asLong()
                .isEqualTo(grown.rebuild().forecast().pages());
        assertThat(stale.advice().reasons().getFirst())
                .matches(reason -> reason instanceof Reason.DeadEntries dead && dead.thenRebuild());
        assertThat(cluster.sql("vacuum stale; reindex index stale_hash; select pg_relation_size('stale_hash') / 8192"))
                .asLong()
                .isEqualTo(stale.rebuild().pagesAfterVacuum());
    }

    @Test
    void onlyAnIndexWithTheSameOptionsIsADuplicate() throws IOException {
        Map<String, Remedy.DropDuplicate> drops = new HashMap<>();
        server.assess("twins_*", Via.AUTO, Criteria.DEFAULT, WhatIf.UNCHANGED).forEach((name, index) -> {
            for (Remedy remedy : index.advice().remedies()) {
                if (remedy instanceof Remedy.DropDuplicate drop) {
                    drops.put(name, drop);
                }
            }
        });

        assertThat(drops).containsOnlyKeys("twins_b", "twins_same");
        drops.forEach((name, drop) -> {
            String definition = "select pg_get_indexdef('" + name + "'::regclass)";
            String before = cluster.sql(definition);
            cluster.sql(drop.sql().getFirst() + drop.restore().sql());
            assertThat(cluster.sql(definition)).isEqualTo(before);
        });
    }

    @Test
    void aCompressedBackupGivesWhatTheFilesGive() throws IOException {
        Path backup = cluster.root().resolve("backup");
        cluster.tool("pg_basebackup", "-D", backup.toString(), "-Ft", "-Z1", "-Xnone", "-cfast", "--no-sync")
                .checked();

        Report<Inspection> packed = Survey.QUIET.run(
                TestIndexes.list(List.of(backup), "postgres", TestServer.matching("t_*"), StatedFacts.NONE),
                TestIndexes.INSPECT);
        Report<Inspection> files = server.survey("t_*", Via.FILES, TestIndexes.INSPECT);

        assertThat(packed.indexes()).hasSize(6).zipSatisfy(files.indexes(), (one, other) -> {
            assertThat(one.result().kinds()).isEqualTo(other.result().kinds());
            assertThat(one.result().methodStats()).isEqualTo(other.result().methodStats());
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"t_skewed", "t_gist", "t_spgist", "t_brin"})
    void aLostPageIsDamage(String index) throws IOException {
        Path file = Files.copy(FILES.get(index), directory.resolve(index));
        assertThat(TestIndexes.one(TestIndexes.in(file).getFirst(), TestIndexes.VERIFY)
                        .isDamaged())
                .isFalse();
        PageEditor editor = new PageEditor(file);
        editor.page(2).put(new byte[PageEditor.SIZE]);
        editor.save();

        assertThat(TestIndexes.one(TestIndexes.in(file).getFirst(), TestIndexes.INSPECT)
                        .result()
                        .damage())
                .anyMatch(damage -> damage.problem().contains("leads to block 2, which is all zero"));
    }

    private static Assessed assess(String index, Via route, Criteria criteria) throws IOException {
        return server.assess(index, route, criteria, WhatIf.UNCHANGED).get(index);
    }
}
