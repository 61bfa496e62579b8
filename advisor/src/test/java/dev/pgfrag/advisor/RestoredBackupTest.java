package dev.pgfrag.advisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.cache.CacheExaminer;
import dev.pgfrag.advisor.cache.CacheSnapshot;
import dev.pgfrag.advisor.cache.Workload;
import dev.pgfrag.advisor.cache.Workload.Distribution;
import dev.pgfrag.advisor.cache.WorkloadSimulator;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.scan.Range;
import dev.pgfrag.advisor.scan.ScanNote;
import dev.pgfrag.advisor.scan.ScanRequest;
import dev.pgfrag.advisor.scan.TestScans;
import dev.pgfrag.advisor.scan.TimingObstacle;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.inspector.map.BlockRange;
import dev.pgfrag.inspector.map.PageMap;
import dev.pgfrag.inspector.map.Picture;
import dev.pgfrag.inspector.page.DecodedPage;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Readers;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.archive.Backup;
import dev.pgfrag.storage.archive.BackupNote;
import dev.pgfrag.storage.archive.Backups;
import dev.pgfrag.storage.archive.KeepingLimits;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.offline.PathTargets;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.testkit.BackupSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Each kind of backup, made by the real program, gives the results of its restored copy.
class RestoredBackupTest {
    private static BackupSource source;

    @BeforeAll
    static void start() {
        source = BackupSource.started();
    }

