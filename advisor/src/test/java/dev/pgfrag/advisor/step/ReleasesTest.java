package dev.pgfrag.advisor.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Selection;
import dev.pgfrag.storage.index.Trait;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Which form of a rebuild each release gets. An empty minor version is a data directory's.
class ReleasesTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            13,   , false, ,              ,
            14,  0, false, LOST_ROWS,     ,
            14,  3, false, LOST_ROWS,     ,
            14,  4, false, ,              ,
            14,   , false, ,              140004
            15,  0, false, ,              ,
            14,   , true,  FAILED_WRITES, ,
            15, 18, true,  FAILED_WRITES, ,
            16, 16, true,  ,              ,
            17, 10, true,  FAILED_WRITES, ,
            17,   , true,  ,              170012
            18,  4, true,  FAILED_WRITES, ,
            18,  6, true,  ,              ,
            19,   , true,  ,              ,
            """)
    void theConcurrentFormIsWithheldOrGuarded(
            int major, Integer minor, boolean deferrable, Hazard hazard, Integer guard) throws IOException {
        ServerVersion version = new ServerVersion(major, minor);
        Step step = Steps.rebuild(index(version, deferrable), WhatIf.UNCHANGED);

        assertThat(step.obstacle()).isEqualTo(hazard == null ? null : new Obstacle.Unsafe(hazard, version));
        assertThat(step.statements())
                .containsExactly("REINDEX INDEX " + (hazard == null ? "CONCURRENTLY " : "") + "public.orders_pkey;");
        assertThat(step.guards().stream().map(Guard::condition))
                .isEqualTo(
                        guard == null ? List.of() : List.of("current_setting('server_version_num')::int >= " + guard));
        assertThat(step.sql()).hasSize(hazard != null ? 0 : guard != null ? 2 : 1);
    }

    private static Index index(ServerVersion version, boolean deferrable) throws IOException {
        Index sample = TestIndexes.sample("orders_pkey");
        Definition was = sample.definition();
        Definition definition = new Definition(
                was.database(),
                was.oid(),
                was.name(),
                was.table(),
                was.method(),
                was.columns(),
                was.keyColumns(),
                was.options(),
                deferrable ? Set.of(Trait.UNIQUE, Trait.DEFERRABLE) : was.traits(),
                null,
                List.of(),
                was.terms(),
                null);
        return Index.of(Selection.Chosen.among(List.of(), definition, false), version, null, sample.evidence());
    }
}
