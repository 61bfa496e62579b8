package dev.pgfrag.advisor.plan;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.duration.DurationModel;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.regrowth.Regrowth;
import dev.pgfrag.advisor.remedy.IndexSql;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Placement;
import dev.pgfrag.storage.stats.Privileges;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Turns the advice on an index into steps with their costs.
record Tasks(Sites sites, Choices choices) {
    /// More than a minmax summary of a few columns takes.
    private static final int SUMMARY_BYTES = 256;

    /// What the advice calls for without a person's decision. A remedy that was chosen takes the place of the rebuild.
    List<Task> of(Examined<Assessment> examined) {
        Advice advice = examined.result().advice();
        Optional<Task> remedy =
                choices.among(advice.remedies()).map(one -> task(examined, one).carryingOut(one));
        List<Task> tasks = new ArrayList<>();
        Step step = advice.step();
        if (step != null && step.action() == Step.Action.DROP_LEFTOVER) {
            tasks.add(drop(examined, step));
        } else if (step != null
                && step.action() == Step.Action.VACUUM
                && remedy.filter(task -> task.rank() == Rank.DROP).isEmpty()) {
            tasks.add(vacuum(examined, step));
        }
        remedy.ifPresent(tasks::add);
        if (isDue(examined)
                && remedy.map(task -> task.step().action() == Step.Action.UPKEEP)
                        .orElse(true)) {
            tasks.add(rebuild(examined));
        }
        return tasks;
    }

    /// How much of a smaller build's gain lasts is known only of the part that a plain rebuild has too.
    private Task task(Examined<Assessment> examined, Remedy remedy) {
        Index index = examined.index();
        WhatIf asked = choices.whatIf();
        long lasting = examined.result().advice().lastingBytes();
        return switch (remedy) {
            case Remedy.Drop _ -> drop(examined, Steps.drop(index));
            case Remedy.ExcludeNulls partial ->
                build(examined, IndexSql.replaceByPartial(index), partial.bytes(), lasting);
            case Remedy.Deduplicate on ->
                build(examined, Steps.rebuild(index, new WhatIf(asked.fillfactor(), true)), on.bytes(), lasting);
            case Remedy.PendingListLimit limit -> cleaning(examined, limit.step(), limit.bytes());
            case Remedy.CleanPendingList list when !isDue(examined) -> cleaning(examined, list.step(), list.bytes());
            case Remedy.Summarize ranges
            when !isDue(examined) ->
                upkeep(
                        examined,
                        ranges.step(),
                        ranges.ranges() * SUMMARY_BYTES,
                        0,
                        ranges.tableBytes(),
                        // It reads only a part of the table, so it spares no other step its scan.
                        new Cost.Scan(index.label(), sites.rebuild(examined).scanWal()));
            // A rebuild does all the rest.
            case Remedy.Upkeep _ -> rebuild(examined);
            case Remedy.Fillfactor lower -> {
                Regrowth.Curve cured = requireNonNull(
                        requireNonNull(examined.result().regrowth()).cured());
                yield build(
                        examined,
                        Steps.rebuild(index, new WhatIf(lower.fillfactor(), asked.deduplicate())),
                        cured.pages().getFirst() * sites.rebuild(examined).blockSize(),
                        lower.savesBytes());
            }
            case Remedy.VacuumMoreOften sooner ->
                build(
                        examined,
                        Steps.rebuildAfter(sooner.sql().stream().findFirst(), index, asked),
                        sites.rebuild(examined).bytes(),
                        sooner.savesBytes());
        };
    }

    private static boolean isDue(Examined<Assessment> examined) {
        return examined.result().advice().afterVacuum() == Verdict.REBUILD;
    }

    private Task rebuild(Examined<Assessment> examined) {
        Advice advice = examined.result().advice();
        return build(examined, advice.rebuild(), sites.rebuild(examined).bytes(), advice.lastingBytes());
    }

