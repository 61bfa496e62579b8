package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.regrowth.RegrowthEffort;
import dev.pgfrag.advisor.regrowth.Simulation;
import dev.pgfrag.advisor.step.Reindex;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.LeafOrder;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.IndexStats;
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

    /// The lasting gain swings a little from one VACUUM to the next, so it overturns the last run's verdict only
    /// by passing its limit by this factor.
    private static final double MARGIN = 1.5;

    /// Readahead has nothing to gain on less.
    private static final long FEWEST_SCANNED_BYTES = 1 << 20;

    public Advice damaged(Index index, Inspection inspection) {
        return conclude(
                index,
                new Ruling(
                        Verdict.DAMAGED,
                        0,
                        new Reason.Damaged(inspection.damage().getFirst())));
    }

    /// For an index without a forecast.
    public Advice unknown(Index index, Reason reason) {
        return conclude(index, new Ruling(Verdict.KEEP, 0, reason));
    }

    public Advice invalid(Index index, Inspection inspection) {
        Activity activity = index.activity();
        if (activity != null && activity.builder() != null) {
            return conclude(index, new Ruling(Verdict.KEEP, 0, new Reason.BeingBuilt(activity.builder())));
        }
        QualifiedName twin = index.validTwin();
        Reason reason = twin == null ? new Reason.Invalid() : new Reason.Leftover(twin, index.version());
        return conclude(index, new Ruling(Verdict.DROP, inspection.size(), reason));
    }

    /// A changed collation calls for a rebuild whatever the size does. A VACUUM would search the index by the new
    /// rules, so it does not come first.
    public Advice withCollations(Index index, Advice bySize) {
        if (index.changedCollations().isEmpty()) {
            return bySize;
        }
        Reason changed = new Reason.CollationChanged(
                index.changedCollations(), index.is(Trait.UNIQUE) || index.is(Trait.EXCLUSION));
        if (bySize.verdict() == Verdict.DAMAGED) {
            return bySize.withReasons(List.of(changed));
        }
        Ruling ruling = new Ruling(Verdict.REBUILD, bySize.lastingBytes(), changed)
                .plus(ServerAdvice.cautions(index, Verdict.REBUILD));
        return conclude(index, ruling, Verdict.REBUILD, bySize.pattern()).withRemedies(bySize.remedies());
    }

    /// How much simulating an index deserves. Empty where its verdict does not depend on it, and nobody has asked.
    ///
    /// @param asked whether the user named it, or a limit on its lasting gain is within reach
    public Optional<RegrowthEffort> effort(Inspection inspection, Forecast forecast, boolean asked) {
        Rebuild rebuild = new Rebuild(forecast, inspection.pages(), inspection.blockSize(), null);
        if (criteria.areMet(rebuild.reclaimableBytes(), rebuild.currentBytes()) || whatIf.fillfactor() != null) {
            return Optional.of(RegrowthEffort.THOROUGH);
        }
        return asked || scatter(inspection) >= SCATTERED_PERCENT
                ? Optional.of(RegrowthEffort.GLANCE)
                : Optional.empty();
    }

    /// For a valid index without damage.
    public Advice sound(Index index, Inspection inspection, Prospect prospect, Rebuild rebuild) {
        Ruling bySize = atEitherSize(bySize(inspection, prospect, rebuild), rebuild);
        Ruling afterVacuum = ServerAdvice.byUsage(bySize, index, rebuild);
        Ruling ruling = vacuumFirst(index, rebuild, afterVacuum);
        ruling = ruling.plus(ServerAdvice.cautions(index, ruling.verdict()));
        Simulation simulation = prospect.simulation();
        return conclude(index, ruling, afterVacuum.verdict(), prospect.pattern())
                .withRemedies(
                        simulation == null ? List.of() : Cures.of(index, simulation, whatIf, rebuild.blockSize()));
    }

    private Advice conclude(Index index, Ruling ruling) {
        return conclude(index, ruling, ruling.verdict(), WritePattern.UNKNOWN);
    }

    /// Adds the step that the verdict calls for, and the remarks on it.
    private Advice conclude(Index index, Ruling ruling, Verdict afterVacuum, WritePattern pattern) {
        Step step = switch (ruling.verdict()) {
            case KEEP -> null;
            case REBUILD, REBUILD_IF_SCANNED -> Steps.rebuild(index, whatIf);
            case DAMAGED -> Steps.rebuild(index, WhatIf.UNCHANGED);
            case VACUUM_FIRST -> Steps.vacuum(index);
            case DROP -> index.validTwin() == null ? null : Steps.dropLeftover(index);
        };
        List<Reason> reasons = step == null
                ? ruling.reasons()
                : ruling.plus(Reason.remarksOn(step)).reasons();
        return new Advice(
                ruling.verdict(), afterVacuum, pattern, reasons, step, whatIf, ruling.lastingBytes(), List.of());
    }

    /// Where many entries are dead, VACUUM comes before whatever else is called for, unless it would achieve nothing.
    private static Ruling vacuumFirst(Index index, Rebuild rebuild, Ruling behind) {
        double dead = rebuild.forecast().deadShare();
        boolean thenRebuild = behind.verdict() == Verdict.REBUILD;
        if (dead < MANY_DEAD_ROWS
                || dead * rebuild.currentPages() < FEWEST_HIDDEN_PAGES
                || (thenRebuild && onlyVacuumIsHeldBack(index))) {
            return behind;
        }
        return behind.overruled(Verdict.VACUUM_FIRST, new Reason.DeadEntries(100 * dead, thenRebuild));
    }

    /// A concurrent rebuild takes the rows of its own snapshot, whatever a slot or a standby still needs.
    private static boolean onlyVacuumIsHeldBack(Index index) {
        List<Activity.Holder.Kind> kinds = index.activity() == null
                ? List.of()
                : index.activity().holders().stream().map(Activity.Holder::kind).toList();
        return Reindex.isConcurrent(index)
                && (kinds.contains(Activity.Holder.Kind.REPLICATION_SLOT)
                        || kinds.contains(Activity.Holder.Kind.STANDBY));
    }

    private Ruling bySize(Inspection inspection, Prospect prospect, Rebuild rebuild) {
        long lasting = rebuild.lastingBytes();
        if (criteria.areMet(rebuild.reclaimableBytes(), rebuild.currentBytes())) {
            return fades(prospect, rebuild)
                    ? new Ruling(Verdict.KEEP, lasting, new Reason.WillNotLast(rebuild, prospect))
                    : new Ruling(
                                    Verdict.REBUILD,
                                    lasting,
                                    new Reason.Reclaimable(rebuild),
                                    new Reason.Outlook(rebuild, prospect))
                            .plus(sideEffects(prospect));
        }
        Reason size = whyTooLittle(prospect, rebuild);
        double scatter = scatter(inspection);
        if (scatter < SCATTERED_PERCENT) {
            return new Ruling(Verdict.KEEP, lasting, size);
        }
        return prospect.keepsOrder()
                ? new Ruling(Verdict.REBUILD_IF_SCANNED, lasting, new Reason.Scattered(scatter), size)
                        .plus(sideEffects(prospect))
                : new Ruling(Verdict.KEEP, lasting, size, new Reason.OrderWillNotLast(scatter));
    }

    /// An index that returns to its size within the horizon is at its working size, whatever is saved on the way.
    /// One whose table grows into the room is not, since its saving ends only when the room is needed.
    private boolean fades(Prospect prospect, Rebuild rebuild) {
        double margin = prospect.lasted() == null ? 1 : prospect.lasted() ? 1 / MARGIN : MARGIN;
        double least = margin * criteria.leastLasting(rebuild.currentBytes());
        Simulation simulation = prospect.simulation();
        return prospect.undone() != null
                || (rebuild.settledPages() != null && rebuild.lastingBytes() < least)
                || (simulation != null
                        && !simulation.grows()
                        && simulation.regrowth().finalPages() * rebuild.blockSize() < least);
    }

    /// The rebuilt size may depend on a minor version that files do not record.
    /// Then a rebuild is advised only if it pays at the larger size too, which is all that it gains.
    private Ruling atEitherSize(Ruling ruling, Rebuild rebuild) {
        Caveat.MayLoseDeduplication sizes = rebuild.forecast().twoSizes();
        if (sizes == null) {
            return ruling;
        }
        Reason twoSizes = new Reason.TwoSizes(sizes);
        long lasting = Math.clamp(
                ruling.lastingBytes() - (sizes.bytesWithout() - sizes.bytesWith()), 0, ruling.lastingBytes());
        boolean pays = criteria.areMet(rebuild.currentBytes() - sizes.bytesWithout(), rebuild.currentBytes());
        return pays || ruling.verdict() == Verdict.KEEP
                ? new Ruling(ruling.verdict(), lasting, ruling.reasons()).plus(List.of(twoSizes))
                : new Ruling(Verdict.KEEP, lasting, twoSizes);
    }

    /// A notable gain that fades is said to, so that nobody takes it for a reason to lower the limits.
    private Reason whyTooLittle(Prospect prospect, Rebuild rebuild) {
        if (rebuild.reclaimableBytes() < 0) {
            return new Reason.Grows(rebuild);
        }
        boolean fades = rebuild.settledPages() != null && 2 * rebuild.lastingBytes() < rebuild.reclaimableBytes();
        return fades && rebuild.reclaimablePercent() >= Rebuild.NOTABLE_GAIN_PERCENT
                ? new Reason.WillNotLast(rebuild, prospect)
                : new Reason.LittleGain(rebuild, criteria);
    }

    private static List<Reason> sideEffects(Prospect prospect) {
        return prospect.pattern() == WritePattern.DESCENDING ? List.of(new Reason.SlowsBackwardScans()) : List.of();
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
