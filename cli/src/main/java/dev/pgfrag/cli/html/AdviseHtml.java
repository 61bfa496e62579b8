package dev.pgfrag.cli.html;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.SizeTotal;
import dev.pgfrag.advisor.Totals;
import dev.pgfrag.advisor.Totals.PartitionTotal;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Markup;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.view.advise.AdviseRanking;
import dev.pgfrag.cli.view.advise.AdviseView;
import dev.pgfrag.cli.view.advise.Verdicts;
import dev.pgfrag.cli.view.plan.PlanStory;
import dev.pgfrag.cli.view.scan.ScanTable;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.SizeWords;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.util.Optional;
import java.util.function.Supplier;

/// `advise` or `plan` as a page to attach to a ticket.
public final class AdviseHtml extends HtmlReport<Assessment> {
    private static final String LEGEND =
            "~ marks an estimate or a model, < an upper bound. Lasting is what a rebuild is"
                    + " estimated to save on average up to the horizon, if writes go on as before.";
    /// A page has the ranking for the rest.
    private static final int MOST_LISTED = 25;

    private final Supplier<Optional<Plan>> plan;
    private final boolean planned;

    /// @param planned whether the user asked for the plan, whose limits and choices then overrule the advice
    private AdviseHtml(Supplier<String> target, Supplier<Optional<Plan>> plan, boolean planned) {
        super(planned ? "Index maintenance" : "Index rebuild advice", LEGEND, target);
        this.plan = plan;
        this.planned = planned;
    }

    /// @param plan the one without limits, if the report has several indexes
    public static AdviseHtml ofAdvice(Supplier<String> target, Supplier<Optional<Plan>> plan) {
        return new AdviseHtml(target, plan, false);
    }

    public static AdviseHtml ofPlan(Supplier<String> target, Supplier<Plan> plan) {
        return new AdviseHtml(target, () -> Optional.of(plan.get()), true);
    }

    @Override
    boolean needsAttention(Examined<Assessment> examined) {
        return !AdviseRanking.isHealthy(examined)
                || !examined.result().advice().remedies().isEmpty();
    }

    @Override
    boolean isListed(Examined<Assessment> examined) {
        return !Assessment.isEmptyToast(examined);
    }

    @Override
    void summary(Report<Assessment> report, HtmlDocument document) {
        boolean several = report.indexes().size() > 1;
        if (several && !planned) {
            AdviseView.answer(report, document);
        }
        if (plan.get().isPresent()) {
            document.html().open("section.story");
            new PlanStory(plan.get().get(), report, MOST_LISTED).tell(document);
            document.html().close();
        } else if (several) {
            Sections.blockers(Assessment.blockers(report.indexes()), document);
        }
        if (several) {
            Grid partitioned = new Grid();
            for (PartitionTotal total : PartitionTotal.of(report.indexes())) {
                SizeTotal sizes = total.sizes();
                partitioned.row().left("Index", total.label().name()).right("Partitions", Units.count(sizes.indexes()));
                AdviseRanking.sizes(sizes, partitioned);
            }
            document.table("Partitioned indexes", partitioned);
            document.section("All indexes");
            tiles(Totals.of(report.indexes()), document.html());
        }
    }

    @Override
    void rank(Examined<Assessment> examined, Grid row) {
        AdviseRanking.sizes(SizeTotal.of(examined), row).left("Verdict", Verdicts.cell(examined));
        AdviseRanking.details(examined, row)
                .right("Scan loss", ScanTable.lost(examined.result().scans()));
    }

    @Override
    void headline(Examined<Assessment> examined, Markup html) {
        badge(Verdicts.cell(examined), html).element("span.dim", SizeWords.phrase(SizeTotal.of(examined)));
    }

    @Override
    void details(Examined<Assessment> examined, Document document) {
        AdviseView.index(examined, document);
    }

    private static void tiles(Totals totals, Markup html) {
        html.open("dl.tiles");
        tile("size in all", Style.PLAIN, Units.size(totals.size()), html);
        for (Verdict verdict : Verdicts.MOST_URGENT_FIRST) {
            if (totals.count(verdict) > 0) {
                tile(Phrases.of(verdict), Verdicts.style(verdict), Units.count(totals.count(verdict)), html);
            }
        }
        if (totals.unjudged() > 0) {
            tile("not judged", Style.PLAIN, Units.count(totals.unjudged()), html);
        }
        html.close();
    }

    private static void tile(String label, Style style, String value, Markup html) {
        html.open("div")
                .element("dt", label)
                .element(HtmlDocument.styled("dd", style), value)
                .close();
    }
}
