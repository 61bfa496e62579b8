package dev.pgfrag.advisor.explain;

import dev.pgfrag.advisor.Models;
import dev.pgfrag.advisor.btree.Forecaster;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Reads an index that bears on a plan, and explains each of its scans. A damaged index gets no diagnosis.
public record Explainer(QueryIndexes indexes, Sampling sampling) implements Examination<List<Diagnosis>> {

    @Override
    public Needs needs() {
        return indexes.plan().hasBuffers() ? Needs.of(Depth.ENTRIES, sampling) : Needs.of(Depth.NOTHING);
    }

    @Override
    public List<Diagnosis> examine(Reading reading) throws IOException {
        Index index = reading.index();
        // A prediction rests on the rebuilt size, however small the index, so cheap evidence clears none.
        Evidence evidence = new Evidence(reading, WhatIf.UNCHANGED, (_, _) -> true);
        Models.of(index).refine(evidence);
        if (!reading.inspection().damage().isEmpty()) {
            return List.of();
        }
        List<QueryScan> scans = indexes.scans(index);
        if (!indexes.plan().hasBuffers()) {
            return scans.stream().map(scan -> RowCounts.of(scan, index)).toList();
        }
        if (!BTreeReader.reads(index)) {
            OtherMethods method = new OtherMethods(reading);
            return scans.stream().map(method::explain).toList();
        }
        Optional<Forecast> forecast =
                index.is(Trait.INVALID) ? Optional.empty() : new Forecaster(evidence).forecast(null);
        if (forecast.isEmpty()) {
            if (scans.stream().allMatch(scan -> scan.target().index() == null)) {
                return List.of();
            }
            throw new ReadException(new ExplainNote.NoForecast());
        }
        forecast.get().answers(reading);
        SeenLeaves seen = SeenLeaves.of(reading).orElse(null);
        IndexProfile profile = IndexProfile.of(reading, forecast.get(), seen);
        List<Diagnosis> diagnoses = new ArrayList<>();
        for (QueryScan scan : scans) {
            switch (scan.kind()) {
                case INDEX, INDEX_ONLY, BITMAP -> diagnoses.add(Attribution.of(scan, profile));
                case SEQUENTIAL -> diagnoses.add(SequentialScans.of(scan, profile));
                case PLANNING -> IndexEnds.of(scan, profile, seen).ifPresent(diagnoses::add);
            }
        }
        return List.copyOf(diagnoses);
    }
}
