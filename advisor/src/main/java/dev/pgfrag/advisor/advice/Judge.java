package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.regrowth.Simulation;
import dev.pgfrag.advisor.regrowth.Simulator;
import dev.pgfrag.advisor.step.Steps;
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

    private static final long NOTABLE_GAIN_BYTES = 1 << 20;
    private static final double NOTABLE_GAIN_PERCENT = 10;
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
                Steps.dropLeftover(index).sql(),
                inspection.size());
    }

    /// How much simulating an index deserves. Empty where neither its verdict nor a limit on its lasting gain is likely
    /// to depend on it.
    public Optional<Simulator.Effort> effort(Index index, Inspection inspection, Forecast forecast) {
        long gain = (inspection.pages() - forecast.pages()) * inspection.blockSize();
        if (criteria.areMet(gain, inspection.size()) || whatIf.fillfactor() != null) {
            return Optional.of(Simulator.Effort.THOROUGH);
        }
        boolean notable = gain >= NOTABLE_GAIN_BYTES
                || (gain >= FEWEST_HIDDEN_PAGES * (long) inspection.blockSize()
                        && 100.0 * gain >= NOTABLE_GAIN_PERCENT * inspection.size());
        return notable || index.named() || scatter(inspection) >= SCATTERED_PERCENT
                ? Optional.of(Simulator.Effort.GLANCE)
                : Optional.empty();
    }

    public Advice sound(Index index, Inspection inspection, Prospect prospect, Rebuild rebuild) {
        Advice advice = vacuumFirst(
                index, rebuild, EitherSize.amend(bySize(index, inspection, prospect, rebuild), rebuild, criteria));
        Simulation simulation = prospect.simulation();
        return Statements.explain(index, ServerAdvice.amend(advice, index, rebuild), whatIf)
                .withRemedies(
                        simulation == null ? List.of() : Cures.of(index, simulation, whatIf, rebuild.blockSize()));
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
                Steps.vacuum(index).sql(),
                behind.lastingBytes(),
                /* afterVacuum= */ behind.verdict());
    }

    /// A concurrent rebuild takes the rows of its own snapshot, whatever a slot or a standby still needs.
    private static boolean onlyVacuumIsHeldBack(Index index) {
        List<Activity.Holder.Kind> kinds = index.activity() == null
                ? List.of()
                : index.activity().holders().stream().map(Activity.Holder::kind).toList();
        return Steps.rebuildsConcurrently(index)
                && (kinds.contains(Activity.Holder.Kind.REPLICATION_SLOT)
                        || kinds.contains(Activity.Holder.Kind.STANDBY));
    }

    private Advice bySize(Index index, Inspection inspection, Prospect prospect, Rebuild rebuild) {
        boolean fades = rebuild.settledPages() != null
                && rebuild.lastingBytes() < criteria.leastLasting(rebuild.currentBytes());
        if (criteria.areMet(rebuild.reclaimableBytes(), rebuild.currentBytes())) {
            return fades
                    ? keeping(prospect, rebuild, new Reason.WillNotLast(rebuild, prospect))
                    : rebuilding(Verdict.REBUILD, index, prospect, rebuild, new Reason.Reclaimable(rebuild));
        }
        Reason size = whyTooLittle(prospect, rebuild);
        double scatter = scatter(inspection);
        if (scatter < SCATTERED_PERCENT) {
            return keeping(prospect, rebuild, size);
        }
        return prospect.keepsOrder()
                ? rebuilding(Verdict.REBUILD_IF_SCANNED, index, prospect, rebuild, new Reason.Scattered(scatter), size)
                : keeping(prospect, rebuild, size, new Reason.OrderWillNotLast(scatter));
    }

    /// A notable gain that fades is said to, so that nobody takes it for a reason to lower the limits.
    private Reason whyTooLittle(Prospect prospect, Rebuild rebuild) {
        if (rebuild.reclaimableBytes() < 0) {
            return new Reason.Grows(rebuild);
        }
        boolean fades = rebuild.settledPages() != null && 2 * rebuild.lastingBytes() < rebuild.reclaimableBytes();
        return fades && rebuild.reclaimablePercent() >= NOTABLE_GAIN_PERCENT
                ? new Reason.WillNotLast(rebuild, prospect)
                : new Reason.LittleGain(rebuild, criteria);
    }

    private static Advice keeping(Prospect prospect, Rebuild rebuild, Reason... grounds) {
        return new Advice(Verdict.KEEP, prospect.pattern(), List.of(grounds), List.of(), rebuild.lastingBytes());
    }

    private Advice rebuilding(Verdict verdict, Index index, Prospect prospect, Rebuild rebuild, Reason... grounds) {
        List<Reason> reasons = new ArrayList<>(List.of(grounds));
        if (verdict == Verdict.REBUILD) {
            reasons.add(new Reason.Outlook(rebuild, prospect));
        }
        if (prospect.pattern() == WritePattern.DESCENDING) {
            reasons.add(new Reason.SlowsBackwardScans());
        }
        return new Advice(
                verdict, prospect.pattern(), reasons, Statements.rebuild(index, whatIf), rebuild.lastingBytes());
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
