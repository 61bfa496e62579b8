package dev.pgfrag.cli.view.plan;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.plan.Allowance;
import dev.pgfrag.advisor.plan.Cost;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.advisor.plan.Task;
import dev.pgfrag.advisor.step.StepQueries;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.view.Psql;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.view.advise.SqlScript;
import dev.pgfrag.cli.words.DiskWords;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.PlanWords;
import dev.pgfrag.cli.words.Remedies;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.source.Placement;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/// A plan as a psql script that checks each step before it runs it, and accounts for what it freed. Its state is in
/// psql's variables, which outlive a change of database.
public record PlanScript(Supplier<Plan> made) implements Renderer<Assessment> {
    private static final int PATIENCE_SECONDS = 5;

    @Override
    public void render(Report<Assessment> report, Screen screen) {
        Psql script = new Psql(screen);
        if (report.indexes().isEmpty()) {
            script.comment("There is no plan: " + Sections.counts(report) + ".");
            return;
        }
        Plan plan = made.get();
        plan.largerWaste().map(DiskWords::cause).ifPresent(script::comment);
        script.comment("pgfrag's plan: " + Sections.counts(report) + ". " + PlanWords.summary(plan, report) + " "
                + PlanWords.limits(plan.allowance()));
        PlanWords.notes(plan).forEach(script::comment);
        overview(plan, script);
        script.begin(plan.blockers());
        if (!plan.steps().isEmpty()) {
            prologue(plan, new StepFacts(plan), script);
        }
        for (int n = 0; n < plan.steps().size(); n++) {
            Task task = plan.steps().get(n);
            script.enter(task.index());
            if (n == 0 || !database(task).equals(database(plan.steps().get(n - 1)))) {
                script.line("\\set pgfrag_scanned '{}'");
            }
            step(plan, n, script.gap());
        }
        script.refreshVersions(report);
        script.leave();
        if (!plan.deferred().isEmpty()) {
            script.gap();
            new PlanStory(plan, report, Integer.MAX_VALUE).leftOut().forEach(one -> script.comment("Left out: " + one));
        }
        SqlScript.remedies(plan.undecided(), script);
        total(plan, script.gap());
    }

    @Override
    public boolean listsSkipped() {
        return false;
    }

    private static void overview(Plan plan, Psql script) {
        if (plan.steps().isEmpty()) {
            return;
        }
        script.gap().comment("The statements, each of which runs only if the checks below allow it:");
        for (int n = 0; n < plan.steps().size(); n++) {
            Task task = plan.steps().get(n);
            script.comment((n + 1) + ". "
                    + (task.step().inStoredBytes()
                            ? Phrases.of(task.step().action()) + " " + PlanWords.subject(task)
                            : String.join(" ", task.step().statements())));
        }
        script.gap();
    }

    private static void prologue(Plan plan, StepFacts facts, Psql script) {
        Allowance limits = plan.allowance();
        List<String> tablespaces = facts.tablespaces();
        Duration window = limits.window();
        script.line("\\set QUIET on");
        script.gap()
                .comment("The seconds that this run may take. Lower them when you run it again in the same window.");
        script.line("\\set pgfrag_window " + (window == null ? "NULL" : Units.decimal(window.toMillis() / 1000.0, 3)));
        script.comment("The bytes of WAL that the server may write while steps run.");
        script.line("\\set pgfrag_max_wal " + (limits.maxWal() == null ? "NULL" : limits.maxWal()));
        script.comment("The bytes that were free before the first run"
                + (tablespaces.isEmpty() ? "." : ", in " + String.join(", ", tablespaces) + "."));
        script.line(Psql.set("pgfrag_room", facts.byTablespace(limits.freeDisk())));
        script.comment("The seconds that a step waits for the transactions in its way, before it is skipped.");
        script.line("\\set pgfrag_patience " + PATIENCE_SECONDS);
        script.gap().line("\\set pgfrag_for_owner " + plan.forOwner());
        script.line("\\set pgfrag_wal_kept_in "
                + (plan.settings().keepsWal() ? 1 + tablespaces.indexOf(Placement.DEFAULT_TABLESPACE) : 0));
        script.line("SELECT " + StepQueries.NOW + " AS start,");
        script.line("       0 AS ran, 0 AS failed, 0 AS freed, 0 AS promised, 0 AS written \\gset pgfrag_");
        ScriptRoutines.define(facts, script);
        script.gap().comment("What the checks know of each step: " + String.join(", ", facts.names()) + ".");
        for (int n = 0; n < plan.steps().size(); n++) {
            script.line(Psql.set("pgfrag_step_" + (n + 1), facts.of(plan.steps().get(n))));
        }
    }

    private static Database database(Task task) {
        return requireNonNull(task.index().definition()).database();
    }

    /// psql reads `ON_ERROR_STOP` as a line begins. So the check can switch it off for the statements, but it has to
    /// be on again before the line of the next routine.
    private static void step(Plan plan, int n, Psql script) {
        Task task = plan.steps().get(n);
        Cost cost = task.cost();
        script.line(Psql.echo("Step " + (n + 1) + " of " + plan.steps().size() + ": "
                + Phrases.of(task.step().action()) + " " + PlanWords.subject(task)));
        script.comment("Frees " + PlanWords.freed(cost.frees()) + ", with up to " + Units.size(cost.peakDisk())
                + " of extra disk and " + Units.size(cost.wal()) + " of WAL, in " + PlanWords.time(cost.seconds())
                + ".");
        PlanWords.remarks(task).forEach(script::comment);
        script.remarks(task.step());
        script.line("\\set pgfrag_step :pgfrag_step_" + (n + 1) + " \\\\ :pgfrag_check");
        script.line("\\if :pgfrag_go");
        PlanWords.wayBack(task)
                .ifPresent(back -> script.line(
                        back.isQuery()
                                ? ":pgfrag_definition"
                                : Psql.echo("  " + Remedies.text(back) + " " + back.sql())));
        script.chained(task.step());
        script.line("\\endif \\set ON_ERROR_STOP on");
        script.line(":pgfrag_account");
    }

    private static void total(Plan plan, Psql script) {
        if (plan.steps().isEmpty()) {
            script.line(Psql.echo("Total: no steps."));
            return;
        }
        script.line("SELECT format('Total: %s of " + plan.steps().size()
                + " steps ran in %s s. They freed %s (%s bytes), and had promised %s.', :pgfrag_ran,");
        script.line("              round(" + StepQueries.NOW + " - :pgfrag_start, 1),");
        script.line("              " + pretty(":pgfrag_freed") + ", :pgfrag_freed, " + pretty(":pgfrag_promised")
                + ") AS line \\gset pgfrag_");
        script.line("\\echo :pgfrag_line");
        script.line("SELECT 'DO $$BEGIN RAISE ''not all steps succeeded''; END$$' WHERE :pgfrag_failed > 0 \\gexec");
    }

    private static String pretty(String bytes) {
        return "pg_size_pretty(" + bytes + "::int8)";
    }
}
