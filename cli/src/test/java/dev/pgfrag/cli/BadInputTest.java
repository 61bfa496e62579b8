package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Each wrong target gets one line that names the file and the cause.
class BadInputTest {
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
                create table nothing (n int);
                create index leafless on nothing (n);
                vacuum""");
        for (String name : List.of("things", "gin", "gist", "spgist", "hash", "brin", "counter", "leafless")) {
            FILES.put(name, cluster.file(name));
        }
        cluster.stop();
    }

    @AfterAll
    static void removeCluster() {
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            things  | a table's file, not an index
            counter | a sequence or other non-index file
            gin     | a GIN index, not a B-tree
            gist    | a GiST index, not a B-tree
            spgist  | SP-GiST index, not a B-tree
            hash    | a hash index, not a B-tree
            brin    | a BRIN index, not a B-tree
            """)
    void otherRelations(String relation, String cause) throws IOException {
        Path file = FILES.get(relation);
        assertRefused(Files.copy(file, directory.resolve("copy")), cause);

        Pgfrag inPlace = Pgfrag.run("inspect", file);
        assertThat(inPlace.exit()).isEqualTo(3);
        assertThat(inPlace.err()).hasLineCount(1).contains(cause);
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
        assertRefused(Pgfrag.SHOP.resolve("base"), "did you mean " + Pgfrag.SHOP);
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aFifoIsNotWaitedFor() {
        Path fifo = directory.resolve("fifo");
        Program.run(List.of("mkfifo", fifo.toString()), "").checked();

        assertRefused(fifo, "not a regular file");
    }

    @Test
    void aDeniedPermission() throws IOException {
        Path file = Files.copy(Pgfrag.sample("jobs_pkey"), directory.resolve("secret"));
        Files.setPosixFilePermissions(file, Set.of());
        // Root without the capabilities that override permissions.
        List<String> command = new ArrayList<>(
                Program.ROOT ? List.of("setpriv", "--bounding-set=-dac_override,-dac_read_search") : List.of());
        command.addAll(Pgfrag.process(List.of(), "inspect", file));

        assertThat(Program.run(command, "")).isEqualTo(new Program(3, "", "pgfrag: " + file + ": permission denied\n"));
    }

    @Test
    void aBadTargetDoesNotStopTheOthers() throws IOException {
        Pgfrag run =
                Pgfrag.run("inspect", "--format", "json", directory.resolve("missing"), Pgfrag.sample("jobs_pkey"));

        assertThat(run.exit()).isEqualTo(3);
        assertThat(Pgfrag.names(run.json().get("indexes"))).containsExactly("public.jobs_pkey");
        assertThat(Pgfrag.names(run.json().get("errors")))
                .containsExactly(directory.resolve("missing").toString());
    }

    @Test
    void otherIndexTypesOfADirectoryAreOnlySkipped() {
        Pgfrag run = Pgfrag.run("inspect", "--format", "json", cluster.data());

        assertThat(run.exit()).isZero();
        assertThat(Pgfrag.names(run.json().get("skipped")))
                .containsExactly("public.brin", "public.gin", "public.gist", "public.hash", "public.spgist");
        assertThat(Pgfrag.run("inspect", cluster.data(), "-i", "gin").exit()).isEqualTo(3);
    }

    @Test
    void anIndexWithoutLeavesIsFine() {
        JsonNode index = Pgfrag.json("advise", FILES.get("leafless")).at("/indexes/0");
        Pgfrag text = Pgfrag.run("inspect", FILES.get("leafless"));

        assertThat(index.at("/stats/avg_leaf_density").isNull()).isTrue();
        assertThat(index.at("/stats/leaf_fragmentation").isNull()).isTrue();
        assertThat(index.at("/rebuild/pages").asInt()).isOne();
        assertThat(index.at("/advice/verdict").asText()).isEqualTo("keep");
        assertThat(text.exit()).isZero();
        assertThat(text.out()).containsPattern("avg_leaf_density +n/a").doesNotContain("NaN");
    }

    private static void assertRefused(Path target, String cause) {
        for (String command : List.of("inspect", "advise")) {
            Pgfrag run = Pgfrag.run(command, target);
            assertThat(run.exit()).isEqualTo(3);
            assertThat(run.out()).isEmpty();
            assertThat(run.err())
                    .hasLineCount(1)
                    .startsWith("pgfrag: " + target + ": ")
                    .contains(cause);
        }
    }
}
