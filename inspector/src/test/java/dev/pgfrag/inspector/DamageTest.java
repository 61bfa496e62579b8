package dev.pgfrag.inspector;

import static dev.pgfrag.testkit.PageEditor.LEFT;
import static dev.pgfrag.testkit.PageEditor.LEVEL;
import static dev.pgfrag.testkit.PageEditor.LOWER;
import static dev.pgfrag.testkit.PageEditor.RIGHT;
import static dev.pgfrag.testkit.PageEditor.SIZE;
import static dev.pgfrag.testkit.PageEditor.pointer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.PageEditor;
import dev.pgfrag.testkit.Pgstatindex;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Equal indexes, each changed in one way, before pgfrag, amcheck and pg_checksums.
///
/// Each has its root in block 3 and leaves in blocks 1, 2 and 4 to 15. From the third on, downlink `n` leads to
/// block `n + 1`.
class DamageTest {
    private static final int ROOT = 3;

    /// @param deep whether only the verifier finds it
    /// @param problem empty for a legal oddity
    record Change(String name, boolean deep, int block, String problem, Consumer<PageEditor> edit) {
        @Override
        public String toString() {
            return name;
        }
    }

    static List<Change> damage() {
        return List.of(
                new Change(
                        "header",
                        false,
                        6,
                        "impossible header: lower 9000",
                        f -> f.page(6).putShort(LOWER, (short) 9000)),
                new Change(
                        "metapage",
                        false,
                        0,
                        "not a B-tree metapage",
                        f -> f.page(0).putInt(24, 1)),
                new Change(
                        "root",
                        false,
                        0,
                        "the root is block 99, beyond",
                        f -> f.page(0).putInt(32, 99)),
                new Change(
                        "range",
                        false,
                        6,
                        "block 4294967280, beyond the last block 15",
                        f -> f.page(6).putInt(RIGHT, -16)),
                new Change(
                        "cycle",
                        false,
                        8,
                        "closes a cycle at block 5",
                        f -> f.page(8).putInt(RIGHT, 5)),
                new Change(
                        "self",
                        false,
                        8,
                        "closes a cycle at block 8",
                        f -> f.page(8).putInt(RIGHT, 8)),
                new Change(
                        "mutual",
                        false,
                        6,
                        "block 7, which links back to block 2",
                        f -> f.page(7).putInt(LEFT, 2)),
                new Change(
                        "level",
                        false,
                        6,
                        "a leaf claims level 1",
                        f -> f.page(6).putInt(LEVEL, 1)),
                new Change(
                        "root_level",
                        false,
                        0,
                        "on level 2 instead of 1",
                        f -> f.page(ROOT).putInt(LEVEL, 2)),
                new Change(
                        "zero",
                        false,
                        5,
                        "block 6, which is all zero",
                        f -> f.page(6).put(new byte[SIZE])),
                new Change("truncated", false, 9, "block 10, beyond the last block 9", f -> f.resize(10)),
                new Change(
                        "pointer",
                        true,
                        6,
                        "line pointer 5 (offset 8190",
                        f -> f.page(6).putShort(pointer(5), (short) 0x9FFE)),
                new Change(
                        "unused",
                        true,
                        6,
                        "line pointer 5 is unused",
                        f -> f.page(6).putInt(pointer(5), 0)),
                new Change(
                        "overlap",
                        true,
                        6,
                        "tuple 5 overlaps",
                        f -> f.page(6).putInt(pointer(5), f.page(6).getInt(pointer(4)))),
                new Change(
                        "tuple",
                        true,
                        6,
                        "the header of tuple 5",
                        f -> f.tuple(6, 5).putShort(6, (short) 64)),
                new Change("downlink", true, ROOT, "downlink 5 leads to block 9", f -> f.setChild(ROOT, 5, 9)),
                new Change("orphan", true, 15, "no downlink leads to this page", f -> f.removeItem(ROOT, 14)));
    }

    static List<Change> oddities() {
        return List.of(
                new Change("untouched", true, 0, "", _ -> {}),
                new Change("trailing_zeros", true, 0, "", f -> f.resize(20)),
                new Change("incomplete_split", true, 0, "", f -> f.unfinishSplit(ROOT, 5)),
                new Change("half_dead", true, 0, "", f -> f.makeHalfDead(ROOT, 5)));
    }

    private static Cluster cluster;
    private static final Map<String, Path> FILES = new HashMap<>();
    private static final Map<String, Program> AMCHECK = new HashMap<>();
    private static final Map<String, Pgstatindex> PGSTATINDEX = new HashMap<>();

