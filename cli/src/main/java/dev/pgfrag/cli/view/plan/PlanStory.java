package dev.pgfrag.cli.view.plan;

import dev.pgfrag.advisor.SizeTotal;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.duration.Seconds;
import dev.pgfrag.advisor.plan.Cost;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.advisor.plan.Task;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.words.DiskWords;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.PlanWords;
import dev.pgfrag.cli.words.Remedies;
import dev.pgfrag.cli.words.SizeWords;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.source.Index;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;

/// What every report for people says of a plan: the disk, what is in the way, the steps, and what is left to decide.
///
/// @param most the items of a list that are shown
public record PlanStory(Plan plan, Report<?> report, int most) {
    public void tell(Document document) {
        disk(document);
        Sections.blockers(plan.blockers(), document);
        document.section("Steps").paragraph(PlanWords.summary(plan, report) + " " + PlanWords.limits(plan.allowance()));
        if (!plan.steps().isEmpty()) {
            document.gap().table(table());
            if (!document.isBrief()) {
                statements(document);
            }
        }
        document.list("Yours to decide", first(decisions()));
        document.list("Left out", first(leftOut()));
        List<String> about = new ArrayList<>(first(remarks()));
        about.addAll(PlanWords.notes(plan));
        document.list("About the steps", about);
    }

    private List<String> first(List<String> items) {
        return Sections.first(most, items, "plan --format markdown");
    }

    private void statements(Document document) {
        document.sql(Style.BOLD, statements(task -> task.step().sql()));
        List<String> waysBack = statements(task ->
                PlanWords.wayBack(task).map(Remedy.Restore::sql).stream().toList());
        if (!waysBack.isEmpty()) {
            document.paragraph("The script checks the grounds for each drop again just before it, which the statements"
                    + " above do not. A dropped index has to be built anew. To bring them back:");
            document.sql(Style.PLAIN, waysBack);
        }
    }

    /// With a comment wherever the database changes.
    private List<String> statements(Function<Task, List<String>> sql) {
        List<String> lines = new ArrayList<>();
        String database = null;
        for (Task task : plan.steps()) {
            String home = task.index().label().database();
            if (!sql.apply(task).isEmpty() && !Objects.equals(home, database)) {
                lines.add("-- in " + home);
                database = home;
            }
            lines.addAll(sql.apply(task));
        }
        return lines;
    }

    private void disk(Document document) {
        plan.largerWaste().ifPresent(waste -> document.paragraph(Style.WARN, DiskWords.cause(waste)));
        document.section("Disk").paragraph(DiskWords.share(plan));
        document.gap().table(DiskParts.table(plan));
        List<String> remarks = DiskWords.remarks(plan);
        if (!remarks.isEmpty()) {
            document.gap().paragraph(Style.DIM, String.join(" ", remarks));
        }
    }

    private Grid table() {
        Function<Index, String> database = Sections.databaseColumn(report);
        Grid table = new Grid();
        for (Task task : plan.steps()) {
            Cost cost = task.cost();
            boolean rebuild = task.step().action() == Step.Action.REBUILD && task.remedy() == null;
            String lasting = rebuild ? SizeWords.lasting(SizeTotal.of(task.examined())) : size(cost.lasting());
            table.row()
                    .right("#", table.rows())
                    .left("Step", Phrases.of(task.step().action()));
            table.left("Database", database.apply(task.index())).left("On", PlanWords.subject(task));
            costs(cost.frees(), lasting, cost.peakDisk(), cost.wal(), cost.seconds(), table);
            table.optionalLeft("The gain", PlanWords.term(task));
        }
        table.row().right("#", "").left("Step", "total").left("Database", "").left("On", "");
        String lasting = size(plan.total(Cost::lasting));
        return costs(plan.total(Cost::frees), lasting, plan.peakDisk(), plan.total(Cost::wal), plan.seconds(), table);
    }

    private static Grid costs(long frees, String lasting, long peakDisk, long wal, Seconds seconds, Grid row) {
        return row.right("Frees", size(frees))
                .optionalRight("Lasting", lasting)
                .right("Peak disk", size(peakDisk))
                .right("WAL", size(wal))
                .right("Time", Units.time(seconds.expected()))
                .optionalLeft("Range", PlanWords.range(seconds));
    }

    /// The remedies that were not chosen, the largest saving first.
    private List<String> decisions() {
        Function<Index, String> place = place();
        return plan.undecided().stream()
                .flatMap(one -> one.result().advice().remedies().stream().map(remedy -> Map.entry(one.index(), remedy)))
                .sorted(Comparator.comparingLong(one -> -one.getValue().savesBytes()))
                .map(one -> Sections.name(one.getKey()) + place.apply(one.getKey()) + ": "
                        + Remedies.text(one.getValue()) + " (plan --with " + Remedies.kind(one.getValue()) + ")")
                .toList();
    }

    List<String> leftOut() {
        Function<Index, String> place = place();
        return plan.deferred().stream()
                .map(one ->
                        PlanWords.heading(one) + place.apply(one.examined().index()) + ": " + PlanWords.text(one.why()))
                .toList();
    }

    private Function<Index, String> place() {
        return Sections.databaseColumn(report).andThen(database -> database.isEmpty() ? "" : " in " + database);
    }

    /// Each once, with the numbers of its steps.
    private List<String> remarks() {
        Map<String, BitSet> steps = new LinkedHashMap<>();
        for (int n = 0; n < plan.steps().size(); n++) {
            for (String remark : PlanWords.remarksBesideSql(plan.steps().get(n))) {
                steps.computeIfAbsent(remark, _ -> new BitSet()).set(n + 1);
            }
        }
        return steps.entrySet().stream()
                .map(one -> numbers(one.getValue()) + ": " + one.getKey())
                .toList();
    }

    /// `Steps 1, 4 to 9`.
    private static String numbers(BitSet steps) {
        StringJoiner text = new StringJoiner(", ", steps.cardinality() > 1 ? "Steps " : "Step ", "");
        for (int first = steps.nextSetBit(0), last; first >= 0; first = steps.nextSetBit(last + 1)) {
            last = steps.nextClearBit(first) - 1;
            text.add(first + (last == first ? "" : (last == first + 1 ? ", " : " to ") + last));
        }
        return text.toString();
    }

    private static String size(long bytes) {
        return bytes == 0 ? "-" : Units.size(bytes);
    }
}
