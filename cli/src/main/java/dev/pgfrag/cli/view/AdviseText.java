package dev.pgfrag.cli.view;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Statements;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.advice.WritePattern;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.words.Reasons;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.IndexStats;
import dev.pgfrag.storage.index.Trait;
import org.jspecify.annotations.Nullable;

/// `advise` for people: one screen for one index, a ranking for many.
public final class AdviseText implements Renderer<Assessment> {
    /// A narrower range does not show in a rounded size.
    private static final double NOTABLE_RANGE = 0.05;

    @Override
    public void render(Report<Assessment> report, Screen screen) {
        if (report.indexes().size() == 1) {
            Examined<Assessment> only = report.indexes().getFirst();
            verdict(only, screen);
            Scans scans = only.result().scans();
            if (scans != null) {
                ScanTable.print(scans, screen);
            }
            action(only, screen);
            TextSections.assumptions(only, screen);
            TextSections.unseen(report, screen);
            TextSections.skipped(report, screen);
        } else if (!report.indexes().isEmpty()) {
            TextSections.blockers(Assessment.blockers(report.indexes()), screen);
            AdviseRanking.print(report, screen);
            ScanRanking.print(report, screen);
            AdviseRanking.close(report, screen);
        }
    }

    /// The top of the screen: the verdict, its reasons, and the sizes behind it.
    static void verdict(Examined<Assessment> examined, Screen screen) {
        Assessment assessment = examined.result();
        Advice advice = assessment.advice();
        TextSections.title(examined.index(), screen);
        screen.line();
        screen.print(Style.BOLD, "Verdict: ").line(style(assessment), verdict(assessment));
        for (Reason reason : advice.reasons()) {
            screen.paragraph(TextSections.INDENT, Reasons.text(reason));
        }
        TextSections.findings(examined.inspection(), screen);
        if (assessment.rebuild() != null) {
            screen.line();
            sizes(examined.inspection(), assessment.rebuild(), advice.pattern(), screen);
        }
    }

    /// The bottom of the screen: the statements, and what a rebuild costs.
    static void action(Examined<Assessment> examined, Screen screen) {
        Index index = examined.index();
        Advice advice = examined.result().advice();
        Rebuild rebuild = examined.result().rebuild();
        boolean rebuilding = advice.verdict() == Verdict.REBUILD || advice.verdict() == Verdict.REBUILD_IF_SCANNED;
        if (rebuilding && rebuild != null) {
            screen.heading("Cost (estimated)");
            screen.paragraph(TextSections.INDENT, cost(index, rebuild));
        }
        if (!advice.sql().isEmpty()) {
            screen.heading("SQL");
            for (String statement : advice.sql()) {
                screen.line(TextSections.INDENT + statement);
            }
            if (rebuilding) {
                Psql.cleanUp(Steps.rebuild(index, WhatIf.UNCHANGED)).ifPresent(drop -> {
                    screen.line(Style.DIM, TextSections.INDENT + "-- If it fails:");
                    screen.line(Style.DIM, TextSections.INDENT + "-- " + drop);
                });
            }
        }
    }

    public static String cost(Index index, Rebuild rebuild) {
        return "Up to " + Units.size(rebuild.peakDiskBytes()) + " of extra disk, and "
                + (index.is(Trait.UNLOGGED) ? "next to no" : Units.size(rebuild.walBytes()) + " of") + " WAL. "
                + (Statements.rebuildsConcurrently(index)
                        ? "Its SHARE UPDATE EXCLUSIVE lock lets reads and writes go on."
                        : "It cannot run concurrently: writes to the table wait, and so do most queries.");
    }

    /// `rebuild if scanned`, `upper bound`.
    public static String words(Enum<?> constant) {
        return constant == WritePattern.UNKNOWN
                ? "cannot tell"
                : Fields.word(constant).replace('_', ' ');
    }

    /// An index that is kept for want of a forecast must not read like one that was found healthy.
    public static String verdict(Assessment assessment) {
        return assessment.isUnjudged()
                ? "not judged"
                : words(assessment.advice().verdict());
    }

    public static Style style(Assessment assessment) {
        return assessment.isUnjudged() ? Style.DIM : style(assessment.advice().verdict());
    }

    public static Style style(Verdict verdict) {
        return switch (verdict) {
            case KEEP -> Style.GOOD;
            case REBUILD, REBUILD_IF_SCANNED, VACUUM_FIRST, DROP -> Style.WARN;
            case DAMAGED -> Style.BAD;
        };
    }

    private static void sizes(Inspection inspection, Rebuild rebuild, WritePattern pattern, Screen screen) {
        IndexStats stats = inspection.stats();
        sizes(inspection, rebuild).print(screen);
        screen.line();
        screen.line(TextSections.INDENT + "Write pattern: " + words(pattern) + ".");
        if (stats != null) {
            screen.paragraph(
                    TextSections.INDENT,
                    "Leaf working set: " + Units.size(stats.leafPages() * rebuild.blockSize()) + " now, "
                            + Units.size(rebuild.forecast().leafPages() * rebuild.blockSize()) + " rebuilt.");
        }
    }

    /// The index as it is and as it would be.
    public static Grid sizes(Inspection inspection, Rebuild rebuild) {
        IndexStats stats = inspection.stats();
        Forecast forecast = rebuild.forecast();
        Grid table = new Grid(TextSections.INDENT)
                .left("")
                .right("Size", "Pages", "Leaves")
                .optionalRight("Level")
                .right("Density", "Frag.", "Scatter")
                .left("");
        table.row(
                "now",
                Units.size(rebuild.currentBytes()),
                Units.count(rebuild.currentPages()),
                stats == null ? TextSections.NOT_AVAILABLE : Units.count(stats.leafPages()),
                stats == null ? TextSections.NOT_AVAILABLE : stats.treeLevel(),
                TextSections.percent(inspection.density(), 2),
                TextSections.percent(inspection.fragmentation(), 2),
                TextSections.percent(inspection.scatterPercent(), 0),
                inspection.sampled() == null ? "" : "sampled");
        Double inOrder = forecast.leafPages() == 0 ? null : 0.0;
        table.row(
                "rebuilt",
                Units.size(rebuild.bytes()),
                Units.count(forecast.pages()),
                Units.count(forecast.leafPages()),
                forecast.treeLevel(),
                TextSections.percent(forecast.density(), 2),
                TextSections.percent(inOrder, 2),
                TextSections.percent(inOrder, 0),
                words(forecast.accuracy()));
        if (inspection.sampled() != null
                || forecast.pagesHigh() - forecast.pagesLow() > Math.max(2, NOTABLE_RANGE * forecast.pages())) {
            estimate(table, "at least", forecast.pagesLow(), rebuild);
            estimate(table, "at most", forecast.pagesHigh(), rebuild);
        }
        estimate(table, "settled", rebuild.settledPages(), rebuild);
        return table;
    }

    private static void estimate(Grid table, String state, @Nullable Long pages, Rebuild rebuild) {
        if (pages != null) {
            table.row(
                    state, Units.size(pages * rebuild.blockSize()), Units.count(pages), "", "", "", "", "", "estimate");
        }
    }
}
