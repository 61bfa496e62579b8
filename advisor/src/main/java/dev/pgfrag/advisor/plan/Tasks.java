package dev.pgfrag.advisor.plan;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.duration.DurationModel;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Placement;
import dev.pgfrag.storage.stats.Privileges;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Turns the advice on one index into steps with their costs.
final class Tasks {
    /// More than a minmax summary of a few columns takes.
    private static final int SUMMARY_BYTES = 256;

    private final Examined<Assessment> examined;
    private final Index index;
    private final Advice advice;
    private final DurationModel model;
    private final Placement placement;
    private final Rebuild rebuild;
    private final boolean rebuildIsDue;

    Tasks(Sites sites, Examined<Assessment> examined) {
        this.examined = examined;
        index = examined.index();
        advice = examined.result().advice();
        model = sites.model(index);
        placement = model.placement();
        rebuild = sites.rebuild(examined);
        rebuildIsDue = advice.afterVacuum() == Verdict.REBUILD;
    }

    /// What the advice calls for without a person's decision. A remedy that was chosen takes the place of the rebuild,
    /// unless the server would ignore it.
    List<Task> all(Predicate<Remedy> chosen) {
        // The remedies of one index are alternatives. None saves more than a drop, and of equals the later does more.
        Remedy remedy = advice.remedies().reversed().stream()
                .filter(chosen)
                .filter(one -> !(one instanceof Remedy.VacuumMoreOften sooner && sooner.offOnServer()))
                .max(Comparator.comparing((Remedy one) -> one instanceof Remedy.Drop)
                        .thenComparingLong(Remedy::savesBytes))
                .orElse(null);
        List<Task> tasks = new ArrayList<>();
        Step step = advice.step();
        if (step != null && step.action() == Step.Action.DROP_LEFTOVER) {
            tasks.add(task(step, drop(), null));
        } else if (step != null && step.action() == Step.Action.VACUUM && !(remedy instanceof Remedy.Drop)) {
            tasks.add(task(step, vacuum(), null));
        }
        if (remedy != null) {
            tasks.add(carryingOut(remedy));
        }
        if (rebuildIsDue && (remedy == null || remedy instanceof Remedy.PendingListLimit)) {
            tasks.add(build(advice.rebuild(index), rebuild.bytes(), advice.lastingBytes(), null));
        }
        return tasks;
    }

    /// How much of a smaller build's gain lasts is known only of the part that a plain rebuild has too.
    private Task carryingOut(Remedy remedy) {
        Step step = remedy.step();
        long lasting = advice.lastingBytes();
        return switch (remedy) {
            case Remedy.Drop _ -> task(step, drop(), remedy);
            case Remedy.ExcludeNulls partial -> build(step, partial.bytes(), lasting, remedy);
            case Remedy.Deduplicate on -> build(step, on.bytes(), lasting, remedy);
            case Remedy.Fillfactor lower -> build(step, lower.bytes(), lower.savesBytes(), remedy);
            case Remedy.VacuumMoreOften sooner -> build(step, rebuild.bytes(), sooner.savesBytes(), remedy);
            case Remedy.PendingListLimit limit -> task(step, cleaning(limit.bytes()), remedy);
            case Remedy.CleanPendingList list when !rebuildIsDue -> task(step, cleaning(list.bytes()), remedy);
            case Remedy.Summarize ranges
            when !rebuildIsDue -> {
                // It reads only a part of the table, so it spares no other step its scan.
                Cost.Scan scan = new Cost.Scan(index.label(), rebuild.scanWal());
                yield task(step, upkeep(ranges.ranges() * SUMMARY_BYTES, 0, ranges.tableBytes(), scan), remedy);
            }
            // A rebuild does all the rest.
            case Remedy.Upkeep _ -> build(advice.rebuild(index), rebuild.bytes(), lasting, remedy);
        };
    }

    /// The entries go into half-full pages, and each may get a WAL record several times its size.
    private Cost cleaning(long listBytes) {
        return upkeep(2 * listBytes, 8 * listBytes, listBytes, null);
    }

    /// Any page of the index may go into the WAL whole.
    ///
    /// @param read the bytes that it goes through
    private Cost upkeep(long growth, long moreWal, long read, Cost.@Nullable Scan scan) {
        String home = placement.tablespace();
        long size = examined.inspection().size();
        long wal = logged(size + growth + moreWal) + (scan == null ? 0 : scan.wal());
        return new Cost(0, -growth, 0, growth, Map.of(home, growth), home, wal, model.vacuum(0, size + read), scan, 0);
    }

    private Cost drop() {
        long size = examined.inspection().size();
        return new Cost(size, size, size, 0, Map.of(), placement.tablespace(), 0, model.drop(), null, 0);
    }

    /// At worst each dead row has a page to itself, and each page that changes goes into the WAL whole.
    private Cost vacuum() {
        long dead = Objects.requireNonNullElse(rebuild.forecast().deadEntries(), 0L);
        long dirtied = Math.min(placement.tableBytes(), dead * rebuild.blockSize())
                + Math.max(placement.indexesBytes(), rebuild.currentBytes());
        long bound = placement.load() == null ? 0 : placement.load().vacuumWal();
        long wal = logged(Math.max(rebuild.scanWal(), Math.max(dirtied, bound)));
        return new Cost(0, 0, 0, 0, Map.of(), placement.tablespace(), wal, model.vacuum(dead, dirtied), scan(), 0);
    }

    /// A build of another size than the forecast's is charged with that one's sort and time.
    private Task build(Step step, long bytes, long lasting, @Nullable Remedy remedy) {
        // By way of its table, a TOAST index takes the table's indexes along.
        Privileges.ToastOwner through = step.throughTable();
        long along = through == null ? 0 : through.indexBytes();
        double highEnd =
                (double) rebuild.forecast().pagesHigh() / rebuild.forecast().pages();
        long largest = Math.round(bytes * highEnd);
        long indexWal = Math.round(rebuild.indexWalBytes(index) * Math.min(1, (double) bytes / rebuild.bytes()));
        Map<String, Long> needs = new TreeMap<>(Map.of(placement.tablespace(), largest + along));
        needs.merge(placement.sortTablespace(), Math.round(rebuild.forecast().sortBytes() * highEnd), Long::sum);
        Cost cost = new Cost(
                rebuild.currentBytes() - bytes,
                rebuild.currentBytes() - largest,
                lasting,
                bytes + rebuild.forecast().sortBytes() + along,
                needs,
                placement.tablespace(),
                indexWal + rebuild.scanWal() + logged(along),
                model.rebuild(index, rebuild, advice.pattern()).times(through == null ? 1 : 1 + through.indexes()),
                scan(),
                model.sortFileBytes(rebuild));
        return task(step, cost, remedy);
    }

    private Task task(Step step, Cost cost, @Nullable Remedy remedy) {
        return new Task(examined, step, cost, placement, remedy);
    }

    private Cost.Scan scan() {
        return new Cost.Scan(index.tableIdentity(), rebuild.scanWal());
    }

    private long logged(long wal) {
        return index.is(Trait.UNLOGGED) ? 0 : wal;
    }
}
