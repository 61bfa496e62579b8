package dev.pgfrag.advisor;

import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Judge;
import dev.pgfrag.advisor.advice.Prospect;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.advice.WritePattern;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.DeadCounts;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Threshold;
import dev.pgfrag.advisor.forecast.UnseenRows;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.method.MethodModel;
import dev.pgfrag.advisor.policy.Limits;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.advisor.regrowth.Counters;
import dev.pgfrag.advisor.regrowth.Inquiry;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.advisor.regrowth.Regrowth;
import dev.pgfrag.advisor.regrowth.RegrowthEffort;
import dev.pgfrag.advisor.regrowth.Simulation;
import dev.pgfrag.advisor.regrowth.Span;
import dev.pgfrag.advisor.remedy.Drops;
import dev.pgfrag.advisor.step.Reindex;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.outline.Outlines;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.RowsNote;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Takes an index from its reading to its advice.
///
/// @param forScans whether assessments keep their outlines
/// @param history what earlier runs saw; any thread may ask
/// @param limits what a check will hold an index against, so that its forecast is as sure there as at the verdict
public record Advisor(
        Criteria criteria,
        WhatIf asked,
        boolean forScans,
        Function<Index, Past> history,
        Sampling sampling,
        Function<Index, Thresholds> limits)
        implements Examination<Assessment> {

    @Override
    public Needs needs() {
        return Needs.of(Depth.ENTRIES, sampling)
                .withExcerpts(Stream.of(RegrowthEffort.values())
                        .map(RegrowthEffort::entries)
                        .toList());
    }

    @Override
    public Assessment examine(Reading reading) throws IOException {
        Index index = reading.index();
        boolean deliverable = Reindex.canDeliver(index, asked);
        Evidence evidence =
                new Evidence(reading, deliverable ? asked.within(index.method()) : WhatIf.UNCHANGED, threshold(index));
        if (!index.is(Trait.INVALID)) {
            Models.of(index).refine(evidence);
        }
        if (!deliverable && index.named()) {
            throw new ReadException(Caveat.Plain.OPTIONS_ARE_FIXED);
        } else if (!deliverable) {
            reading.note(Caveat.Plain.OPTIONS_ARE_FIXED);
        }
        Judge judge = new Judge(criteria, evidence.whatIf());
        Inspection now = reading.inspection();
        if (index.is(Trait.INVALID) || !now.damage().isEmpty()) {
            Advice unsound = index.is(Trait.INVALID) ? judge.invalid(index, now) : judge.damaged(index, now);
            return Assessment.withoutForecast(judge.withCollations(index, unsound));
        }
        Assessment bySize = assess(evidence, judge);
        Drops drops = Drops.of(index, now, history.apply(index), criteria.minUnused());
        return bySize.with(judge.withCollations(index, bySize.advice())
                .withReasons(Models.of(index).remarks(evidence, criteria))
                .withReasons(Stream.ofNullable(drops.unscanned()).toList())
                .withRemedies(alternatives(evidence, bySize.rebuild(), drops.remedy())));
    }

    private Threshold threshold(Index index) {
        Threshold threshold = (current, rebuilt) -> criteria.areMet(current - rebuilt, current);
        for (Limits level : levels(index)) {
            threshold = threshold.or((current, rebuilt) -> level.areInReach(current - rebuilt, current));
        }
        return threshold;
    }

    private List<Limits> levels(Index index) {
        return limits.apply(index).levelsFor(index.listedSize());
    }

    private boolean isWorthIt(Inspection now, Forecast forecast) {
        return criteria.areMet(now.size() - forecast.pages() * now.blockSize(), now.size());
    }

    /// An index that another can replace gets no other remedy.
    private List<Remedy> alternatives(Evidence evidence, @Nullable Rebuild plain, Remedy.@Nullable Drop drop)
            throws IOException {
        Index index = evidence.index();
        if (index.definition() == null || drop instanceof Remedy.Superseded) {
            return Stream.<Remedy>ofNullable(drop).toList();
        }
        MethodModel model = Models.of(index);
        List<Remedy> remedies =
                new ArrayList<>(plain == null ? List.of() : model.smallerBuilds(evidence, plain, criteria));
        remedies.addAll(model.upkeep(evidence, criteria));
        Stream.ofNullable(drop).forEach(remedies::add);
        return remedies;
    }

    /// For a valid index without damage.
    private Assessment assess(Evidence evidence, Judge judge) throws IOException {
        Reading reading = evidence.reading();
        Index index = reading.index();
        Inspection inspection = reading.inspection();
        MethodModel.Rebuilt rebuilt =
                Models.of(index).forecast(evidence, forScans).orElse(null);
        if (rebuilt == null) {
            return unforecast(reading, judge);
        }
        UnseenRows unseen = UnseenRows.of(index, inspection);
        Forecast seen = DeadCounts.withDisputed(rebuilt.forecast(), index);
        boolean straddles = evidence.threshold().liesWithin(seen, inspection);
        Forecast forecast = unseen.addTo(straddles ? seen.withCaveat(Caveat.Plain.STRADDLES_THRESHOLD) : seen);
        if (unseen.open() && isWorthIt(inspection, seen) && !isWorthIt(inspection, forecast)) {
            return Assessment.beyondReach(judge.unknown(index, new Reason.OpenWrite()));
        }
        forecast.answers(reading);
        Prospect prospect = prospect(reading, forecast, judge);
        Rebuild rebuild = Rebuild.of(inspection, forecast, prospect);
        Regrowth regrowth =
                prospect.simulation() == null ? null : prospect.simulation().regrowth();
        Advice advice = judge.sound(index, inspection, prospect, rebuild);
        Forecast vacuumed = rebuilt.vacuumed();
        if (vacuumed != null) {
            // What follows the VACUUM is judged by the size that it leads to.
            Advice then = judge.sound(index, inspection, prospect, Rebuild.of(inspection, vacuumed, prospect));
            advice = then.verdict() == Verdict.VACUUM_FIRST ? then : advice;
            rebuild = rebuild.ifVacuumed(vacuumed.pages());
        }
        SoftReference<Outlines> outlines = rebuilt.outlines() == null ? null : new SoftReference<>(rebuilt.outlines());
        return new Assessment(rebuild, regrowth, advice, false, outlines, null, null, null);
    }

    private static Assessment unforecast(Reading reading, Judge judge) {
        Index index = reading.index();
        // From 17 on, maintenance runs without the user's search path, as a sample does.
        if (index.version().major() >= 17 && reading.rows().missed() instanceof RowsNote.NeedsSearchPath cause) {
            return Assessment.withoutForecast(judge.unknown(index, new Reason.FailingFunction(cause)));
        }
        if (Models.of(index).makesDoWithStatistics()) {
            Reason gap =
                    new Reason.NoStatistics(index.source().live().orElseThrow().statisticsGap());
            return Assessment.withoutForecast(judge.unknown(index, gap));
        }
        String method = index.methodTitle();
        Reason why =
                index.method() == AccessMethod.OTHER ? new Reason.UnknownMethod(method) : new Reason.NeedsPages(method);
        return Assessment.beyondReach(judge.unknown(index, why));
    }

    private Prospect prospect(Reading reading, Forecast forecast, Judge judge) throws IOException {
        Index index = reading.index();
        Inspection inspection = reading.inspection();
        Past past = history.apply(index);
        Counters counters = new Counters(index, forecast.entries(), past);
        long gain = inspection.size() - forecast.pages() * inspection.blockSize();
        boolean limited = levels(index).stream()
                .anyMatch(level -> level.limitsLasting() && level.areInReach(gain, inspection.size()));
        RegrowthEffort effort =
                judge.effort(inspection, forecast, index.named() || limited).orElse(null);
        long worthwhile = (long) Math.ceil(criteria.leastLasting(inspection.pages()));
        Simulation simulation = effort == null
                ? null
                : Models.of(index)
                        .regrowth(
                                reading,
                                forecast,
                                judge.whatIf(),
                                new Inquiry(criteria.horizon(), counters, effort, worthwhile))
                        .orElse(null);
        Span span = simulation == null
                ? counters.span(criteria.horizon())
                : simulation.regrowth().span();
        return new Prospect(
                WritePattern.of(inspection, forecast, simulation == null ? null : simulation.landing()),
                simulation,
                past.undone(inspection.pages(), forecast.pages(), index.writes(), span),
                past.lasted(criteria::areMet));
    }
}
