package dev.pgfrag.inspector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.PageEditor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/// Files that need not be one consistent state, in which only some findings are damage.
class DoubtTest {
    private static final String TABLE =
            "create table t (n int primary key); insert into t select generate_series(2, 10000, 2); checkpoint";

    @Test
    void aSplitThatWasHalfWrittenIsADoubtUntilACheckpointHasPassed() throws IOException {
        try (Cluster cluster = Cluster.started()) {
            cluster.sql(TABLE);
            Path file = cluster.file("t_pkey");
            PageEditor beforeSplit = new PageEditor(file);
            Path control = cluster.data().resolve("global/pg_control");
            byte[] firstCheckpoint = Files.readAllBytes(control);
            cluster.sql("insert into t select generate_series(101, 299, 2); checkpoint");
            cluster.crash();
            // Block 1 has split, and block 2 does not know of its new left neighbour.
            PageEditor halfWritten = new PageEditor(file);
            halfWritten.page(2).put(beforeSplit.page(2));
            halfWritten.save();

            Inspection checkpointed = Inspections.verified(file);
            byte[] secondCheckpoint = Files.readAllBytes(control);
            Files.write(control, firstCheckpoint);
            Inspection crashed = Inspections.verified(file);
            Files.write(control, secondCheckpoint);
            cluster.start().stop();
            Inspection shutDown = Inspections.verified(file);

            assertThat(crashed.damage()).isEmpty();
            assertThat(crashed.doubts()).anySatisfy(doubt -> {
                assertThat(doubt.block()).isEqualTo(beforeSplit.blocks());
                assertThat(doubt.problem()).contains("block 2, which links back to block 1");
            });
            assertThat(shutDown.damage()).isEqualTo(crashed.doubts());
            assertThat(shutDown.doubts()).isEmpty();
            assertThat(checkpointed.damage()).isEqualTo(crashed.doubts());
        }
    }

    @Test
    void aSampleOfARunningServerCallsDamageWhatAFullReadingDoes() throws IOException {
        try (Cluster cluster = Cluster.started()) {
            cluster.sql("create table t as select generate_series(1, 20000) n; create index i on t (n); checkpoint");
            Path file = cluster.file("i");
            PageEditor broken = new PageEditor(file);
            broken.page(0).putInt(24, 1);
            for (int block = 4; block < broken.blocks(); block++) {
                broken.tuple(block, 2).putShort(6, (short) 64);
            }
            Inspections.seal(broken);
            broken.save();

            Inspection sampled = Inspections.sampled(file);

            assertThat(sampled.sampled()).isNotNull();
            assertThat(sampled.doubts()).isEmpty();
            assertThat(sampled.damage())
                    .hasSizeGreaterThan(15)
                    .isSubsetOf(Inspections.verified(file).damage());
        }
    }

    @Test
    void aWrongChecksumOnAStoppedStandbyIsDamage() throws IOException {
        try (Cluster primary = Cluster.started()) {
            primary.sql(TABLE);
            try (Cluster standby = primary.backup("-R").start()) {
                Path file = standby.file("t_pkey");
                standby.stop();
                PageEditor flipped = new PageEditor(file);
                flipped.page(1).put(flipped.page(1).getShort(PageEditor.LOWER) + 1, (byte) 1);
                flipped.save();

                assertThat(Inspections.verified(file).damage()).singleElement().satisfies(damage -> {
                    assertThat(damage.block()).isEqualTo(1);
                    assertThat(damage.problem()).contains("the page fails its checksum");
                });
            }
        }
    }
}