    /// The entries go into half-full pages, and each may get a WAL record several times its size.
    private Task cleaning(Examined<Assessment> examined, Step step, long listBytes) {
        return upkeep(examined, step, 2 * listBytes, 8 * listBytes, listBytes, null);
    }

    /// Any page of the index may go into the WAL whole.
    ///
    /// @param read the bytes that it goes through
    private Task upkeep(
            Examined<Assessment> examined, Step step, long growth, long moreWal, long read, Cost.@Nullable Scan scan) {
        DurationModel model = sites.model(examined.index());
        String tablespace = model.placement().tablespace();
        long size = examined.inspection().size();
        long wal = examined.index().is(Trait.UNLOGGED) ? 0 : size + growth + moreWal;
        Cost cost = new Cost(
                0,
                -growth,
                0,
                growth,
                Map.of(tablespace, growth),
                tablespace,
                wal + (scan == null ? 0 : scan.wal()),
                model.vacuum(0, size + read),
                scan,
                0);
        return new Task(examined, step, Rank.REMEDY, cost, model.placement());
    }

    private Task drop(Examined<Assessment> examined, Step step) {
        DurationModel model = sites.model(examined.index());
        long size = examined.inspection().size();
        Cost cost = new Cost(size, size, size, 0, Map.of(), model.placement().tablespace(), 0, model.drop(), null, 0);
        return new Task(examined, step, Rank.LEFTOVER, cost, model.placement());
    }

    /// At worst each dead row has a page to itself, and each page that changes goes into the WAL whole.
    private Task vacuum(Examined<Assessment> examined, Step step) {
        Index index = examined.index();
        Rebuild rebuild = sites.rebuild(examined);
        DurationModel model = sites.model(index);
        Placement placement = model.placement();
        long dead = Objects.requireNonNullElse(rebuild.forecast().deadEntries(), 0L);
        long dirtied = Math.min(placement.tableBytes(), dead * rebuild.blockSize())
                + Math.max(placement.indexesBytes(), rebuild.currentBytes());
        long bound = placement.load() == null ? 0 : placement.load().vacuumWal();
        long wal = index.is(Trait.UNLOGGED) ? 0 : Math.max(rebuild.scanWal(), Math.max(dirtied, bound));
        Cost cost = new Cost(
                0,
                0,
                0,
                0,
                Map.of(),
                placement.tablespace(),
                wal,
                model.vacuum(dead, dirtied),
                scan(index, rebuild),
                0);
        return new Task(examined, step, Rank.UPKEEP, cost, placement);
    }

    /// A build of another size than the forecast's is charged with that one's sort and time.
    private Task build(Examined<Assessment> examined, Step step, long bytes, long lasting) {
        Index index = examined.index();
        Rebuild rebuild = sites.rebuild(examined);
        Placement placement = sites.model(index).placement();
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
                indexWal + rebuild.scanWal() + (index.is(Trait.UNLOGGED) ? 0 : along),
                sites.duration(examined).times(through == null ? 1 : 1 + through.indexes()),
                scan(index, rebuild),
                sites.model(index).sortFileBytes(rebuild));
        return new Task(examined, step, rank(examined), cost, placement);
    }

    private static Cost.Scan scan(Index index, Rebuild rebuild) {
        Definition definition = index.definition();
        return new Cost.Scan(
                definition == null
                        ? index.label()
                        : List.of(definition.database(), definition.table().oid()),
                rebuild.scanWal());
    }

    private static Rank rank(Examined<Assessment> examined) {
        if (Assessment.hasChangedCollation(examined)) {
            return Rank.COLLATION_CHANGED;
        }
        Advice advice = examined.result().advice();
        if (advice.remedies().stream().anyMatch(Remedy.Drop.class::isInstance)) {
            return Rank.MAY_BE_DROPPED;
        }
        return advice.lastingBytes() > 0 ? Rank.LASTING : Rank.MAY_NOT_LAST;
    }
}
