package dev.pgfrag.advisor.gin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pgfrag.advisor.Assessed;
import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.PageEditor;
import dev.pgfrag.testkit.Postgres;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// GIN's figures, forecasts and cures against a real server.
class GinTest {
    private static final int RIGHT_LINK = PageEditor.SIZE - 8;
    private static final int FLAGS = PageEditor.SIZE - 2;

    /// Keys that never return, dead rows, a pending list, NULLs, posting trees, several columns and a fresh build.
    private static final String TABLES = """
            create extension pgstattuple; create extension pageinspect;
            create extension btree_gin; create extension pg_trgm;
            select setseed(0.5);
            create table tasks (id int, args jsonb);
            insert into tasks select n, jsonb_build_object('token', md5(n::text), 'to', array['u' || n % 700, 'all'])
              from generate_series(1, 25000) n;
            create index gin_tasks on tasks using gin (args);
            create index gin_task_paths on tasks using gin (args jsonb_path_ops);
            delete from tasks where id <= 17000;
            vacuum analyze tasks;
            delete from tasks where id % 10 = 0;

            create table notes (id int, topic int2, tags int[], title text, words tsvector);
            create index gin_tags on notes using gin (tags) with (gin_pending_list_limit = 2000);
            insert into notes
            select n, nullif(n % 5, 0), case when n % 40 > 0 then array[n % 3, nullif(n % 7, 0), -(random() * 9000)::int] end,
                   left(md5(n::text), 5), array_to_tsvector(array['w' || exp(random() * 10)::int, 'v' || n / 3])
              from generate_series(1, 50000) n;
            create index gin_titles on notes using gin (topic, title gin_trgm_ops);
            create index gin_words on notes using gin (words);
            create index gin_nothing on notes using gin (tags) where id < 0;
            analyze notes;
            create role reader login;
            grant select on all tables in schema public to reader""";

    private static final List<String> INDEXES =
            List.of("gin_tasks", "gin_task_paths", "gin_tags", "gin_titles", "gin_words", "gin_nothing");

    private static Cluster cluster;
    private static Map<String, Assessed> stopped;
    private static Map<String, Long> rebuilt;

    @TempDir
    static Path files;

