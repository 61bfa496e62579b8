package dev.pgfrag.advisor.scan;

import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.storage.file.Segments;
import java.io.IOException;
import java.util.Optional;

/// Scans an index: on its device where that is allowed and provably cold, and otherwise in the model. Two scans at once
/// would spoil each other's times. The kernel evicts no mapped page, so the index has to be closed by now.
public record IndexScanner(TimingRules rules, Progress progress) {
    public Examined<Optional<Scans>> scan(Examined<Optional<PreparedScan>> prepared, TimeBudget budget)
            throws IOException {
        if (prepared.result().isEmpty()) {
            return prepared.with(Optional.empty());
        }
        Scans scans = scan(prepared.result().get(), budget);
        return prepared.with(Optional.of(scans)).assuming(scans.notes());
    }

    public Scans scan(PreparedScan prepared, TimeBudget budget) throws IOException {
        if (prepared.reach().leaves() == 0) {
            return prepared.unscanned(rules.device(), prepared.assumptions());
        }
        Segments table = prepared.table() == null ? null : prepared.table().file();
        TimingObstacle obstacle = rules.obstacle(prepared.index(), table != null);
        if (obstacle != null) {
            return model(prepared, obstacle);
        }
        try {
            return ColdDisk.lend(prepared.index(), table, disk -> new ScanRunner(prepared, disk, progress).run(budget));
        } catch (Eviction.NotColdException e) {
            return model(prepared, e.obstacle());
        }
    }

    private Scans model(PreparedScan prepared, TimingObstacle why) throws IOException {
        Device device = rules.device() == null ? Device.SSD : rules.device();
        Integer readahead = TimingRules.readahead(prepared.index());
        if (readahead != null && Device.PRESETS.contains(device)) {
            device = device.withReadahead(readahead);
        }
        ScanRunner runner = new ScanRunner(prepared, new ModelledDisk(device, prepared.blockSize()), Progress.SILENT);
        runner.note(new ScanNote.Modelled(device.name(), why));
        return runner.run(TimeBudget.forModel());
    }
}
