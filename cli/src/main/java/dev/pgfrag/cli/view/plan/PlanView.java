package dev.pgfrag.cli.view.plan;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.View;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.view.advise.AdviseNotes;
import dev.pgfrag.cli.view.advise.Extent;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.source.Gaps;
import java.util.function.Supplier;

/// `plan` on a terminal, or as a change ticket.
public record PlanView(Supplier<Plan> made) implements View<Assessment> {
    private static final int MOST_LISTED = 10;

    @Override
    public void describe(Report<Assessment> report, Document document) {
        if (report.indexes().isEmpty()) {
            Sections.skipped(report, document);
            return;
        }
        Plan plan = made.get();
        new PlanStory(plan, report, document.isBrief() ? MOST_LISTED : Integer.MAX_VALUE).tell(document);
        if (!plan.steps().isEmpty() && !document.isBrief()) {
            forTicket(plan, document);
        }
        document.list("Notes", AdviseNotes.ofRun(report, Extent.ALL));
        boolean hint = !plan.steps().isEmpty() && document.isBrief();
        document.gap()
                .paragraph(Sections.counts(report) + (hint ? ". --also sql=FILE writes the script for psql -f." : "."));
    }

    private static void forTicket(Plan plan, Document document) {
        document.section("Risk, and the way back");
        document.paragraph(
                (plan.steps().stream().anyMatch(step -> step.step().blocksWrites())
                                ? "Reads and writes go on, except during the steps that the notes name."
                                : "Reads and writes go on during all steps.")
                        + " No step changes a row. A rebuild can be cancelled at any time, and queries keep a valid"
                        + " index. A concurrent one then leaves an invalid copy behind, which the script drops when it is run again.");
        document.section("Verification");
        document.paragraph("The plan's script (--also sql=FILE) prints each index's size before, as promised and after,"
                + " and ends with the total.");
    }

    @Override
    public boolean covers(Gaps gaps) {
        return true;
    }
}
