package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.forecast.Forecaster;
import dev.pgfrag.advisor.forecast.Outlines;
import dev.pgfrag.inspector.digest.Entries;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Reading;
import dev.pgfrag.inspector.tree.Outline;
import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.TableFile;
import dev.pgfrag.storage.os.OsCache;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// Scans an index: on its device where that is allowed and provably cold, and otherwise in the model. Two scans at once
/// would spoil each other's times.
public record Scanner(Conditions conditions, Progress progress) {

    /// Empty for a damaged or invalid index.
    public static Optional<Plan> plan(Reading reading, ScanRequest request) throws IOException {
        Index index = reading.index();
        Segments table = request.heap() ? tableOf(index) : null;
        int blockSize = reading.relation().blockSize();
        Optional<Entries> entries = reading.entries();
        if (entries.isEmpty()) {
            return Optional.empty();
        }
        Outline.Builder rebuilt = new Outline.Builder();
        Forecaster.forecast(index, entries.get(), request.whatIf(), null, rebuilt);
        return Optional.of(
                new Plan(index, Outlines.of(entries.get(), rebuilt), blockSize, request, entries.get(), table));
    }

    /// The kernel evicts no mapped page, so the index has to be closed by now.
    public Examined<Optional<Scans>> scan(Examined<Optional<Plan>> planned, Allowance allowance) throws IOException {
        if (planned.result().isEmpty()) {
            return planned.with(Optional.empty());
        }
        Scans scans = run(planned.index(), planned.result().get(), allowance);
        return planned.with(Optional.of(scans)).assuming(scans.notes());
    }

    /// Scans all of an index of which only the outlines are left.
    public Scans scan(Examined<?> examined, Outlines outlines, ScanRequest request, Allowance allowance)
            throws IOException {
        Index index = examined.index();
        return run(index, new Plan(index, outlines, examined.inspection().blockSize(), request, null, null), allowance);
    }

    private Scans run(Index index, Plan plan, Allowance allowance) throws IOException {
        Segments table = plan.tableFile();
        Optional<TimingObstacle> obstacle = conditions.obstacle(index, table != null);
        if (plan.reach().leaves() == 0) {
            return Experiment.none(plan, conditions.device(), List.of());
        }
        if (obstacle.isPresent() || !(index.evidence() instanceof Evidence.FilePages files)) {
            return model(index, plan, obstacle.orElseThrow());
        }
        try (var _ = new ExitDelay();
                Eviction coldIndex = new Eviction(Segments.find(files.firstSegment(), files.geometry()), index);
                Eviction coldTable = table == null ? null : new Eviction(table, index)) {
            Trial trial = new Trial(
                    plan,
                    new ColdDisk(coldIndex, coldTable),
                    progress,
                    index.label().name());
            return new Experiment(plan, trial, List.of()).run(allowance, null, readahead(index));
        } catch (Eviction.NotColdException e) {
            return model(index, plan, e.obstacle());
        }
    }

    private Scans model(Index index, Plan plan, TimingObstacle why) throws IOException {
        Device device = conditions.device() == null ? Device.SSD : conditions.device();
        Integer readahead = readahead(index);
        if (readahead != null && Device.PRESETS.contains(device)) {
            device = device.withReadahead(readahead);
        }
        List<ScanNote> notes = List.of(new ScanNote.Modelled(device.name(), why));
        if (plan.reach().leaves() == 0) {
            return Experiment.none(plan, device, notes);
        }
        Trial trial = new Trial(plan, new ModelledDisk(device, plan.blockSize()), Progress.SILENT, "");
        return new Experiment(plan, trial, notes).run(Allowance.forModel(), device, device.readaheadBytes());
    }

    private static @Nullable Integer readahead(Index index) {
        OptionalInt bytes = index.evidence() instanceof Evidence.FilePages files
                ? OsCache.readaheadBytes(files.firstSegment())
                : OptionalInt.empty();
        return bytes.isPresent() ? bytes.getAsInt() : null;
    }

    /// Null for pages that come over SQL: the model needs no table.
    private static @Nullable Segments tableOf(Index index) throws IOException {
        if (!(index.evidence() instanceof Evidence.FilePages files)) {
            return null;
        }
        TableFile table = files.table();
        if (table == null) {
            throw new ReadException(new ScanNote.TableUnknown());
        }
        try {
            return Segments.find(table.firstSegment(), files.geometry());
        } catch (NoSuchFileException e) {
            throw new ReadException(new ScanNote.TableMissing(table.firstSegment()), e);
        }
    }
}
