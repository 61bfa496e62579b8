package dev.pgfrag.advisor;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Judge;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.WritePattern;
import dev.pgfrag.advisor.forecast.BuildListener;
import dev.pgfrag.advisor.forecast.Estimator;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Forecaster;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.Inspector;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.table.DeadEntries;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.IndexOnServer;
import dev.pgfrag.storage.index.LagException;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Takes an index from its evidence to its advice. One instance serves one run: it reads each table once.
public final class Advisor implements Examination<Assessment> {
    /// A further step for an index whose pages are still open.
    public interface Sequel {
        Assessment follow(Index index, BTree tree, Assessment assessment) throws IOException;
    }

    /// The sequel that adds nothing.
    public static final Sequel DONE = (_, _, assessment) -> assessment;

    private final Judge judge;
    private final Sequel sequel;
    private final TableFindings tables = new TableFindings();

    public Advisor(Criteria criteria, WhatIf whatIf) {
        this(criteria, whatIf, DONE);
    }

    public Advisor(Criteria criteria, WhatIf whatIf, Sequel sequel) {
        this.judge = new Judge(criteria, whatIf);
        this.sequel = sequel;
    }

    @Override
    public Assessment examine(Index index) throws IOException {
        return switch (index.evidence()) {
            case Evidence.Pages pages -> {
                try (Relation relation = pages.open()) {
                    yield assess(index, pages, BTree.read(relation, pages.settled()));
                }
            }
            case Evidence.Pgstatindex(IndexOnServer server) -> estimate(index, server);
            case Evidence.Statistics(IndexOnServer server) -> estimate(index, server);
        };
    }

    private Assessment estimate(Index index, IndexOnServer server) throws IOException {
        Inspection inspection = new Inspector(false).examine(index);
        if (index.is(Trait.INVALID)) {
            return new Assessment(inspection, null, judge.invalid(index, inspection));
        }
        Estimator estimator = new Estimator(index, judge.whatIf(), inspection.blockSize(), server.statistics());
        Optional<Forecast> forecast = inspection.stats() == null
                ? estimator.fromStatistics(inspection.pages())
                : Optional.of(estimator.fromFigures(inspection.stats()));
        if (forecast.isEmpty()) {
            return new Assessment(inspection, null, judge.unknown(index));
        }
        DeadRows deadRows = TableFindings.of(server.activity()).deadRows();
        return conclude(
                index,
                inspection,
                forecast.get(),
                countedShare(index, forecast.get().entries(), 0, deadRows));
    }

    private Assessment assess(Index index, Evidence.Pages evidence, BTree tree) throws IOException {
        Inspection inspection = Inspection.of(index, evidence, tree);
        if (index.is(Trait.INVALID)) {
            return new Assessment(inspection, null, judge.invalid(index, inspection));
        }
        if (inspection.damage().isEmpty()) {
            if (inspection.lagging()) {
                throw LagException.of(index, "many of its pages have not been written yet");
            }
            try {
                return sequel.follow(index, tree, forecast(index, tree, inspection));
            } catch (CorruptPageException e) {
                if (!evidence.settled()) {
                    throw LagException.of(index, ReadException.cause(e));
                }
                tree.findings().inconsistent(e);
                inspection = Inspection.of(index, evidence, tree);
            }
        }
        return new Assessment(inspection, null, judge.damaged(index, inspection));
    }

    private Assessment forecast(Index index, BTree tree, Inspection inspection) throws IOException {
        TableFindings.Finding table = tables.of(index);
        DeadRows deadRows = table.deadRows();
        Forecaster.Simulation simulation =
                Forecaster.simulate(index, tree, judge.whatIf(), deadRows, BuildListener.NONE);
        Forecast forecast = table.explain(simulation.forecast());
        double hiddenShare = 0;
        if (index.activity() != null) {
            hiddenShare = countedShare(index, forecast.entries(), simulation.killed(), deadRows);
        } else if (deadRows != null
                && !deadRows.provenNone()
                && index.evidence() instanceof Evidence.FilePages files
                && files.table() != null) {
            try {
                hiddenShare = DeadEntries.share(tree, files.table());
            } catch (IOException e) {
                forecast = TableFindings.Finding.failed(e).explain(forecast);
            }
        }
        return conclude(index, inspection, forecast, hiddenShare);
    }

    /// @param hiddenShare the share of the forecast's entries whose rows are dead
    private Assessment conclude(Index index, Inspection inspection, Forecast forecast, double hiddenShare) {
        WritePattern pattern = WritePattern.of(inspection, forecast);
        Rebuild rebuild = Rebuild.of(inspection, forecast, pattern, hiddenShare);
        return new Assessment(inspection, rebuild, judge.sound(index, inspection, pattern, rebuild));
    }

    /// The hidden share by a server's counters. A partial index is taken to have its table's.
    ///
    /// @param killed the entries that the forecast has left out as dead
    private static double countedShare(Index index, long entries, long killed, @Nullable DeadRows deadRows) {
        if (deadRows == null || deadRows.dead() == 0 || entries == 0) {
            return 0;
        }
        // The server's count goes on including rows that the index has shed by itself.
        double dead = index.is(Trait.PARTIAL)
                ? (double) (entries + killed) * deadRows.dead() / Math.max(1, deadRows.rows())
                : Math.min(deadRows.dead(), entries + killed - (deadRows.rows() - deadRows.dead()));
        return Math.clamp((dead - killed) / entries, 0, 1);
    }
}
