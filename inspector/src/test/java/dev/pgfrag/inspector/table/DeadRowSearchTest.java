package dev.pgfrag.inspector.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgfrag.inspector.Inspections;
import dev.pgfrag.inspector.btree.digest.EntryTotals;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.inspector.table.Tables.TableNote;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The dead rows that files show, against what the server's own queries see.
class DeadRowSearchTest {

    private static Cluster cluster;
    private static Path table;
    private static Path index;
    private static Path indexOfOtherMethod;
    private static long liveRows;

    @BeforeAll
    static void leaveDeadRows() {
        cluster = Cluster.started();
        cluster.sql("""
                create table t (id int primary key, n int) with (fillfactor = 80);
                insert into t select generate_series(1, 200000), 0;
                vacuum t;
                update t set n = 1 where id % 10 = 1;
                begin; update t set n = 2 where id % 10 = 2; rollback;
                delete from t where id < 150000 and hashint4(id) % 3 = 0;
                create access method other type table handler heap_tableam_handler;
                create table u (id int primary key) using other""");
        indexOfOtherMethod = cluster.file("u_pkey");
        table = cluster.file("t");
        index = cluster.file("t_pkey");

        liveRows = Long.parseLong(cluster.sql("select count(*) from t"));
        cluster.stop();
    }

    @AfterAll
    static void removeCluster() {
        cluster.close();
    }

    @Test
    void aFullReadingLeavesOneEntryForEachLiveRow() throws IOException {
        EntryTotals totals = read(OptionalInt.empty()).result().totals();

        assertThat(totals.entries()).isEqualTo(liveRows);
        assertThat(totals.dead()).isGreaterThan(40_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 100, 400})
    void aSampleOfTheTableHasTheTrueShareInItsRange(int pages) throws IOException {
        Seen seen = read(OptionalInt.of(pages)).result();

        assertThat(1 - (double) liveRows / seen.totals().entries())
                .isBetween(seen.unseen().least(), seen.unseen().most());
        assertThat(seen.unseen().most() - seen.unseen().least()).isBetween(0.001, 0.2);
    }

    @ParameterizedTest
    @CsvSource({"'', 'block 3: the checksum is'", "_vm, block 0 of its visibility map"})
    void oneFlippedBitIsAnErrorWithItsCause(String fork, String cause) throws IOException {
        Path file = Path.of(table + fork);
        byte[] original = Files.readAllBytes(file);
        byte[] flipped = original.clone();
        flipped[(fork.isEmpty() ? 4 : 1) * 8192 - 9] ^= 1;
        try {
            Files.write(file, flipped);
            assertThatThrownBy(() -> read(OptionalInt.empty()))
                    .isInstanceOfSatisfying(
                            ReadException.class,
                            e -> assertThat(e.note())
                                    .isInstanceOf(TableNote.BrokenTable.class)
                                    .asString()
                                    .contains(cause));
        } finally {
            Files.write(file, original);
        }
    }

    @Test
    void aSampleThatMeetsADamagedTableFailsToo() throws IOException {
        Inventory inventory =
                Inspections.list(List.of(index), null, new Selection(List.of(), List.of(), false), StatedFacts.NONE);
        Examination<Boolean> following = Examination.of(
                Needs.of(Depth.ENTRIES, Sampling.ofSize(60)),
                reading -> BTreeReader.sample(reading).orElseThrow().follow(false));
        byte[] original = Files.readAllBytes(table);
        byte[] flipped = original.clone();
        for (int end = 8192; end <= flipped.length; end += 8192) {
            flipped[end - 9] ^= 1;
        }
        try {
            Files.write(table, flipped);
            assertThat(Survey.QUIET
                            .run(inventory, following)
                            .errors()
                            .getFirst()
                            .reason())
                    .isInstanceOf(TableNote.BrokenTable.class);
        } finally {
            Files.write(table, original);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1000})
    void aTableThatWasCutShortIsDamage(int blocks) throws IOException {
        byte[] original = Files.readAllBytes(table);
        try {
            Files.write(table, Arrays.copyOf(original, blocks * 8192));
            assertThat(read(OptionalInt.empty())
                            .inspection()
                            .damage()
                            .getFirst()
                            .problem())
                    .endsWith("of the table, whose file has " + blocks + " blocks");
        } finally {
            Files.write(table, original);
        }
    }

    @Test
    void aTableOfAnotherAccessMethodIsNotReadAsAHeap() throws IOException {
        Inventory inventory = Inspections.list(
                List.of(indexOfOtherMethod), null, new Selection(List.of(), List.of(), false), StatedFacts.NONE);

        assertThat(new Tables(OptionalInt.empty()).of(inventory.indexes().getFirst()))
                .isEqualTo(Tables.TableReading.NONE);
    }

    private record Seen(EntryTotals totals, TableSample.Share unseen) {}

    private static Examined<Seen> read(OptionalInt tablePages) throws IOException {
        Inventory inventory =
                Inspections.list(List.of(index), null, new Selection(List.of(), List.of(), false), StatedFacts.NONE);
        return Inspections.one(inventory.indexes().getFirst(), new Examination<>() {
            @Override
            public Needs needs() {
                return new Needs(Depth.ENTRIES, Sampling.NEVER, false, tablePages, List.of());
            }

            @Override
            public Seen examine(Reading reading) throws IOException {
                return BTreeReader.entries(reading)
                        .map(entries -> new Seen(entries.totals(), entries.unseenDeaths()))
                        .orElse(null);
            }
        });
    }
}
