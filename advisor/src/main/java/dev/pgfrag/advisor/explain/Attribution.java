package dev.pgfrag.advisor.explain;

import static dev.pgfrag.advisor.explain.Diagnosis.LEAST_BUFFERS;
import static dev.pgfrag.advisor.explain.Diagnosis.LEAST_SHARE;

import dev.pgfrag.advisor.explain.Diagnosis.Limit;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.scan.Scans.TableBlocks;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.source.Index;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/// Holds one scan of a B-tree against the least that its rows could cost. A cause is the part of the difference that
/// one remedy would remove, and a difference without a cause is unknown.
final class Attribution {
    private final QueryScan scan;
    private final IndexProfile profile;
    private final Index index;
    private final BufferSplit split;
    private final Work now;
    private final ReadPrices prices;
    private final NeededIndex needed;
    private final boolean indexOnly;
    private final boolean passesOver;

    /// @param saving the buffers that are due to the cause itself, although its statements may save more
    private record Candidate(double saving, Fix fix) {}

    static Diagnosis of(QueryScan scan, IndexProfile profile) throws ReadException {
        return new Attribution(scan, profile).diagnosis();
    }

    private Attribution(QueryScan scan, IndexProfile profile) {
        this.scan = scan;
        this.profile = profile;
        index = profile.index();
        split = new BufferSplit(scan, profile);
        now = split.work();
        prices = new ReadPrices(scan, profile, now);
        needed = NeededIndex.of(scan, profile.keys());
        indexOnly = scan.kind() == QueryScan.Kind.INDEX_ONLY;
        passesOver = scan.passesOverEntries(profile.keys());
    }

    private Diagnosis diagnosis() throws ReadException {
        List<Candidate> found = new ArrayList<>(List.of(waste()));
        boolean misfit = isMisfit();
        if (misfit && !needed.isAmong(index.ofTable())) {
            found.add(misfit());
        }
        if (indexOnly && now.rows() > now.map()) {
            found.add(new Candidate(now.rows(), fix(Cause.VISIBILITY_MAP, vacuumed(now), Steps.vacuum(index))));
        } else if (!misfit && isOutOfOrder()) {
            found.add(tableOrder());
        }
        found.removeIf(one -> !matters(one.saving) || one.saving < now.other());
        List<Fix> fixes = found.isEmpty()
                ? ofReadahead()
                : found.stream()
                        .sorted(Comparator.comparingDouble(Candidate::saving).reversed())
                        .map(Candidate::fix)
                        .toList();

        Work least = misfit ? fitting() : vacuumed(clustered(true));
        if (fixes.isEmpty() && !Diagnosis.isClose(scan, least.index() + least.table())) {
            return Diagnosis.unknown(scan, least.index(), least.table(), limits(true));
        }
        return Diagnosis.of(scan, prices.ofIndex(now, false), prices.ofTable(now), now.other(), fixes, limits(false));
    }

    /// Sparse leaves and dead entries, of which a rebuild removes both. VACUUM unlinks a leaf only once it is empty.
    private Candidate waste() {
        Work rebuilt = rebuilt();
        Work vacuumed = vacuumed(now.withIndex(now.levels(), now.leaves() - split.deadLeaves()));
        double staying = vacuumed.index() - rebuilt.index();
        Step rebuild = Steps.rebuild(index, WhatIf.UNCHANGED);
        Fix fix;
        if (!split.wasteIsDead() && split.deadLeaves() + now.deadRows() <= staying) {
            fix = fix(Cause.INDEX_BLOAT, rebuilt, rebuild);
        } else if (staying < Math.max(LEAST_BUFFERS, LEAST_SHARE * vacuumed.total())) {
            fix = fix(Cause.DEAD_ENTRIES, vacuumed, Steps.vacuum(index));
        } else {
            fix = fix(Cause.DEAD_ENTRIES, vacuumed(rebuilt), Steps.vacuum(index), rebuild);
        }
        double high = Math.min(now.total(), fix.buffersHigh() + split.inferred());
        return new Candidate(now.total() - rebuilt.total(), fix.reaching(fix.buffersLow(), high));
    }

