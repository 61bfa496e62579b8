package dev.pgfrag.advisor.step;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Privileges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Which form of a rebuild each release gets. An empty minor version is a data directory's.
class ReleasesTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            12,  3, UNIQUE,     MISSED_WRITES,
            12,  9, UNIQUE,     ,
            13,   , UNIQUE,     ,                      130005
            14,  0, UNIQUE,     MISSED_UPDATES,
            14,  3, UNIQUE,     MISSED_UPDATES,
            14,  4, UNIQUE,     ,
            14,   , UNIQUE,     ,                      140004
            15,  0, UNIQUE,     ,
            13,   , DEFERRABLE, DEFERRED_UNIQUENESS,
            15, 20, DEFERRABLE, DEFERRED_UNIQUENESS,
            18,  6, DEFERRABLE, DEFERRED_UNIQUENESS,
            19,   , DEFERRABLE, DEFERRED_UNIQUENESS,
            12,  3, TOAST,      TOAST_VALUES,
            13, 23, TOAST,      TOAST_VALUES,
            13,   , TOAST,      TOAST_VALUES,
            15, 19, TOAST,      TOAST_VALUES,
            15, 20, TOAST,      ,
            18,  6, TOAST,      TOAST_VALUES,
            18,  7, TOAST,      ,
            18,   , TOAST,      ,                      180007
            20,   , TOAST,      ,
            """)
    void theConcurrentFormIsWithheldOrGuarded(int major, Integer minor, Trait trait, Hazard hazard, Integer guard)
            throws IOException {
        ServerVersion version = new ServerVersion(major, minor);
        Step step = Steps.rebuild(index(version, trait), WhatIf.UNCHANGED);

        assertThat(step.obstacle()).isEqualTo(hazard == null ? null : new Obstacle.Unsafe(hazard, version));
        assertThat(step.statements())
                .containsExactly("REINDEX INDEX " + (hazard == null ? "CONCURRENTLY " : "") + "public.orders_pkey;");
        assertThat(step.guards().stream().filter(Guard.Fixed.class::isInstance).map(Guard::condition))
                .isEqualTo(
                        guard == null ? List.of() : List.of("current_setting('server_version_num')::int >= " + guard));
        assertThat(step.sql()).hasSize(hazard != null ? 0 : guard != null ? 2 : 1);
    }

    @ParameterizedTest
    @CsvSource({"13, 0, false, 1", "14, 1, true, 0", "14, 2, false, 1", "14, , false, 2"})
    void aVacuumIsWithheldOrGuardedToo(int major, Integer minor, boolean withheld, int statements) throws IOException {
        Step step = Steps.vacuum(index(new ServerVersion(major, minor), Trait.UNIQUE));

        assertThat(step.obstacle() instanceof Obstacle.Unsafe).isEqualTo(withheld);
        assertThat(step.sql()).hasSize(statements);
    }

    @Test
    void aFaultOfBothFormsLeavesNoBlockingFormToOffer() throws IOException {
        ServerVersion version = ServerVersion.parse("13.3");

        assertThat(Steps.rebuild(index(version, Trait.UNIQUE, AccessMethod.GIST), WhatIf.UNCHANGED)
                        .obstacle())
                .isEqualTo(new Obstacle.Unsafe(Hazard.GIST_BUILD, version));
        assertThat(Hazard.GIST_BUILD.sparesBlockingForm()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"15.4, GIST, GIST_BUILD", "15.5, GIST,", "15.4, GIN,", "18.1, GIN, PARALLEL_GIN_BUILD"})
    void aClusterHasTheFaultsOfEveryIndexThatItRebuilds(String release, AccessMethod method, Hazard hazard)
            throws IOException {
        ServerVersion version = ServerVersion.parse(release);
        Index alone = index(version, Trait.UNIQUE);
        List<Definition> ofTable = List.of(
                alone.definition(), index(version, Trait.PARTIAL, method).definition());
        Index by = Index.of(Selection.Chosen.among(ofTable, alone.definition(), false), version, null, alone.source());

        assertThat(Steps.cluster(by).obstacle())
                .isEqualTo(hazard == null ? null : new Obstacle.Unsafe(hazard, version));
    }

    @ParameterizedTest
    @CsvSource({
        "15.4, GIST, GIST_BUILD",
        "15.5, GIST,",
        "17.4, BRIN, PARALLEL_BRIN_BUILD",
        "18.1, GIN, PARALLEL_GIN_BUILD",
        "18.1, BTREE,"
    })
    void soHasTheWayToAToastIndexThroughItsTable(String release, AccessMethod method, Hazard hazard)
            throws IOException {
        ServerVersion version = ServerVersion.parse(release);
        Privileges.ToastOwner table = new Privileges.ToastOwner(true, 1, 0, false, Set.of(method));

        assertThat(SqlCommand.REINDEX
                        .obstacleThrough(table, index(version, Trait.TOAST))
                        .orElse(null))
                .isEqualTo(hazard == null ? null : new Obstacle.Unsafe(hazard, version));
    }

    @Test
    void theManualHasTheSameTable() throws IOException {
        List<String> rows = Files.readAllLines(Path.of("../docs/statements.md")).stream()
                .dropWhile(line -> !line.startsWith("| Statement | Indexes |"))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .toList();

        assertThat(rows)
                .zipSatisfy(
                        List.of(Hazard.values()),
                        (row, hazard) -> assertThat(row)
                                .startsWithIgnoringCase("| %s | %s | %s | %s |"
                                        .formatted(
                                                hazard.commands().stream()
                                                        .map(command -> "`" + command + "`")
                                                        .collect(joining(", ")),
                                                hazard.scope(),
                                                hazard.since(),
                                                hazard.fixes().isEmpty()
                                                        ? "None"
                                                        : hazard.fixes().stream()
                                                                .map(ServerVersion::release)
                                                                .collect(joining(", ")))
                                        .replace('_', ' ')));
    }

    private static Index index(ServerVersion version, Trait trait) throws IOException {
        return index(version, trait, AccessMethod.BTREE);
    }

    private static Index index(ServerVersion version, Trait trait, AccessMethod method) throws IOException {
        Index sample = TestIndexes.sample("orders_pkey");
        Definition was = sample.definition();
        Definition definition = new Definition(
                was.database(),
                was.oid(),
                was.name(),
                was.table(),
                method,
                method.word(),
                was.columns(),
                was.keyColumns(),
                was.options(),
                Set.of(trait),
                null,
                List.of(),
                was.terms(),
                null);
        return Index.of(Selection.Chosen.among(List.of(), definition, false), version, null, sample.source());
    }
}
