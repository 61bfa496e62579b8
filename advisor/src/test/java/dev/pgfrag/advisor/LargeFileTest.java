package dev.pgfrag.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.pass.Pass;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.local.LocalPath;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.os.BlockFile;
import dev.pgfrag.storage.os.OsCache;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What only a file too large to be read whole goes through: the mapping and the OS cache.
class LargeFileTest {
    private static Cluster cluster;
    private static Path file;

    @BeforeAll
    static void createIndex() {
        cluster = Cluster.started();
        cluster.sql("""
                create table t (key text);
                create index t_key on t (key);
                insert into t select repeat(md5(n::text), 5 + n % 3) from generate_series(1, 140000) n""");
        file = cluster.file("t_key");
        cluster.stop().start();
    }

    @AfterAll
    static void removeCluster() {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"inspect", "verify", "advise"})
    void besideAServerTheCacheIsLeftAsItWas(String work) throws IOException {
        Index index = index(file);
        Segments segments =
                Segments.find(new LocalPath(file), index.files().orElseThrow().geometry());
        try (BlockFile blocks = BlockFile.open(segments, BlockFile.Access.NO_READAHEAD)) {
            blocks.sync();
            blocks.dropAll();
            for (int block = 1024; block < 2048; block++) {
                blocks.read(block);
            }
        }
        BitSet before = OsCache.cachedBlocks(segments).orElseThrow();

        Examination<?> examination = work.equals("advise")
                ? new Advisor(
                        Criteria.DEFAULT, WhatIf.UNCHANGED, true, _ -> Past.NONE, Sampling.NEVER, _ -> Thresholds.NONE)
                : Examination.of(Needs.of(work.equals("verify") ? Depth.VERIFIED : Depth.HEADERS), Reading::inspection);
        TestIndexes.one(index, examination);

        assertThat(before.cardinality())
                .as("the temporary directory has to be on a disk")
                .isEqualTo(1024);
        before.xor(OsCache.cachedBlocks(segments).orElseThrow());
        assertThat(before.cardinality()).as("blocks that came or went").isZero();
    }

    @Test
    void aPassKeepsAFewBytesAPage() throws IOException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Index index = index(file);
        try (Relation relation = index.pages().open()) {
            readHeaders(index, relation);
            long before = threads.getTotalThreadAllocatedBytes();

            readHeaders(index, relation);

            // The smallest object for each page would double the first part. The second is the views' buffers.
            assertThat(threads.getTotalThreadAllocatedBytes() - before)
                    .isLessThan(17L * relation.blockCount() + 60_000);
        }
    }

    @ParameterizedTest
    @CsvSource({"100, true", "100, false", "4000, true", "4000, false"})
    void aFileThatShrinksOrVanishesGivesAMessage(int blocks, boolean vanishes, @TempDir Path directory)
            throws IOException {
        Path copy = Files.write(directory.resolve("index"), Arrays.copyOf(Files.readAllBytes(file), blocks * 8192));
        Examination<Object> disturbed = Examination.of(Needs.of(Depth.NOTHING), reading -> {
            Files.write(copy, new byte[0]);
            if (vanishes) {
                Files.delete(copy);
            }
            return readHeaders(reading.index(), reading.relation());
        });

        assertThat(Survey.QUIET.run(inventory(copy), disturbed).errors())
                .map(Omission::reason)
                .containsExactly(
                        new Note.Failure("the file shrank or vanished while it was read, as after a REINDEX or DROP"));
    }

    private static Index index(Path path) {
        return inventory(path).indexes().getFirst();
    }

    private static Inventory inventory(Path path) {
        return TestIndexes.list(List.of(path), null, new Selection(List.of(), List.of(), false), StatedFacts.NONE);
    }

    private static Object readHeaders(Index index, Relation relation) throws IOException {
        OpenIndex open = new OpenIndex(index, relation, new Findings(true));
        try (var sink = new BTreeReader().sink(open, Needs.of(Depth.HEADERS), null)) {
            Pass.LAST.feed(open, false, sink::run);
            sink.finish();
            return sink;
        }
    }
}