    /// Rows that are less than twice as far apart as they could be count too, where that and the leaves together keep
    /// the scan from being close to the least.
    private boolean isOutOfOrder() {
        Work after = clustered(false);
        double before = now.rows() + now.map();
        return profile.spread() != null
                && !scan.is(QueryScan.Feature.COMBINED)
                && matters(before - after.table())
                && (TableBlocks.isOutOfOrder(before, after.table())
                        || (!matters(now.total() - rebuilt().total()) && !Diagnosis.isClose(scan, after.total())));
    }

    /// CLUSTER also rebuilds the index, and leaves the visibility map empty.
    private Candidate tableOrder() {
        Work after = clustered(false);
        Fix fix = Steps.canCluster(index)
                ? fix(Cause.TABLE_ORDER, after, Steps.cluster(index), Steps.vacuum(index))
                : fix(Cause.TABLE_ORDER, after);
        return new Candidate(
                now.rows() + now.map() - after.table(),
                fix.reaching(clustered(true).total(), 0));
    }

    private boolean isMisfit() {
        return (passesOver || scan.isSelective())
                && matters(rebuilt().total() - fitting().total())
                && fitting().total() <= rebuilt().total() / 2;
    }

    private Candidate misfit() {
        Work after = fitting();
        double packed = profile.spreadOrWorst().fewestAccesses(after.rows(), after.searches());
        return new Candidate(
                rebuilt().total() - after.total(),
                Fix.misfit(
                        needed.sql(profile.definition(), false),
                        prices.ofIndex(after, true).plus(prices.ofTable(after)),
                        after.index() + packed));
    }

    /// What costs time and no buffers. The kernel reads ahead only where a scan goes up the file.
    private List<Fix> ofReadahead() {
        if (!readsRunsOfLeaves()) {
            return List.of();
        }
        if (!scan.is(QueryScan.Feature.BACKWARD)) {
            return prices.shareLostToOrder(now) < LEAST_SHARE
                    ? List.of()
                    : List.of(fix(Cause.INDEX_SCATTER, rebuilt(), Steps.rebuild(index, WhatIf.UNCHANGED)));
        }
        Work forward = rebuilt();
        BufferUse after = prices.ofIndexReadAhead(forward).plus(prices.ofTable(forward));
        return after.readMillis() == null || prices.shareLostToOrder(now) < LEAST_SHARE
                ? List.of()
                : List.of(Fix.misfit(needed.sql(profile.definition(), true), after, after.buffers()));
    }

    private Work rebuilt() {
        IndexProfile.Size size = profile.rebuilt();
        // A skip scan walks along the leaves once each of them holds a value that it would search for.
        if (passesOver && scan.searches() != null && now.searches() >= scan.starts() * Math.max(2, size.leaves())) {
            double leaves = scan.starts() * Math.max(0, size.leaves() - 1);
            return new Work(scan.starts(), size.levels(), leaves, now.rows(), 0, now.map(), now.other());
        }
        double leaves = passesOver
                ? now.leaves() * size.leaves() / Math.max(1, profile.now().leaves())
                : split.fewestLeaves();
        if (!passesOver && split.deadLeaves() == 0) {
            // Entries may be larger here than elsewhere, and a rebuild saves no more leaves than the index has spare.
            leaves = Math.max(leaves, now.leaves() - 2 * profile.mostSpareLeaves() * Math.max(1, now.searches()));
        }
        return now.withIndex(size.levels(), leaves).withTable(now.rows(), 0, now.map());
    }

    private Work vacuumed(Work work) {
        return work.withTable(indexOnly ? 0 : work.rows(), 0, work.map());
    }

