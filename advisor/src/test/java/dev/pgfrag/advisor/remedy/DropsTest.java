package dev.pgfrag.advisor.remedy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.Successors;
import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.regrowth.Horizon;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Each table is one case. An index whose name ends in `_goes` is the one to drop, and all others have to stay.
class DropsTest {
    private static final String SUPERSEDED =
            """
            create table twins (a int, b text);
            create index twins_0_kept on twins (a, b);
            create index twins_goes on twins (a, b) with (fillfactor = 70);
            create index twins_also_goes on twins (a, b);
            create index twins_prefix_goes on twins (a);
            reindex index concurrently twins_0_kept;
            create table classes (a text, b varchar);
            create index on classes (a);
            create index on classes (a text_pattern_ops);
            create index on classes (a collate "POSIX");
            create index classes_goes on classes (a collate "POSIX");
            create index on classes (b, a text_pattern_ops);
            create index classes_pattern_goes on classes (b, a text_pattern_ops);
            create table collated (a text collate "POSIX", b int);
            create index on collated (a, b);
            create index on collated (a collate "default", b);
            create index collated_goes on collated (a collate "default");
            create index collated_own_goes on collated (a);
            create table ordered (a int, b int);
            create index on ordered (a, b);
            create index on ordered (b, a);
            create index on ordered (a, b desc);
            create index on ordered (a, b nulls first);
            create index on ordered (a desc nulls last, b nulls first);
            create index ordered_goes on ordered (a desc nulls last);
            create table partial (a int, b text);
            create index on partial (a);
            create index on partial (a) where b = 'x';
            create index on partial (a) where b = 'y';
            create index partial_goes on partial (a)   where   (b = 'x');
            create table long (a int, b text);
            create index on long (a) where b in (%1$s, 'one');
            create index on long (a) where b in (%1$s, 'two');
            create index long_goes on long (a)  where b in (%1$s, 'two');
            create table computed (a text, b text);
            create index on computed (lower(a), upper(b));
            create index on computed (lower(a), upper(a));
            create index on computed (lower(b));
            create index on computed ((a || '}'));
            create index computed_goes on computed (  lower(a));
            create index computed_sum_goes on computed (( a || '}'));
            create table included (a int, b int, c int, d int);
            create index on included (a, b) include (d);
            create index on included (a) include (c);
            create index included_goes on included (a) include (b, d);
            create index on included (c) include (d, a);
            create index on included (c, d);
            create table uniques (a int, b int, c int);
            create index uniques_plain_goes on uniques (a);
            create unique index on uniques (a);
            create unique index uniques_goes on uniques (a);
            create unique index on uniques (a, b);
            create unique index on uniques (c);
            alter table uniques add unique (c) deferrable;
            create table keyed (a int not null, b int not null);
            create unique index keyed_goes on keyed (a);
            alter table keyed add primary key (a);
            alter table keyed add constraint keyed_again unique (a);
            alter table keyed add exclude (b with =);
            create index on keyed (b, a);
            create table referenced (a int);
            create unique index on referenced (a);
            create table referrer (a int references referenced (a));
            alter table referenced add primary key (a);
            create table replicated (a int primary key);
            create unique index identity on replicated (a);
            alter table replicated replica identity using index identity;
            create table clustered (a int, b int);
            create index on clustered (a, b);
            create index clustering on clustered (a);
            alter table clustered cluster on clustering;
            create table parted (a int, b int) partition by range (a);
            create table part partition of parted for values from (0) to (9);
            create index on parted (a);
            create index on parted (a, b);
            create index part_goes on part (a, b);
            create table kinds (a int, b int);
            create index on kinds (a);
            create index on kinds using hash (a);
            create index on kinds using brin (a, b);
            create table failed (a int, b int);
            create index on failed (a);
            create index unfinished on failed (a, b);
            update pg_index set indisvalid = false where indexrelid = 'unfinished'::regclass;
            create table "Odd; name" ("a b" int, c text);
            create index on "Odd; name" ("a b", c);
            create index "Odd ""name_goes" on "Odd; name" ("a b") tablespace elsewhere;
            create index on "Odd; name" (c) where c <> E'line\\nbreak';
            create index break_goes on "Odd; name" (c) where c <> E'line\\nbreak';
            """.formatted(IntStream.range(0, 60).mapToObj(n -> "'v" + n + "'").collect(Collectors.joining(", ")));

    private static final String NULLS_NOT_DISTINCT = """
            create table strict (a int);
            create unique index on strict (a);
            create unique index on strict (a) nulls not distinct;
            create unique index strict_goes on strict (a) nulls not distinct;
            """;

    private static final String UNUSED = """
            create table owners (id int primary key);
            insert into owners select generate_series(1, 9000);
            create table things as select id as owner, id as a, id as b, id as c, id as d, id as e from owners;
            alter table things add foreign key (owner) references owners;
            create index things_owner on things (owner);
            create index things_idle on things (a);
            create index things_scanned on things (b);
            create unique index things_unique on things (c);
            create index things_successor on things (d, e);
            create index things_goes on things (d);
            create role reader login;
            set enable_seqscan = off;
            select count(*) from things where b = 1;
            """;

    private static final Criteria AT_ONCE = new Criteria(30, 1 << 20, Duration.ZERO, Horizon.DEFAULT);

    private static Cluster cluster;
    private static TestServer server;

