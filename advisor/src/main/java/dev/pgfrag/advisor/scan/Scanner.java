package dev.pgfrag.advisor.scan;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Progress;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.TableFile;
import dev.pgfrag.storage.os.OsCache;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// Scans an index: on its device where that is allowed and provably cold, and otherwise in the model. Two scans at once
/// would spoil each other's times.
public record Scanner(Conditions conditions, Progress progress) {

    public ScanResult scan(Index index, ScanRequest request, Allowance allowance) throws IOException {
        Duration half = Duration.ofNanos(allowance.nanosLeft() / 2);
        Segments table = request.heap() ? tableOf(index) : null;
        Evidence.Pages pages = index.pages();
        Inspection inspection;
        Plan plan;
        // The kernel evicts no mapped page, so the relation is closed before anything is timed.
        try (Relation relation = pages.open()) {
            BTree tree = BTree.read(relation, pages.settled());
            plan = plan(index, tree, request, table);
            inspection = Inspection.of(index, pages, tree);
        }
        if (inspection.lagging()) {
            throw new ReadException("the file lags behind its server or WAL; scan it after a CHECKPOINT");
        }
        return new ScanResult(inspection, plan == null ? null : run(index, plan, table, allowance.atLeast(half)));
    }

    /// For pages that are at hand now, and dear to fetch again.
    Scans model(Index index, BTree tree, ScanRequest request) throws IOException {
        return model(
                index,
                new Plan(index, tree, request, null),
                conditions.obstacle(index, false).orElseThrow());
    }

    /// Null if the tree is not sound enough to be scanned.
    private static @Nullable Plan plan(Index index, BTree tree, ScanRequest request, @Nullable Segments table)
            throws IOException {
        if (!tree.hasMetaPage() || !tree.findings().damage().isEmpty()) {
            return null;
        }
        try {
            return new Plan(index, tree, request, table);
        } catch (CorruptPageException e) {
            tree.findings().inconsistent(e);
            return null;
        }
    }

    private Scans run(Index index, Plan plan, @Nullable Segments table, Allowance allowance) throws IOException {
        Optional<String> obstacle = conditions.obstacle(index, table != null);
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
            return model(index, plan, ReadException.cause(e));
        }
    }

    private Scans model(Index index, Plan plan, String why) throws IOException {
        Device device = conditions.device() == null ? Device.SSD : conditions.device();
        Integer readahead = readahead(index);
        if (readahead != null && Device.PRESETS.contains(device)) {
            device = device.withReadahead(readahead);
        }
        List<String> notes = List.of("The scans are modelled (" + device.name() + "), not timed: " + why + ".");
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
        String wayRound = "; without --heap, --range and the other choices scan the index alone";
        TableFile table = files.table();
        if (table == null) {
            throw new ReadException(
                    "--heap needs the table's file, which only a data directory's catalog can name" + wayRound);
        }
        try {
            return Segments.find(table.firstSegment(), files.geometry());
        } catch (NoSuchFileException e) {
            throw new ReadException("the table's file " + table.firstSegment() + " is missing" + wayRound, e);
        }
    }
}