    @BeforeAll
    static void start() throws IOException {
        cluster = Cluster.created(Postgres.installed()).start("max_parallel_maintenance_workers=0");
        cluster.sql(TABLES);
        rebuilt = rebuilt();
        Path tags = cluster.file("gin_tags");
        cluster.stop();
        stopped = TestIndexes.assessAll(cluster.data());
        Files.copy(tags, files.resolve("tags"));
        cluster.start("max_parallel_maintenance_workers=0");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void theFiguresAreThoseOfPgstatginindex() {
        for (String name : INDEXES) {
            Inspection found = stopped.get(name).inspection();
            assertThat(found.damage()).as(name).isEmpty();
            assertThat(found.methodStats().columns().values().stream()
                            .map(String::valueOf)
                            .collect(Collectors.joining("|")))
                    .isEqualTo(cluster.sql("select * from pgstatginindex('" + name + "')"));
        }
    }

    @Test
    void aBuildInOnePassIsForecastToThePage() {
        INDEXES.forEach(
                name -> assertThat(stopped.get(name).rebuild().forecast().pages())
                        .as(name)
                        .isEqualTo(rebuilt.get(name)));
        assertThat(stopped.get("gin_tasks").rebuild().forecast().deadEntries()).isEqualTo(800 * 5);
    }

    @Test
    void theWalIsThatOfARealRebuild() {
        long real = Long.parseLong(cluster.sql("""
                begin; select pg_current_wal_insert_lsn() as before \\gset
                reindex index gin_words; select pg_current_wal_insert_lsn() - :'before'; rollback"""));
        Assessed words = stopped.get("gin_words");
        assertThat(words.rebuild().indexWalBytes(words.index())).isCloseTo(real, withinPercentage(5));
    }

    @Test
    void aHalfEmptyIndexThatIsFreshIsKept() {
        assertThat(stopped.get("gin_words").advice().verdict()).isEqualTo(Verdict.KEEP);
        assertThat(stopped.get("gin_tasks").advice().verdict()).isEqualTo(Verdict.REBUILD);
    }

    @Test
    void theServersMemoryDecidesTheFlushes() throws IOException {
        cluster.sql("alter role postgres set maintenance_work_mem = '1MB'");
        try {
            Map<String, Long> real = rebuilt();
            assertThat(real.get("gin_tasks")).isLessThan(rebuilt.get("gin_tasks") * 9 / 10);
            Map<String, Assessed> found = assess("postgres", Via.FILES);
            INDEXES.forEach(name -> assertNear(name, found.get(name), real.get(name), 2));
            assertThat(found.get("gin_tasks").rebuild().forecast().caveats())
                    .contains(new Caveat.BuildMemory(1 << 20, false, false));
        } finally {
            cluster.sql("alter role postgres reset maintenance_work_mem");
        }
    }

    @Test
    void growthIsCalledGrowth() throws IOException {
        cluster.sql("""
                create table grown (tags int[]);
                create index grown_tags on grown using gin (tags) with (fastupdate = off);
                insert into grown select array[hashint4(n)] from generate_series(1, 14000) n""");
        cluster.checkpoint();
        Assessed grown = new TestServer(cluster).assess("grown_tags", Via.FILES);
        assertThat(grown.advice().reasons()).hasAtLeastOneElementOfType(Reason.Grows.class);
    }

    @Test
    void selectAloneGivesAnEstimateAndScansNoIndex() throws IOException {
        Map<String, Assessed> found = assess("reader", Via.ROWS);
        for (String name : INDEXES) {
            assertThat(found.get(name).rebuild().forecast().basis()).isEqualTo(Basis.ROW_SAMPLE);
            assertNear(name, found.get(name), rebuilt.get(name), 15);
        }
        assertThat(cluster.sql("select sum(idx_scan) from pg_stat_user_indexes"))
                .isEqualTo("0");
    }

    @Test
    void aVerdictFromRowsDoesNotRestOnHowFarLongKeysCompress() throws IOException {
        cluster.sql("""
                create table texts as select n, array[repeat(md5(n::text), 30)] as keys from generate_series(1, 12000) n;
                create index long_keys on texts using gin (keys); grant select on texts to reader;
                delete from texts where n % 10 > 0; vacuum analyze texts; checkpoint""");
        Assessed byRows = new TestServer(cluster, "reader")
                .assess("long_keys", Via.ROWS, Criteria.DEFAULT, WhatIf.UNCHANGED)
                .get("long_keys");
        Assessed byFiles = new TestServer(cluster, "postgres")
                .assess("long_keys", Via.FILES, Criteria.DEFAULT, WhatIf.UNCHANGED)
                .get("long_keys");
        cluster.sql("drop table texts");

        assertThat(byFiles.rebuild().reclaimablePercent()).isGreaterThan(80);
        assertThat(byRows.rebuild()).isNull();
    }

    @Test
    void aCompressedBackupGivesTheSameForecast(@TempDir Path directory) throws IOException {
        Cluster.own(directory);
        cluster.tool(
                        "pg_basebackup",
                        "-D",
                        directory.resolve("b").toString(),
                        "-Ft",
                        "-Z1",
                        "-Xnone",
                        "-cfast",
                        "--no-sync")
                .checked();
        Assessed tags = TestIndexes.assess(TestIndexes.named(directory.resolve("b"), "gin_tags"));
        assertThat(tags.rebuild().forecast().pages()).isEqualTo(rebuilt.get("gin_tags"));
    }

    @Test
    void theCuresEmptyThePendingListAndKeepItShort() throws IOException {
        cluster.sql("""
                create table "it's" (tags int[]);
                create index "it's \\ long" on "it's" using gin (tags);
                insert into "it's" select array[1, 2, n % 9 + 3] from generate_series(1, 20000) n""");
        String name = "'\"it''s \\ long\"'";
        long pages = Long.parseLong(cluster.sql("select pending_pages from pgstatginindex(" + name + ")"));
        List<Remedy> cures = new TestServer(cluster)
                .assess("*long", Via.PGSTATINDEX, Criteria.DEFAULT, WhatIf.UNCHANGED)
                .values()
                .iterator()
                .next()
                .advice()
                .remedies();
        assertThat(cures).hasExactlyElementsOfTypes(Remedy.CleanPendingList.class, Remedy.PendingListLimit.class);
        assertThat(((Remedy.CleanPendingList) cures.getFirst()).pages()).isEqualTo(pages);

        assertThat(cluster.sql(String.join("\n", cures.getFirst().sql()))).isEqualTo(Long.toString(pages));
        cluster.sql(String.join("\n", cures.getLast().sql()));
        cluster.sql("insert into \"it's\" select array[1, 2, 3] from generate_series(1, 20000)");
        assertThat(cluster.sql("select pending_pages <= 33 from pgstatginindex(" + name + ")"))
                .isEqualTo("t");
    }

    @Test
    void pagesThatThePendingListTakesAgainAreNoLastingGain() {
        Assessed tags = stopped.get("gin_tags");
        assertThat(tags.rebuild().reclaimableBytes() - tags.rebuild().lastingBytes())
                .isEqualTo(Math.min(2000 * 1024, tags.rebuild().reclaimableBytes()))
                .isPositive();
    }

    @Test
    void writersCauseNoDamage() throws IOException {
        cluster.sql("""
                create table busy (id int, tags int[]);
                create index busy_tags on busy using gin (tags) with (gin_pending_list_limit = 64)""");
        String round = """
                insert into busy select n, array[n %% 2, n] from generate_series(%1$s * 9000, %1$s * 9000 + 8999) n;
                checkpoint; delete from busy where id < (%1$s - 2) * 9000; vacuum busy;
                """;
        CompletableFuture<String> writer = CompletableFuture.supplyAsync(() ->
                cluster.sql(IntStream.range(0, 10).mapToObj(round::formatted).collect(Collectors.joining())));
        do {
            for (Via via : List.of(Via.FILES, Via.PAGES)) {
                assertThat(new TestServer(cluster)
                                .assess("busy_tags", via)
                                .inspection()
                                .damage())
                        .isEmpty();
            }
        } while (!writer.isDone());
        writer.join();
    }

    @Test
    void brokenLinksAndListsAreDamage() throws IOException {
        PageEditor sound = new PageEditor(files.resolve("tags"));
        int leaf = sound.child(1, 1);
        int postings = IntStream.range(0, sound.blocks())
                .filter(block -> sound.page(block).get(FLAGS) == (byte) 0x83)
                .findFirst()
                .orElseThrow();
        int pending = sound.page(0).getInt(Page.HEADER_SIZE);
        assertThat(damage(file -> file.page(leaf).putInt(RIGHT_LINK, leaf)))
                .singleElement()
                .asString()
                .contains("has its place elsewhere");
        assertThat(damage(file -> file.page(pending).putInt(RIGHT_LINK, -1)))
                .singleElement()
                .asString()
                .contains("pending pages");
        assertThat(damage(file -> file.setChild(1, 2, postings)))
                .first()
                .asString()
                .contains("a leaf of a posting tree");
        // The first step begins here. A zero in a later byte of a step may only shorten it.
        assertThat(damage(file -> file.page(postings).put(40, (byte) 0)))
                .singleElement()
                .asString()
                .contains("does not decode");
        assertThat(damage(file -> file.tuple(leaf, 1).putShort(4, (short) 900)))
                .singleElement()
                .asString()
                .contains("900 rows");
    }

    /// With the catalog's columns, which decide how a key is read.
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void noDamageCausesACrashOrAHang() throws IOException {
        try (Cluster small = Cluster.created(Postgres.installed()).start()) {
            small.sql("""
                    create table t (a int[], b text[]);
                    insert into t select array[1, n % 400], array['k' || n % 150, null] from generate_series(1, 9000) n;
                    create index t_gin on t using gin (a, b);
                    insert into t select array[n], array['k' || n] from generate_series(1, 300) n""");
            Path file = small.file("t_gin");
            small.stop();
            byte[] sound = Files.readAllBytes(file);
            var index = TestIndexes.named(small.data(), "t_gin");
            Random random = new Random(1);
            int damaged = 0;
            int tries = Integer.getInteger("pgfrag.tries", 300);
            for (int n = 0; n < tries; n++) {
                Files.write(file, sound);
                PageEditor editor = new PageEditor(file);
                spoil(editor, random);
                editor.save();
                damaged += TestIndexes.assess(index).inspection().damage().isEmpty() ? 0 : 1;
            }
            assertThat(damaged).isStrictlyBetween(tries / 4, tries);
        }
    }

    /// Headers, links and flags are hit more often than chance would have it. The checksum is made right again.
    private static void spoil(PageEditor editor, Random random) {
        int block = random.nextInt(editor.blocks());
        ByteBuffer page = editor.page(block);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int tuple = page.getInt(PageEditor.pointer(1 + random.nextInt(20))) & 0x1FF0;
            int at = switch (random.nextInt(4)) {
                case 0 -> 12 + random.nextInt(64);
                case 1 -> RIGHT_LINK + random.nextInt(8);
                case 2 -> tuple + random.nextInt(16);
                default -> random.nextInt(PageEditor.SIZE);
            };
            page.put(at, (byte) random.nextInt(random.nextBoolean() ? 256 : editor.blocks()));
        }
        Page view = new Page();
        view.moveTo(page.array(), page.arrayOffset(), PageEditor.SIZE, block);
        page.putShort(Page.PD_CHECKSUM, (short) PageChecksum.of(view));
    }