    /// An index-only scan gains only in a large table, where scattered rows keep it changing from one page of the
    /// visibility map to another.
    ///
    /// @param atBest whether the entries that the scan passes over lie apart from its own, and not between them
    private Work clustered(boolean atBest) {
        Work rebuilt = rebuilt();
        double span = scan.rows().live();
        if (passesOver && !atBest) {
            span = Math.max(span, rebuilt.leaves() / Math.max(Double.MIN_NORMAL, profile.steps(profile.rebuilt(), 1)));
        }
        double rows = Math.min(now.rows(), profile.spreadOrWorst().fewestAccesses(span, now.searches()));
        double map = Math.min(now.map(), 1 + now.searches() * profile.mapChangeShare());
        return rebuilt.withTable(indexOnly ? 0 : rows, 0, map);
    }

    /// With the needed index, and each row that the scan keeps in a block of its own.
    private Work fitting() {
        double kept = scan.rows().kept();
        double share = kept / Math.max(1, scan.rows().live());
        return new Work(
                passesOver ? scan.starts() : now.searches(),
                profile.rebuilt().levels(),
                needed.narrows()
                        ? profile.steps(profile.rebuilt(), kept)
                        : rebuilt().leaves(),
                Math.min(now.rows(), scan.rows().sought() * share),
                0,
                Math.min(now.map(), 1 + kept),
                0);
    }

    private Fix fix(Cause cause, Work work, Step... steps) {
        boolean rebuilds = Arrays.stream(steps).anyMatch(step -> step.action() != Step.Action.VACUUM);
        BufferUse unexplained = scan.total().less(prices.ofIndex(now, false)).less(prices.ofTable(now));
        return Fix.of(
                cause,
                List.of(steps),
                prices.ofIndex(work, rebuilds).plus(prices.ofTable(work)).plus(unexplained));
    }

    private List<Limit> limits(boolean unknown) {
        boolean waited = readsRunsOfLeaves() && !prices.areFromKernelCache();
        boolean backward = scan.is(QueryScan.Feature.BACKWARD);
        boolean notChosen = isMisfit() && needed.isAmong(index.ofTable());
        boolean expression = isMisfit()
                && (scan.filter().stream().anyMatch(one -> !one.isIndexable())
                        || needed.sql(profile.definition(), false).size()
                                < needed.columns().size());
        boolean combined = scan.is(QueryScan.Feature.COMBINED);
        return Arrays.stream(Limit.values())
                .filter(limit -> switch (limit) {
                    case READS_NOT_TIMED -> scan.total().readMillis() == null;
                    case READS_FROM_KERNEL_CACHE -> prices.areFromKernelCache();
                    case LEAF_ORDER_UNKNOWN -> waited && !backward && profile.scatter() == null;
                    case BACKWARD -> waited && backward;
                    case ROW_ORDER_UNKNOWN -> profile.spread() == null && matters(now.rows());
                    case COMBINED_BITMAP -> combined;
                    case PASSES_OVER_ENTRIES -> passesOver && matters(now.index());
                    case EXPRESSION -> expression;
                    case INDEX_NOT_CHOSEN -> notChosen && !expression;
                    case INFERRED_WASTE -> !unknown && matters(split.inferred());
                    case UNEXPLAINED_BUFFERS -> matters(now.other()) || (unknown && !notChosen && !combined);
                    case NO_BUFFERS,
                            SPARSE_TABLE,
                            ENDS_UNSEEN,
                            PENDING_LIST_UNSEEN,
                            SEARCH_NOT_MODELLED,
                            TABLE_NOT_JUDGED -> false;
                })
                .toList();
    }

    private boolean readsRunsOfLeaves() {
        return now.leaves() >= LEAST_BUFFERS * now.searches()
                && prices.ofIndex(now, false).reads() >= Math.max(LEAST_BUFFERS, LEAST_SHARE * now.leaves());
    }

    private boolean matters(double buffers) {
        return Diagnosis.matters(buffers, scan);
    }
}
