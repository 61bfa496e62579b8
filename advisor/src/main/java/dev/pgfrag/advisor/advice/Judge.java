package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.LeafOrder;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.IndexStats;
import dev.pgfrag.storage.name.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/// The rules that turn measurements into a verdict.
public record Judge(Criteria criteria, WhatIf whatIf) {
    /// The share at which autovacuum would start by default.
    private static final double MANY_DEAD_ROWS = 0.2;

    /// Dead entries that fill fewer pages are not worth a VACUUM of their own.
    private static final int FEWEST_HIDDEN_PAGES = 8;

    private static final double SCATTERED_PERCENT = 50;

    /// Readahead has nothing to gain on less.
    private static final long FEWEST_SCANNED_BYTES = 1 << 20;

    public Advice damaged(Index index, Inspection inspection) {
        return new Advice(
                Verdict.DAMAGED,
                WritePattern.UNKNOWN,
                List.of(new Reason.Damaged(inspection.damage().getFirst())),
                Statements.rebuild(index, WhatIf.UNCHANGED),
                0);
    }

    public Advice unknown(Index index) {
        Reason reason =
                new Reason.NoStatistics(Objects.requireNonNull(index.onServer()).statisticsGap());
        return ServerAdvice.amend(
                new Advice(Verdict.KEEP, WritePattern.UNKNOWN, List.of(reason), List.of(), 0), index, null);
    }

    public Advice invalid(Index index, Inspection inspection) {
        Activity activity = index.activity();
        if (activity != null && activity.builder() != null) {
            return ServerAdvice.building(activity.builder());
        }
        // A standby cannot see its primary's builds.
        boolean buildRuledOut = activity == null
                ? index.evidence() instanceof Evidence.Pages pages && pages.settled()
                : !activity.standby();
        Definition definition = index.definition();
        QualifiedName twin = index.validTwin();
        if (definition == null || twin == null || !buildRuledOut) {
            return new Advice(
                    Verdict.DROP, WritePattern.UNKNOWN, List.of(new Reason.Invalid()), List.of(), inspection.size());
        }
        return new Advice(
                Verdict.DROP,
                WritePattern.UNKNOWN,
                List.of(new Reason.Leftover(twin, index.version())),
                Statements.drop(index),
                inspection.size());
    }

    public Advice sound(Index index, Inspection inspection, WritePattern pattern, Rebuild rebuild) {
        Advice advice = vacuumFirst(
                index, rebuild, EitherSize.amend(bySize(index, inspection, pattern, rebuild), rebuild, criteria));
        return Statements.explain(index, ServerAdvice.amend(advice, index, rebuild), whatIf);
    }

    /// Where many entries are dead, VACUUM comes before whatever the sizes call for, unless it would achieve nothing.
    private static Advice vacuumFirst(Index index, Rebuild rebuild, Advice behind) {
        Forecast forecast = rebuild.forecast();
        double dead = forecast.deadShare();
        if (dead < MANY_DEAD_ROWS
                || dead * rebuild.currentPages() < FEWEST_HIDDEN_PAGES
                || (behind.verdict() == Verdict.REBUILD && onlyVacuumIsHeldBack(index))) {
            return behind;
        }
        List<Reason> reasons = new ArrayList<>(behind.reasons());
        reasons.addFirst(new Reason.DeadEntries(100 * dead, behind.verdict() == Verdict.REBUILD));
        return new Advice(
                /* verdict= */ Verdict.VACUUM_FIRST,
                behind.pattern(),
                reasons,
                Statements.vacuum(index),
                behind.lastingBytes(),
                /* afterVacuum= */ behind.verdict());
    }

    /// A concurrent rebuild takes the rows of its own snapshot, whatever a slot or a standby still needs.
    private static boolean onlyVacuumIsHeldBack(Index index) {
        List<Activity.Holder.Kind> kinds = index.activity() == null
                ? List.of()
                : index.activity().holders().stream().map(Activity.Holder::kind).toList();
        return Statements.rebuildsConcurrently(index)
                && (kinds.contains(Activity.Holder.Kind.REPLICATION_SLOT)
                        || kinds.contains(Activity.Holder.Kind.STANDBY));
    }

