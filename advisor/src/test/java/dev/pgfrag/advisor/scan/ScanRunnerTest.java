package dev.pgfrag.advisor.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.scan.Timing.Latencies;
import dev.pgfrag.advisor.scan.Timing.RunTimes;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.storage.os.BlockFile;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// Disks that misbehave in ways that no real one does on demand.
class ScanRunnerTest {
    private static final Disk STEADY = new ModelledDisk(Device.SSD, 8192);

    @Test
    void whereDirectIoIsRefusedTheRestStillRuns() throws IOException {
        Scans scans = scan("orders_token_key", (reads, io) -> {
            if (io == Io.DIRECT) {
                throw new BlockFile.RefusedException();
            }
            return STEADY.run(reads, io);
        });
        assertThat(scans.timings())
                .hasSize(3)
                .allMatch(timing -> timing.variant().io() == Io.READAHEAD);
        assertThat(scans.notes()).containsExactly(new ScanNote.DirectIoRefused());
    }

    @Test
    void chanceNeverMakesAHealthyIndexLose() throws IOException {
        Random random = new Random(1);
        Scans scans = scan("orders_pkey", (reads, io) -> {
            RunCost cost = STEADY.run(reads, io);
            cost.spend(Disk.ScannedFile.INDEX, random.nextInt(1_000_000_000));
            return cost;
        });
        assertThat(scans.losses()).extracting(Loss::millis).containsExactly(0.0, 0.0);
    }

    @Test
    void oneStallIsNotNoiseButAWideSpreadIs() {
        Timing rebuilt = timing(20, 21, 22, 20, 21);
        assertThat(new Loss(timing(60, 61, 900, 62, 60), null, rebuilt).isReal())
                .isTrue();
        assertThat(new Loss(timing(20, 60, 900, 200, 30), null, rebuilt).isNoise())
                .isTrue();
    }

    private static Timing timing(double... millis) {
        Variant variant = new Variant(ScanLayout.CURRENT, Direction.FORWARD, Io.READAHEAD);
        return new Timing(variant, RunTimes.of(millis), 0, 1, 0, null, null, new Latencies(List.of()));
    }

    private static Scans scan(String name, Disk disk) throws IOException {
        Index index = TestIndexes.sample(name);
        List<Variant> variants = Variant.combine(
                List.of(ScanLayout.values()), List.of(Direction.FORWARD), List.of(Io.READAHEAD, Io.DIRECT));
        ScanRequest request = ScanRequest.full(variants, WhatIf.UNCHANGED);
        PreparedScan prepared =
                TestIndexes.one(index, new ScanExaminer(request)).result().orElseThrow();
        return new ScanRunner(prepared, disk, Progress.SILENT).run(TimeBudget.of(Duration.ofHours(1), 5));
    }
}
