package dev.pgfrag.advisor;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Judge;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.WritePattern;
import dev.pgfrag.advisor.forecast.BuildListener;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Forecaster;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Takes an index from its evidence to its advice. One instance serves one run: it reads each table once.
public final class Advisor implements Examination<Assessment> {
    private final Judge judge;
    private final TableFindings tables = new TableFindings();

    public Advisor(Criteria criteria, WhatIf whatIf) {
        judge = new Judge(criteria, whatIf);
    }

    @Override
    public Assessment examine(Index index) throws IOException {
        Evidence.Pages pages = index.pages();
        try (Relation relation = pages.open()) {
            return assess(index, pages, BTree.read(relation, pages.settled()));
        }
    }

    private Assessment assess(Index index, Evidence.Pages evidence, BTree tree) throws IOException {
        Inspection inspection = Inspection.of(index, evidence, tree);
        if (index.is(Trait.INVALID)) {
            return new Assessment(inspection, null, judge.invalid(index, inspection, evidence.settled()));
        }
        if (inspection.damage().isEmpty()) {
            if (inspection.lagging()) {
                throw lagging("many of its pages have not been written yet");
            }
            try {
                return forecast(index, evidence, tree, inspection);
            } catch (CorruptPageException e) {
                if (!evidence.settled()) {
                    throw lagging(ReadException.cause(e));
                }
                tree.findings().inconsistent(e);
                inspection = Inspection.of(index, evidence, tree);
            }
        }
        return new Assessment(inspection, null, judge.damaged(index, inspection));
    }

    private Assessment forecast(Index index, Evidence.Pages evidence, BTree tree, Inspection inspection)
            throws IOException {
        TableFindings.Finding table = evidence instanceof Evidence.Files files && files.table() != null
                ? tables.of(files.table())
                : TableFindings.Finding.NONE;
        Forecaster.Simulation simulation =
                Forecaster.simulate(index, tree, judge.whatIf(), table.deadRows(), BuildListener.NONE);
        Forecast forecast = table.explain(simulation.forecast());
        WritePattern pattern = WritePattern.of(inspection, forecast);
        Rebuild rebuild = Rebuild.of(inspection, forecast, pattern, hiddenShare(index, simulation, table.deadRows()));
        return new Assessment(inspection, rebuild, judge.sound(index, inspection, pattern, rebuild));
    }

    /// The share of the forecast's entries whose rows are dead. A partial index is taken to have its table's share.
    private static double hiddenShare(Index index, Forecaster.Simulation simulation, @Nullable DeadRows deadRows) {
        long entries = simulation.forecast().entries();
        if (deadRows == null || deadRows.dead() == 0 || entries == 0) {
            return 0;
        }
        double dead = index.is(Trait.PARTIAL)
                ? (double) (entries + simulation.killed()) * deadRows.dead() / Math.max(1, deadRows.rows())
                : deadRows.dead();
        return Math.clamp((dead - simulation.killed()) / entries, 0, 1);
    }

    private static ReadException lagging(String sign) {
        return new ReadException("the file lags behind its server or WAL (" + sign
                + "); connect to the server, or read it after a clean shutdown");
    }
}