    @BeforeAll
    static void changeIndexes() throws IOException {
        List<Change> changes =
                Stream.concat(damage().stream(), oddities().stream()).toList();
        cluster = Cluster.started();
        cluster.sql("create extension amcheck; create table t as select generate_series(1, 5000) n");
        for (String name : Stream.concat(changes.stream().map(Change::name), Stream.of("flipped"))
                .toList()) {
            cluster.sql("create index \"" + name + "\" on t (n)");
            FILES.put(name, cluster.file(name));
        }
        cluster.sql("create index words on t (md5(n::text))");
        FILES.put("words", cluster.file("words"));
        cluster.stop();
        for (Change change : changes) {
            PageEditor file = new PageEditor(FILES.get(change.name));
            change.edit.accept(file);
            Inspections.seal(file);
            file.save();
        }
        cluster.start();
        for (Change change : changes) {
            AMCHECK.put(
                    change.name, cluster.tool("psql", "-Xc", "select bt_index_parent_check('" + change.name + "')"));
        }
        for (Change change : oddities()) {
            PGSTATINDEX.put(change.name, Pgstatindex.of(cluster, change.name));
        }
        cluster.stop();
    }

    @AfterAll
    static void removeCluster() {
        cluster.close();
    }

    @ParameterizedTest
    @MethodSource("damage")
    void damageIsNamedWithItsBlock(Change change) throws IOException {
        Inspection plain = Inspections.of(FILES.get(change.name));
        Inspection verified = Inspections.verified(FILES.get(change.name));

        assertThat(AMCHECK.get(change.name).err()).as("amcheck objects too").contains("ERROR");
        assertThat(plain.damage().isEmpty()).as("missed without the verifier").isEqualTo(change.deep);
        assertThat(verified.damage()).isNotEmpty();
        Inspection found = change.deep ? verified : plain;
        assertThat(found.damage()).anySatisfy(damage -> {
            assertThat(damage.block()).isEqualTo(change.block);
            assertThat(damage.problem()).contains(change.problem);
        });
        assertThat(found.stats().leafPages()).as("what could be counted").isBetween(8L, 14L);
    }

    @ParameterizedTest
    @MethodSource("oddities")
    void legalOdditiesAreNoDamage(Change change) throws IOException {
        Inspection found = Inspections.verified(FILES.get(change.name));

        assertThat(AMCHECK.get(change.name).err()).doesNotContain("ERROR");
        assertThat(found.damage()).isEmpty();
        assertThat(found.doubts()).isEmpty();
        Inspections.assertFigures(found, PGSTATINDEX.get(change.name));
    }

    /// A forecast needs only the sizes of the tuples, so the pass for it does not look.
    @Test
    void aValueThatRunsOutOfItsTupleIsFoundByTheVerifier() throws IOException {
        Selection words = Selection.only("postgres", new QualifiedName("public", "words"));
        assertThat(Inspections.survey(cluster.data(), "postgres", words, Depth.VERIFIED)
                        .hasDamage())
                .isFalse();
        PageEditor file = new PageEditor(FILES.get("words"));
        file.tuple(2, 5).put(8, (byte) 0xFF);
        Inspections.seal(file);
        file.save();

        Report<Inspection> verified = Inspections.survey(cluster.data(), "postgres", words, Depth.VERIFIED);

        assertThat(verified.indexes().getFirst().inspection().damage())
                .singleElement()
                .satisfies(damage -> {
                    assertThat(damage.block()).isEqualTo(2);
                    assertThat(damage.problem()).contains("runs out of its tuple");
                });
        assertThat(Inspections.survey(cluster.data(), "postgres", words, Depth.ENTRIES)
                        .errors())
                .isEmpty();
    }

    @Test
    void checksumsFailInTheBlocksThatPgChecksumsNames() throws IOException {
        PageEditor file = new PageEditor(FILES.get("flipped"));
        for (int block : List.of(0, 4, 15)) {
            // In the free space, where nothing but the checksum can tell.
            file.page(block).put(file.page(block).getShort(LOWER) + 1, (byte) 1);
        }
        file.save();

        List<String> expected = Pattern.compile("block (\\d+): calculated checksum (\\w+)")
                .matcher(cluster.tool("pg_checksums", "-c", "-D", cluster.data().toString())
                        .err())
                .results()
                .map(found -> found.group(1) + " " + Integer.parseInt(found.group(2), 16))
                .toList();

        assertThat(expected).hasSize(3);
        assertThat(Inspections.verified(FILES.get("flipped")).damage())
                .map(damage -> damage.block() + damage.problem().replaceFirst(".* give", ""))
                .isEqualTo(expected);
    }
}