    private static List<Damage> damage(Consumer<PageEditor> edit) throws IOException {
        Path copy = Files.write(files.resolve("16999"), Files.readAllBytes(files.resolve("tags")));
        PageEditor file = new PageEditor(copy);
        edit.accept(file);
        file.save();
        return TestIndexes.assess(TestIndexes.in(copy).getFirst()).inspection().damage();
    }

    private static Map<String, Assessed> assess(String role, Via via) throws IOException {
        cluster.checkpoint();
        return new TestServer(cluster, role).assess("gin_*", via, Criteria.DEFAULT, WhatIf.UNCHANGED);
    }

    private static void assertNear(String name, Assessed found, long real, int percent) {
        Forecast forecast = found.rebuild().forecast();
        assertThat(forecast.pages()).as(name).isCloseTo(real, withinPercentage(percent));
        assertThat(real).as(name).isBetween(forecast.pagesLow(), forecast.pagesHigh());
    }

    /// The indexes stay as they are.
    private static Map<String, Long> rebuilt() {
        return INDEXES.stream()
                .collect(Collectors.toMap(
                        name -> name,
                        name -> Long.valueOf(cluster.sql(
                                "begin; reindex index %1$s; select pg_relation_size('%1$s') / 8192; rollback"
                                        .formatted(name)))));
    }
}