    private Advice bySize(Index index, Inspection inspection, WritePattern pattern, Rebuild rebuild) {
        Optional<Reason> fleeting = whyFleeting(index, inspection, pattern, rebuild);
        if (fleeting.isPresent()) {
            return new Advice(Verdict.KEEP, pattern, List.of(fleeting.get()), List.of(), 0);
        }
        if (criteria.areMet(rebuild.reclaimableBytes(), rebuild.currentBytes())) {
            return rebuilding(Verdict.REBUILD, index, pattern, rebuild, new Reason.Reclaimable(rebuild));
        }
        Reason size =
                rebuild.reclaimableBytes() < 0 ? new Reason.Grows(rebuild) : new Reason.LittleGain(rebuild, criteria);
        long lasting = Math.max(0, rebuild.settledGainBytes());
        double scatter = scatter(inspection);
        if (scatter < SCATTERED_PERCENT) {
            return new Advice(Verdict.KEEP, pattern, List.of(size), List.of(), lasting);
        }
        if (pattern == WritePattern.INTERLEAVED
                || pattern == WritePattern.DESCENDING
                || pattern == WritePattern.ASCENDING) {
            return rebuilding(Verdict.REBUILD_IF_SCANNED, index, pattern, rebuild, new Reason.Scattered(scatter), size);
        }
        return new Advice(
                Verdict.KEEP, pattern, List.of(size, new Reason.OrderWillNotLast(scatter)), List.of(), lasting);
    }

    /// The reason, if the pattern shows that the gain would not last.
    private Optional<Reason> whyFleeting(Index index, Inspection inspection, WritePattern pattern, Rebuild rebuild) {
        IndexStats stats = inspection.stats();
        if (stats == null || stats.avgLeafDensity() == null || rebuild.reclaimableBytes() <= 0) {
            return Optional.empty();
        }
        // A gain beyond what the pattern takes back has another source, such as deduplication that a rebuild brings.
        if (criteria.areMet(rebuild.settledGainBytes(), rebuild.currentBytes())) {
            return Optional.empty();
        }
        if (pattern == WritePattern.RANDOM) {
            int fillfactor = whatIf.applyTo(index.options()).effectiveFillfactor();
            // A rebuild fills all leaves alike, so they all split at about the same time.
            long growth = Math.round(100.0 * 100 / fillfactor - 100) + 4;
            return Optional.of(new Reason.RandomInserts(rebuild, stats.avgLeafDensity(), growth));
        }
        if (pattern == WritePattern.QUEUE && !WritePattern.isBacklog(inspection)) {
            return Optional.of(new Reason.SteadyQueue(rebuild, 100 * WritePattern.deletedShare(inspection)));
        }
        return Optional.empty();
    }

    private Advice rebuilding(Verdict verdict, Index index, WritePattern pattern, Rebuild rebuild, Reason... grounds) {
        List<Reason> reasons = new ArrayList<>(List.of(grounds));
        reasons.add(new Reason.Outlook(pattern));
        if (pattern == WritePattern.DESCENDING) {
            reasons.add(new Reason.SlowsBackwardScans());
        }
        return new Advice(
                verdict, pattern, reasons, Statements.rebuild(index, whatIf), Math.max(0, rebuild.settledGainBytes()));
    }

    /// 0 where it is unknown or cannot matter.
    private static double scatter(Inspection inspection) {
        IndexStats stats = inspection.stats();
        LeafOrder order = inspection.order();
        if (stats == null || order == null || stats.leafPages() * inspection.blockSize() < FEWEST_SCANNED_BYTES) {
            return 0;
        }
        return Objects.requireNonNullElse(order.scatterPercent(), 0.0);
    }
}
