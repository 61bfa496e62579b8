package dev.pgfrag.storage.offline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What a file is taken for, and why one that is no index is refused.
class BadTargetTest {
    private static final Map<String, Path> FILES = new HashMap<>();
    private static Cluster cluster;

    @TempDir
    Path directory;

    @BeforeAll
    static void createRelations() {
        cluster = Cluster.started();
        cluster.sql("""
                create table things as select n, array[n] as a, point(n, n) as p from generate_series(1, 2000) n;
                create index gin on things using gin (a);
                create index gist on things using gist (p);
                create index spgist on things using spgist (p);
                create index hash on things using hash (n);
                create index brin on things using brin (n);
                create sequence counter;
                vacuum""");
        for (String name : List.of("things", "gin", "gist", "spgist", "hash", "brin", "counter")) {
            FILES.put(name, cluster.file(name));
        }
        cluster.stop();
    }

    @AfterAll
    static void removeCluster() {
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource({"gin, GIN", "gist, GIST", "spgist, SPGIST", "hash, HASH", "brin, BRIN"})
    void otherIndexesAreKnownWithAndWithoutTheCatalog(String index, AccessMethod method) throws IOException {
        for (Path file : List.of(FILES.get(index), Files.copy(FILES.get(index), directory.resolve("copy")))) {
            assertThat(list(file).indexes()).map(Index::method).containsExactly(method);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            things  | a table's file, not an index
            counter | a sequence or other non-index file
            """)
    void otherRelations(String relation, String cause) throws IOException {
        assertRefused(FILES.get(relation), cause);
        assertRefused(Files.copy(FILES.get(relation), directory.resolve("copy")), cause);
    }

    @Test
    void otherForks() {
        assertRefused(Path.of(FILES.get("things") + "_fsm"), "a free space map, not an index");
        assertRefused(Path.of(FILES.get("things") + "_vm"), "a visibility map, not an index");
    }

    @Test
    void filesThatAreNoRelation() throws IOException {
        assertRefused(directory.resolve("missing"), "no such file or directory");
        assertRefused(Files.createFile(directory.resolve("empty")), "the file is empty");
        assertRefused(Files.writeString(directory.resolve("short"), "text"), "only 4 bytes");
        assertRefused(Files.writeString(directory.resolve("text"), "text".repeat(9000)), "not a PostgreSQL index");
        assertRefused(Files.write(directory.resolve("zero"), new byte[16384]), "the first page is all zero");
        assertRefused(Files.write(directory.resolve("INCREMENTAL.16384"), new byte[12]), "pg_combinebackup");
        assertRefused(directory, "not a data directory");
        assertRefused(cluster.data().resolve("base"), "did you mean " + cluster.data());
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aFifoIsNotWaitedFor() {
        Path fifo = directory.resolve("fifo");
        Program.run(List.of("mkfifo", fifo.toString()), "").checked();

        assertRefused(fifo, "not a regular file");
    }

    private static void assertRefused(Path target, String cause) {
        Inventory found = list(target);

        assertThat(found.indexes()).isEmpty();
        assertThat(found.errors()).map(Omission::label).containsExactly(Label.of(target));
        assertThat(((Note.Failure) found.errors().getFirst().reason()).cause())
                .hasLineCount(1)
                .contains(cause);
    }

    private static Inventory list(Path path) {
        return TestTargets.list(List.of(path), null, new Selection(List.of(), List.of(), false), StatedFacts.NONE);
    }
}
