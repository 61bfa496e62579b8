package dev.pgfrag.advisor.btree.model;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.btree.Forecaster;
import dev.pgfrag.advisor.btree.regrowth.Simulator;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.method.MethodModel;
import dev.pgfrag.advisor.regrowth.Inquiry;
import dev.pgfrag.advisor.regrowth.Simulation;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.outline.Outlines;
import dev.pgfrag.inspector.reading.Reading;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The sorted build of a B-tree, and the splits that follow it.
public final class BTreeModel implements MethodModel {
    @Override
    public void refine(Evidence evidence) throws IOException {
        new Forecaster(evidence).refine();
    }

    @Override
    public Optional<Rebuilt> forecast(Evidence evidence, boolean withOutlines) throws IOException {
        Optional<Entries> entries = BTreeReader.entries(evidence.reading());
        Inspection now = evidence.now();
        Outline.Builder built = withOutlines && entries.isPresent() && (!now.lagging() || now.hasWrittenLeaves())
                ? new Outline.Builder()
                : null;
        Optional<Forecast> forecast = new Forecaster(evidence).forecast(built);
        Outlines outlines =
                built == null ? null : Outlines.of(entries.orElseThrow().outline(), built);
        return forecast.map(one -> new Rebuilt(one, outlines, null));
    }

    @Override
    public boolean makesDoWithStatistics() {
        return true;
    }

    @Override
    public Optional<Simulation> regrowth(Reading reading, Forecast forecast, WhatIf whatIf, Inquiry inquiry)
            throws IOException {
        return new Simulator(reading, forecast, whatIf, inquiry).simulate();
    }

    @Override
    public List<Remedy> smallerBuilds(Evidence evidence, Rebuild plain, Criteria criteria) throws IOException {
        if (plain.bytes() < criteria.minGainBytes()) {
            return List.of();
        }
        Alternatives builds = new Alternatives(evidence.reading(), plain, criteria);
        return Stream.concat(builds.deduplicate(evidence.whatIf()).stream(), builds.excludeNulls().stream())
                .toList();
    }
}
