package dev.pgfrag.advisor.explain;

import dev.pgfrag.advisor.explain.Diagnosis.Limit;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import java.util.List;

/// Asks of a sequential scan whether an index could have spared it most of its buffers, and why none did.
final class SequentialScans {
    // The planner's default costs, in pages that are read in sequence.
    private static final double RANDOM_PAGE_COST = 4;
    private static final double ROW_COST = 0.0125;

    /// Those of an index that does not exist yet.
    private static final int LEVELS = 3;

    private SequentialScans() {}

    /// @param profile of the index that serves the most of its filter, or of any
    static Diagnosis of(QueryScan scan, IndexProfile profile) {
        double packed = profile.spreadOrWorst().fewestAccesses(scan.rows().live(), scan.starts());
        boolean narrow = scan.rows().kept() <= scan.rows().live() / 2;
        Diagnosis diagnosis = narrow && NeededIndex.keysServing(profile.definition(), scan) > 0
                ? withIndex(scan, profile)
                : withoutIndex(scan, profile.index().ofTable());
        if (!diagnosis.fixes().isEmpty() || Diagnosis.isClose(scan, packed)) {
            return diagnosis;
        }
        return Diagnosis.unknown(
                scan, 0, packed, List.of(profile.spread() == null ? Limit.ROW_ORDER_UNKNOWN : Limit.SPARSE_TABLE));
    }

    /// @param others the table's indexes, of which no plain B-tree starts with a column of the filter
    static Diagnosis withoutIndex(QueryScan scan, List<Definition> others) {
        double index = LEVELS * scan.starts();
        double buffers = index + scan.rows().kept();
        if (!scan.isSelective() || !halves(buffers, scan)) {
            return Diagnosis.ofTable(scan);
        }
        List<Limit> doubts = doubts(scan, others);
        Fix fix = Fix.misfit(NeededIndex.of(scan, List.of()).sql(), scaled(scan, buffers), index + 1);
        return doubts.isEmpty() ? Diagnosis.ofTable(scan, fix) : Diagnosis.unknown(scan, 0, buffers, doubts);
    }

    /// Why the filter's columns may not be what an index lacks. A predicate is not compared with the filter.
    static List<Limit> doubts(QueryScan scan, List<Definition> indexes) {
        if (!scan.filter().stream().allMatch(QueryScan.Condition::isIndexable)) {
            return List.of(Limit.EXPRESSION);
        }
        return indexes.stream()
                        .filter(index -> !index.is(Trait.INVALID))
                        .anyMatch(index -> index.is(Trait.PARTIAL) || NeededIndex.keysServing(index, scan) > 0)
                ? List.of(Limit.INDEX_NOT_CHOSEN)
                : List.of();
    }

    /// The planner prices an index by its size, with all that is empty or dead.
    private static Diagnosis withIndex(QueryScan scan, IndexProfile profile) {
        Definition definition = profile.definition();
        double kept = scan.rows().kept();
        List<String> columns = definition.columns().stream().map(Column::name).toList();
        boolean allInIndex =
                scan.filter().stream().allMatch(one -> one.isIndexable() && columns.contains(one.column()));
        boolean indexOnly = allInIndex && scan.is(QueryScan.Feature.NO_COLUMNS);
        double table = indexOnly ? 1 : profile.spreadOrWorst().accesses(kept, scan.starts());
        double now = scan.starts() * profile.now().levels() + profile.steps(profile.now(), kept);
        double rebuilt = scan.starts() * profile.rebuilt().levels() + profile.steps(profile.rebuilt(), kept);

        double cost = scan.total().buffers() + ROW_COST * scan.rows().live();
        if (allInIndex
                && now >= 2 * rebuilt
                && halves(rebuilt + table, scan)
                && RANDOM_PAGE_COST * (now + table) >= scan.total().buffers()
                && RANDOM_PAGE_COST * rebuilt + table < cost) {
            Step rebuild = Steps.rebuild(profile.index(), WhatIf.UNCHANGED);
            Fix fix = Fix.of(
                    Cause.INDEX_BLOAT,
                    profile.wasteIsDead() ? List.of(Steps.vacuum(profile.index()), rebuild) : List.of(rebuild),
                    scaled(scan, rebuilt + table));
            return Diagnosis.ofTable(scan, fix);
        }
        double least = rebuilt + Math.min(table, profile.spreadOrWorst().fewestAccesses(kept, scan.starts()));
        return Diagnosis.isClose(scan, least)
                ? Diagnosis.ofTable(scan)
                : Diagnosis.unknown(scan, 0, least, List.of(Limit.INDEX_NOT_CHOSEN));
    }

    private static boolean halves(double buffers, QueryScan scan) {
        return buffers <= scan.total().buffers() / 2
                && Diagnosis.matters(scan.total().buffers() - buffers, scan);
    }

    /// Reads through an index are not priced as sequential ones are.
    private static BufferUse scaled(QueryScan scan, double buffers) {
        double reads = buffers * scan.total().reads() / Math.max(1, scan.total().buffers());
        return new BufferUse(buffers, reads, reads == 0 ? Double.valueOf(0) : null);
    }
}
