package dev.pgfrag.inspector;

import static dev.pgfrag.inspector.Inspections.assertUnknown;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.selection.Selection;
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
        Report<Inspection> report = check();

        assertThat(report.indexes()).hasSize(3);
        assertThat(report.hasDamage()).isFalse();
        assertThat(report.errors()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "t_pkey", "pg_index", "pg_class", "pg_attribute", "pg_namespace", "pg_database"})
    void aFlippedBitIsFoundAnywhere(String relation) throws IOException {
        Random random = new Random(relation.hashCode());
        for (int trial = 0; trial < 3; trial++) {
            Report<Inspection> run = checkWith(relation, bytes -> {
                bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
                return bytes;
            });

            boolean inIndex = relation.equals("t_pkey");
            assertThat(run.hasDamage()).isEqualTo(inIndex);
            List<?> found = inIndex
                    ? run.indexes().stream()
                            .flatMap(one -> one.inspection().damage().stream())
                            .toList()
                    : run.errors();
            assertThat(found.toString()).containsAnyOf("the checksum is", "header");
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
        Report<Inspection> run = checkWith(relation, bytes -> {
            Arrays.fill(bytes, 0, PageEditor.SIZE, (byte) 0);
            return bytes;
        });

        assertUnknown(run, cause);
    }

    @Test
    void aCommitLogThatLostItsLatestPartIsAnError() throws IOException {
        Report<Inspection> zeroed =
                checkWith("pg_xact", bytes -> Arrays.copyOf(Arrays.copyOf(bytes, 100), bytes.length));
        Report<Inspection> cut = checkWith("pg_xact", bytes -> Arrays.copyOf(bytes, 100));
        Report<Inspection> missing = checkWith("pg_xact", _ -> null);

        assertUnknown(zeroed, "pg_xact/0000 is damaged: transaction");
        assertUnknown(cut, "pg_xact/0000 has been cut short");
        assertUnknown(missing, "pg_xact/0000 is missing");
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
        Inspection sampled = Inspections.sampled(file);
        Files.write(file, whole);

        assertThat(sampled.damage())
                .extracting(Damage::problem)
                .anyMatch(problem -> problem.contains("the checksum is"));
    }

    /// @param damage gives the file's new contents, or null to remove it
    private static Report<Inspection> checkWith(String name, UnaryOperator<byte[]> damage) throws IOException {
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

    private static Report<Inspection> check() {
        return Inspections.survey(
                cluster.data(), "postgres", new Selection(List.of(), List.of(), false), Depth.ENTRIES);
    }
}
