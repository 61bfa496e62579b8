package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.PageEditor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// A cleanly stopped cluster with checksums, in which one file at a time is damaged.
class BrokenClusterTest {
    private static final Map<String, Path> FILES = new HashMap<>();

    static Cluster cluster;

    @BeforeAll
    static void create() {
        cluster = Cluster.started();
        cluster.sql("create table t (n int primary key); insert into t select generate_series(1, 5000)");
        cluster.sql("create index large on t (n) with (fillfactor = 10)");
        FILES.put("large", cluster.file("large"));
        for (String name :
                List.of("t", "t_pkey", "pg_index", "pg_class", "pg_attribute", "pg_namespace", "pg_database")) {
            FILES.put(name, cluster.file(name));
        }
        // Nothing reads its rows in the catalogs afterwards, so they get no hint bits.
        cluster.sql("create table unhinted (n int primary key)");
        cluster.stop();
        FILES.put("pg_xact", cluster.data().resolve("pg_xact/0000"));
    }

    @AfterAll
    static void remove() {
        cluster.close();
    }

    @Test
    void itPassesWhileItIsWhole() {
        assertThat(check().exit()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "t_pkey", "pg_index", "pg_class", "pg_attribute", "pg_namespace", "pg_database"})
    void aFlippedBitIsFoundAnywhere(String relation) throws IOException {
        Random random = new Random(relation.hashCode());
        for (int trial = 0; trial < 3; trial++) {
            Pgfrag run = checkWith(relation, bytes -> {
                bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
                return bytes;
            });

            assertThat(run.exit()).isEqualTo(relation.equals("t_pkey") ? 2 : 3);
            assertThat(run.out() + run.err()).containsAnyOf("the checksum is", "header");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "pg_index, pg_index has no row for",
        "pg_class, pg_class has no row for",
        "pg_database, lists no database",
        "pg_xact, 0000 is missing"
    })
    void aZeroedPageIsAnError(String relation, String cause) throws IOException {
        Pgfrag run = checkWith(relation, bytes -> {
            Arrays.fill(bytes, 0, PageEditor.SIZE, (byte) 0);
            return bytes;
        });

        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err()).contains(cause);
    }

    @Test
    void aCommitLogThatLostItsLatestPartIsAnError() throws IOException {
        Pgfrag zeroed = checkWith("pg_xact", bytes -> Arrays.copyOf(Arrays.copyOf(bytes, 100), bytes.length));
        Pgfrag cut = checkWith("pg_xact", bytes -> Arrays.copyOf(bytes, 100));
        Pgfrag missing = checkWith("pg_xact", _ -> null);

        assertThat(zeroed.err()).contains("pg_xact/0000 is damaged: transaction");
        assertThat(cut.err()).contains("pg_xact/0000 has been cut short");
        assertThat(missing.err()).contains("pg_xact/0000 is missing");
        assertThat(List.of(zeroed, cut, missing)).allMatch(run -> run.exit() == 3);
    }

    @Test
    void aSampleVerifiesThePagesThatItDraws() throws IOException {
        Path file = FILES.get("large");
        byte[] whole = Files.readAllBytes(file);
        PageEditor flipped = new PageEditor(file);
        for (int block = 1; block < flipped.blocks(); block++) {
            flipped.page(block).put(2000, (byte) (flipped.page(block).get(2000) ^ 1));
        }
        flipped.save();
        Pgfrag run = Pgfrag.run("inspect", file, "--sample-pages", "20");
        Files.write(file, whole);

        assertThat(run.exit()).as(run.err()).isEqualTo(2);
        assertThat(run.out()).contains("the checksum is");
    }

    /// @param damage gives the file's new contents, or null to remove it
    private static Pgfrag checkWith(String name, UnaryOperator<byte[]> damage) throws IOException {
        Path file = FILES.get(name);
        byte[] whole = Files.readAllBytes(file);
        byte[] damaged = damage.apply(whole.clone());
        try {
            if (damaged == null) {
                Files.delete(file);
            } else {
                Files.write(file, damaged);
            }
            return check();
        } finally {
            Files.write(file, whole);
        }
    }

    private static Pgfrag check() {
        return Pgfrag.run("check", cluster.data(), "-d", "postgres");
    }
}
