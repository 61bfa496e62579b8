package dev.pgfrag.storage.cluster;

import static dev.pgfrag.storage.cluster.Visibility.State.DEAD;
import static dev.pgfrag.storage.cluster.Visibility.State.DELETE_IN_PROGRESS;
import static dev.pgfrag.storage.cluster.Visibility.State.INSERT_IN_PROGRESS;
import static dev.pgfrag.storage.cluster.Visibility.State.LIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.local.LocalPath;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Row versions that a server wrote and nobody has read since, so that no hint bit tells of their last change.
class VisibilityTest {
    private static final String LOCK = "begin; select from t for key share; savepoint s; ";

    /// What happens to a table `t` of one row, and the states of its versions afterwards, oldest first. A lock and a
    /// change by a later subtransaction make a multixact.
    record History(String script, boolean multixact, List<Visibility.State> states) {
        History(String script, boolean multixact, Visibility.State... states) {
            this(script, multixact, List.of(states));
        }
    }

    record RowVersion(String tid, boolean multixact, Visibility.State state, boolean current) {}

    static final List<History> HISTORIES = List.of(
            new History("", false, LIVE),
            new History("vacuum freeze t", false, LIVE),
            new History("delete from t", false, DEAD),
            new History("update t set n = 2", false, DEAD, LIVE),
            new History("select from t for update", false, LIVE),
            new History("begin; update t set n = 2; rollback", false, LIVE, DEAD),
            new History("begin; savepoint s; update t set n = 2; rollback to s; commit", false, LIVE, DEAD),
            new History(
                    "begin; update t set n = 2; prepare transaction 'plain'",
                    false,
                    DELETE_IN_PROGRESS,
                    INSERT_IN_PROGRESS),
            new History(LOCK + "select from t for update; commit", true, LIVE),
            new History(LOCK + "update t set n = 2; rollback to s; commit", true, LIVE, DEAD),
            new History(
                    LOCK + "update t set n = 2; prepare transaction 'multi'",
                    true,
                    DELETE_IN_PROGRESS,
                    INSERT_IN_PROGRESS),
            new History(LOCK + "delete from t; commit", true, DEAD),
            // The newest multixact, whose end only the control file need know.
            new History(LOCK + "update t set n = 2; commit", true, DEAD, LIVE));

    private static final Map<History, Path> FILES = new HashMap<>();
    private static Cluster cluster;
    private static Path many;

    @BeforeAll
    static void changeRows() {
        cluster = Cluster.started("max_prepared_transactions=2");
        cluster.sql("""
                create table many with (fillfactor = 30) as select generate_series(1, 2200) n;
                do $$ declare place tid; begin
                  for place in select ctid from many for key share loop
                    begin
                      update many set n = -n where ctid = place;
                      if (place::text::point)[1]::int % 3 = 0 then raise 'undo'; end if;
                    exception when raise_exception then null;
                    end;
                  end loop;
                end $$""");
        many = cluster.file("many");
        for (History history : HISTORIES) {
            String schema = "s" + FILES.size();
            cluster.sql("create schema " + schema + "; set search_path = " + schema + "; create table t as select 1 n; "
                    + history.script());
            FILES.put(history, cluster.file(schema + ".t"));
        }
        cluster.stop();
    }

    @AfterAll
    static void removeCluster() {
        cluster.close();
    }

    @ParameterizedTest
    @FieldSource("HISTORIES")
    void eachVersionHasItsState(History history) throws IOException {
        List<RowVersion> versions = versions(cluster, FILES.get(history));

        assertThat(versions.getFirst().multixact()).isEqualTo(history.multixact());
        assertThat(versions).map(RowVersion::state).isEqualTo(history.states());
    }

    @Test
    void multixactsOnSeveralPagesOfTheirLogsAreJudgedAsByTheServer() throws IOException {
        List<RowVersion> versions = versions(cluster, many);
        String seen = cluster.start("max_prepared_transactions=2").sql("select ctid from many");
        cluster.stop();

        assertThat(versions)
                .filteredOn(RowVersion::multixact)
                .hasSizeGreaterThan(2048)
                .map(RowVersion::state)
                .contains(LIVE, DEAD);
        assertThat(versions)
                .filteredOn(RowVersion::current)
                .map(RowVersion::tid)
                .isEqualTo(seen.lines().toList());
    }

    @Test
    void aTransactionThatACrashCutOffIsOpenUntilTheClusterHasBeenShutDownCleanly() throws IOException {
        try (Cluster crashed = Cluster.started()) {
            crashed.sql("create table t as select 1 n");
            Path file = crashed.file("t");
            // The abort that ends the session reaches no file before the crash.
            crashed.sql("begin; update t set n = 2; checkpoint");

            assertThat(versions(crashed.crash(), file))
                    .map(RowVersion::state)
                    .containsExactly(DELETE_IN_PROGRESS, INSERT_IN_PROGRESS);
            assertThat(versions(crashed.start().stop(), file))
                    .map(RowVersion::state)
                    .containsExactly(LIVE, DEAD);
        }
    }

    /// A table page may be written long before the checkpoint that writes the multixacts.
    @ParameterizedTest
    @ValueSource(strings = {"offsets", "members"})
    void aMultixactThatHasNotReachedTheFilesIsOpen(String log, @TempDir Path copy) throws IOException {
        for (String part : List.of("PG_VERSION", "global", "pg_xact", "pg_multixact")) {
            Program.run(List.of("cp", "-r", cluster.data().resolve(part).toString(), copy.toString()), "")
                    .checked();
        }
        Files.createFile(copy.resolve("backup_label"));
        for (SourcePath file : new LocalPath(copy.resolve("pg_multixact/" + log)).list()) {
            Files.delete(file.shown());
        }

        assertThat(versions(copy, FILES.get(HISTORIES.getLast())))
                .map(RowVersion::state)
                .containsExactly(DELETE_IN_PROGRESS, LIVE);
    }

    private static List<RowVersion> versions(Cluster owner, Path file) throws IOException {
        return versions(owner.data(), file);
    }

    private static List<RowVersion> versions(Path data, Path file) throws IOException {
        DataDirectory directory = DataDirectory.open(new LocalPath(data));
        Visibility visibility = new Visibility(directory);
        List<RowVersion> versions = new ArrayList<>();
        try (Relation table = new LocalPath(file).open(directory.geometry(), Throttle.NONE)) {
            for (int block = 0; block < table.blockCount(); block++) {
                Page page = table.read(block, new Page());
                for (int item = 1; item <= page.itemCount(); item++) {
                    if (page.linePointer(item).state() == LinePointer.NORMAL) {
                        HeapTuple row = HeapTuple.at(page, page.linePointer(item));
                        versions.add(new RowVersion(
                                "(" + block + "," + item + ")",
                                row.has(HeapTuple.XMAX_IS_MULTI),
                                visibility.state(row),
                                visibility.isCurrent(row)));
                    }
                }
            }
        }
        return versions;
    }
}