    @AfterAll
    static void stop() {
        source.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip:1", "lz4", "zstd"})
    void aBaseBackupEqualsItsUnpackedCopy(String compression) throws IOException {
        Path folder = source.tars(compression.replace(":", ""), "--compress=" + compression);

        assertSameResults(folder, source.unpack(folder));
        Backups backups = backups();
        Report<Assessment> report = Survey.QUIET.run(list(folder, backups), advisor());
        assertThat(report.notes())
                .anySatisfy(note -> assertThat(note).isInstanceOfSatisfying(BackupNote.BaseBackup.class, backup -> {
                    assertThat(backup.label()).isEqualTo(folder.getFileName().toString());
                    assertThat(backup.archive().toString()).contains("base.tar");
                    assertThat(backup.started()).matches("20\\d\\d-.*");
                }));
        assertThat(backups.open(folder).map(Backup::takeExtraPasses).orElse(List.of()))
                .isEmpty();
        ScanRequest request = TestScans.request(TestScans.forward(Io.READAHEAD), Range.ALL, false);
        assertThat(TestScans.scan(TestIndexes.named(folder, "events_pkey"), request, null)
                        .notes())
                .anyMatch(note -> note instanceof ScanNote.Modelled modelled
                        && modelled.why() instanceof TimingObstacle.InBackup);
    }

    @ParameterizedTest
    @CsvSource({"gz, n", "zst, y"})
    void eachPgBackRestBackupEqualsItsRestoredCopy(String compression, String bundles) throws IOException {
        Path repository = source.directory("repository-" + compression);
        assumeTrue(source.createStanza(repository, Map.of()), "pgBackRest is older than the server");
        for (String type : List.of("full", "diff", "incr")) {
            source.cluster().sql("update events set kind = kind + 1 where id % 97 = 0 and '" + type + "' <> 'incr'");
            source.pgBackRest(
                    repository,
                    "backup",
                    "--type=" + type,
                    "--compress-type=" + compression,
                    "--compress-level=1",
                    bundles.equals("y") ? "--repo1-bundle" : "--no-repo1-bundle");
        }
        Path full;
        try (Stream<Path> backups = Files.list(repository.resolve("backup/main"))) {
            full = backups.filter(backup -> backup.toString().endsWith("F"))
                    .findFirst()
                    .orElseThrow();
        }

        String latest =
                Files.readSymbolicLink(repository.resolve("backup/main/latest")).toString();

        assertSameResults(repository, restore(repository, latest));
        assertSame(full, restore(repository, full.getFileName().toString()), TestIndexes.INSPECT);
        assertThat(list(repository, backups()).notes())
                .anySatisfy(note -> assertThat(note).isInstanceOfSatisfying(BackupNote.PgBackRest.class, backup -> {
                    assertThat(backup.type()).isEqualTo("incr");
                    assertThat(backup.label()).startsWith(full.getFileName() + "_");
                }));

        Files.move(full, full.resolveSibling("elsewhere"));
        assertThat(Survey.QUIET
                        .run(list(repository, backups()), TestIndexes.INSPECT)
                        .errors())
                .anySatisfy(error -> assertThat(error.reason().toString())
                        .contains(full + ", a backup that this one refers to, is missing"));
    }

    private static Path restore(Path repository, String backup) {
        String name = repository.getFileName() + "-" + backup;
        Path data = source.directory(name);
        source.pgBackRest(
                repository,
                "restore",
                "--set=" + backup,
                "--pg1-path=" + data,
                "--tablespace-map-all=" + source.directory(name + "-far"));
        return data;
    }

    /// What `inspect --verify`, `advise`, `map --by age`, `cache` and `page` find.
    private static void assertSameResults(Path backup, Path restored) throws IOException {
        Examination<List<Object>> map = Examination.of(Needs.of(Depth.HEADERS).withPages(), RestoredBackupTest::cells);
        Examination<DecodedPage> page = Examination.of(
                Needs.of(Depth.NOTHING).withPages(),
                reading -> Readers.of(reading.index()).format().decode(reading.open(), 7, true, false));
        Workload lookups =
                new Workload(new Workload.Draws(Distribution.UNIFORM, null), 0, 0, 1, 1, Workload.Start.WARM);
        CacheExaminer cache = new CacheExaminer(
                new WorkloadSimulator(lookups, 128L << 20, WhatIf.UNCHANGED, true), new CacheSnapshot(List.of()));

        assertSame(backup, restored, TestIndexes.VERIFY);
        assertSame(backup, restored, advisor());
        assertSame(backup, restored, map);
        assertSame(backup, restored, cache, "public.events_hash", "public.events_kind");
        assertSame(backup, restored, page, "public.events_token");
    }

    private static List<Object> cells(Reading reading) throws IOException {
        Picture picture = Picture.of(reading.seen(), BlockRange.ALL, 1000, true);
        PageMap map = picture.map();
        return IntStream.range(0, map.size())
                .<Object>mapToObj(cell -> List.of(
                        map.cell(cell).firstBlock(),
                        map.cell(cell).kind(),
                        map.cell(cell).order(),
                        map.cell(cell).fill(),
                        picture.ages().recency().get(cell)))
                .toList();
    }

    /// @param names none for all
    private static <T> void assertSame(Path backup, Path restored, Examination<T> examination, String... names)
            throws IOException {
        assertThat(results(backup, examination, names)).isEqualTo(results(restored, examination, names));
    }

    /// All that is found of each index, but for where its file is.
    private static <T> List<List<Object>> results(Path target, Examination<T> examination, String... names)
            throws IOException {
        List<Selection.Filter> filters = Stream.of(names)
                .map(name -> new Selection.Filter(Selection.Scope.INDEX, NamePattern.relation(name)))
                .toList();
        Report<T> report = Survey.QUIET.run(
                TestIndexes.list(List.of(target), null, new Selection(filters, List.of(), false), StatedFacts.NONE),
                examination);
        assertThat(report.errors()).isEmpty();
        assertThat(report.hasDamage()).isFalse();
        assertThat(report.indexes()).isNotEmpty();
        return report.indexes().stream()
                .map(one -> List.of(one.index().definition(), one.inspection(), one.result(), one.assumptions()))
                .toList();
    }

    private static Inventory list(Path target, Backups backups) throws IOException {
        return PathTargets.list(
                List.of(target), null, new Selection(List.of(), List.of(), false), StatedFacts.NONE, backups);
    }

    private static Backups backups() {
        return new Backups(KeepingLimits.usual(), Throttle.NONE, Backups.Watcher.NONE);
    }

    private static Advisor advisor() {
        return TestIndexes.advisor(Criteria.DEFAULT, WhatIf.UNCHANGED);
    }
}
