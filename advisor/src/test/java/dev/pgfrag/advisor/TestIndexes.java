package dev.pgfrag.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.btree.regrowth.Simulator;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.advisor.regrowth.Counters;
import dev.pgfrag.advisor.regrowth.Horizon;
import dev.pgfrag.advisor.regrowth.Inquiry;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.advisor.regrowth.RegrowthEffort;
import dev.pgfrag.advisor.regrowth.Simulation;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.archive.Backups;
import dev.pgfrag.storage.archive.KeepingLimits;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.offline.PathTargets;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.testkit.Pgstatindex;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Finds and assesses the indexes that a test works on. Names are those of the schema `public`.
public final class TestIndexes {
    /// What `inspect --verify` does.
    public static final Examination<Inspection> VERIFY = Examination.of(Needs.of(Depth.VERIFIED), Reading::inspection);

    /// What `inspect` does.
    public static final Examination<Inspection> INSPECT = Examination.of(Needs.of(Depth.HEADERS), Reading::inspection);

    private TestIndexes() {}

    /// One that reads indexes whole, and has no history.
    public static Advisor advisor(Criteria criteria, WhatIf whatIf) {
        return new Advisor(criteria, whatIf, false, _ -> Past.NONE, Sampling.NEVER, _ -> Thresholds.NONE);
    }

    /// One of the sample's, such as `orders_pkey`.
    public static Index sample(String name) throws IOException {
        return named(Repository.path("samples/shop"), name);
    }

    public static Index named(Path dataDirectory, String name) throws IOException {
        return in(dataDirectory).stream()
                .filter(index -> index.label().name().equals("public." + name))
                .findFirst()
                .orElseThrow();
    }

    /// Those of a data directory, or the one in a file.
    public static List<Index> in(Path path) throws IOException {
        return in(path, StatedFacts.NONE);
    }

    public static Assessed assess(Index index) throws IOException {
        return assess(index, WhatIf.UNCHANGED);
    }

    public static Assessed assess(Index index, WhatIf whatIf) throws IOException {
        return assess(index, Criteria.DEFAULT, whatIf);
    }

    public static Assessed assess(Index index, Criteria criteria, WhatIf whatIf) throws IOException {
        Examined<Assessment> examined = one(index, advisor(criteria, whatIf));
        return new Assessed(
                examined.index(),
                examined.inspection(),
                examined.result().rebuild(),
                examined.result().advice(),
                examined.assumptions());
    }

    /// Null where nothing can be said.
    public static Simulation simulate(Index index, Past past) throws IOException {
        Advisor advisor = advisor(Criteria.DEFAULT, WhatIf.UNCHANGED);
        return one(index, new Examination<Optional<Simulation>>() {
                    @Override
                    public Needs needs() {
                        return advisor.needs();
                    }

                    @Override
                    public Optional<Simulation> examine(Reading reading) throws IOException {
                        Forecast forecast = advisor.examine(reading).rebuild().forecast();
                        return new Simulator(
                                        reading,
                                        forecast,
                                        WhatIf.UNCHANGED,
                                        new Inquiry(
                                                Horizon.DEFAULT,
                                                new Counters(reading.index(), forecast.entries(), past),
                                                RegrowthEffort.THOROUGH,
                                                1))
                                .simulate();
                    }
                })
                .result()
                .orElse(null);
    }

    /// Of a file without a catalog.
    public static Forecast forecast(Path file, StatedFacts facts) throws IOException {
        return assess(in(file, facts).getFirst()).rebuild().forecast();
    }

    /// All but the indexes of TOAST tables.
    public static Map<String, Assessed> assessAll(Path dataDirectory) throws IOException {
        return assessAll(dataDirectory, Criteria.DEFAULT);
    }

    public static Map<String, Assessed> assessAll(Path dataDirectory, Criteria criteria) throws IOException {
        return assessAll(in(dataDirectory), criteria, WhatIf.UNCHANGED);
    }

    static Map<String, Assessed> assessAll(List<Index> indexes, Criteria criteria, WhatIf whatIf) throws IOException {
        Map<String, Assessed> byName = new HashMap<>();
        for (Index index : indexes) {
            if (!index.is(Trait.TOAST)) {
                byName.put(index.label().name().replace("public.", ""), assess(index, criteria, whatIf));
            }
        }
        return byName;
    }

    /// A forecast against pgstatindex after the real REINDEX.
    public static void assertForecast(String name, Assessed assessment, Pgstatindex rebuilt) {
        assertThat(assessment.rebuild().forecast())
                .as(name)
                .extracting(Forecast::pages, Forecast::leafPages, Forecast::treeLevel, Forecast::density)
                .containsExactly(rebuilt.pages(), rebuilt.leafPages(), rebuilt.treeLevel(), rebuilt.avgLeafDensity());
    }

    private static List<Index> in(Path path, StatedFacts facts) throws IOException {
        Inventory inventory = list(List.of(path), null, new Selection(List.of(), List.of(), false), facts);
        assertThat(inventory.errors()).isEmpty();
        return inventory.indexes();
    }

    /// Examines a single index, and throws what would be its error.
    public static <T> Examined<T> one(Index index, Examination<T> examination) throws IOException {
        Report<T> report = Survey.QUIET.run(
                new Inventory(List.of(index), List.of(), List.of(), List.of(), Gaps.NONE), examination);
        if (!report.errors().isEmpty()) {
            throw new ReadException(report.errors().getFirst().reason());
        }
        return report.indexes().getFirst();
    }

    /// What the paths hold, with backups kept within the usual limits.
    public static Inventory list(List<Path> paths, String database, Selection selection, StatedFacts facts) {
        Backups backups = new Backups(KeepingLimits.usual(), Throttle.NONE, Backups.Watcher.NONE);
        return PathTargets.list(paths, database, selection, facts, backups);
    }
}