    @BeforeAll
    static void start() throws IOException {
        cluster = Cluster.started();
        Path elsewhere = Cluster.own(Files.createDirectory(cluster.root().resolve("elsewhere")));
        cluster.sql("create tablespace elsewhere location '" + elsewhere + "';" + SUPERSEDED + UNUSED
                + (cluster.major() >= 15 ? NULLS_NOT_DISTINCT : ""));
        cluster.await("pg_stat_get_numscans('things_scanned'::regclass) > 0");
        server = new TestServer(cluster, "reader");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aRoleWithoutPrivilegesFindsTheNeedlessAndTheWayBack() throws IOException {
        Map<String, Remedy.Drop> drops = server.with("*", Via.ESTIMATE, DropsTest::drops);

        assertThat(drops.remove("things_idle")).isInstanceOf(Remedy.DropUnused.class);
        assertThat(drops.keySet()).containsExactlyInAnyOrderElementsOf(needless());
        assertThat(drops.get("twins_also_goes"))
                .isInstanceOfSatisfying(
                        Remedy.DropDuplicate.class,
                        drop -> assertThat(drop.kept().name()).isEqualTo("twins_0_kept"));
        assertThat(drops.get("twins_prefix_goes"))
                .isInstanceOfSatisfying(
                        Remedy.DropCovered.class,
                        drop -> assertThat(drop.kept().name()).isEqualTo("twins_0_kept"));
        assertThat(unspelled(drops)).containsExactly("break_goes");
        assertUndone(drops);
    }

    @Test
    void filesGiveTheSameButForScansAndExpressions() throws IOException {
        List<String> needless = needless();
        cluster.stop();
        Map<String, Remedy.Drop> drops;
        try {
            drops = drops(TestIndexes.in(cluster.data()));
        } finally {
            cluster.start();
        }

        assertThat(drops.keySet()).containsExactlyInAnyOrderElementsOf(needless);
        assertThat(unspelled(drops))
                .containsExactlyInAnyOrder(
                        "break_goes", "partial_goes", "long_goes", "computed_goes", "computed_sum_goes");
        assertUndone(drops);
    }

    @Test
    void anIndexIsComparedWithThoseThatAreNotSelected() throws IOException {
        assertThat(server.with("twins_goes", Via.ESTIMATE, DropsTest::drops)).containsOnlyKeys("twins_goes");
        assertThat(server.with("things_successor", Via.ESTIMATE, DropsTest::drops))
                .isEmpty();
    }

    @Test
    void aSuccessorThatCannotBeReadTakesOverNothing() throws IOException {
        Report<Assessment> report = server.with(
                "twins_goes",
                Via.ESTIMATE,
                indexes -> Survey.QUIET.run(
                        new Inventory(indexes, List.of(), List.of(), List.of(), Gaps.NONE),
                        TestIndexes.advisor(Criteria.DEFAULT, WhatIf.UNCHANGED)));
        Label kept = server.with(
                "twins_0_kept", Via.ESTIMATE, indexes -> indexes.getFirst().label());
        Report<Assessment> failed = report.failing(new Omission(kept, new Note.Failure("unreadable")));

        assertThat(Successors.vetted(report)
                        .indexes()
                        .getFirst()
                        .result()
                        .advice()
                        .remedies())
                .hasSize(1);
        assertThat(Successors.vetted(failed)
                        .indexes()
                        .getFirst()
                        .result()
                        .advice()
                        .remedies())
                .isEmpty();
    }

    @Test
    void aStandbyCallsNoIndexUnused() throws IOException {
        Path elsewhere = cluster.root().resolve("elsewhere");
        Path copy = Cluster.own(Files.createDirectory(cluster.root().resolve("copy")));
        try (Cluster standby =
                cluster.backup("-R", "-T", elsewhere + "=" + copy).start()) {
            assertThat(new TestServer(standby).with("things_*", Via.ESTIMATE, DropsTest::drops))
                    .containsOnlyKeys("things_goes");
        }
    }

    /// Drops each index and brings it back. One whose statement has to be asked for is left standing.
    private static void assertUndone(Map<String, Remedy.Drop> drops) {
        String definitions = "select indexdef, tablespace from pg_indexes where schemaname = 'public' order by 1";
        String before = cluster.sql(definitions);
        StringBuilder script = new StringBuilder();
        drops.forEach((name, drop) -> {
            if (drop.restore().isQuery()) {
                assertThat(cluster.sql(drop.restore().sql())).startsWith("CREATE INDEX " + name + " ON");
            } else {
                script.append(drop.sql().getFirst()).append(drop.restore().sql());
            }
        });
        cluster.sql(script.toString());
        assertThat(cluster.sql(definitions)).isEqualTo(before);
    }

    private static Stream<String> unspelled(Map<String, Remedy.Drop> drops) {
        return drops.keySet().stream().filter(name -> drops.get(name).restore().isQuery());
    }

    private static List<String> needless() {
        return cluster.sql("select relname from pg_class where relname ~ '_goes$'")
                .lines()
                .toList();
    }

    private static Map<String, Remedy.Drop> drops(List<Index> indexes) throws IOException {
        Map<String, Remedy.Drop> drops = new TreeMap<>();
        for (Index index : indexes) {
            if (index.method() == AccessMethod.BTREE) {
                for (Remedy remedy : TestIndexes.assess(index, AT_ONCE, WhatIf.UNCHANGED)
                        .advice()
                        .remedies()) {
                    if (remedy instanceof Remedy.Drop drop) {
                        drops.put(index.label().relation().name(), drop);
                    }
                }
            }
        }
        return drops;
    }
}
