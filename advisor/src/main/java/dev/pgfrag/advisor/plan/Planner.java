package dev.pgfrag.advisor.plan;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Blockers;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.step.Guard;
import dev.pgfrag.advisor.step.Obstacle;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.RowsNote;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Makes the plan for the advice of a run.
///
/// @param chosen the remedies that are to become steps
public record Planner(Sites sites, Allowance allowance, Predicate<Remedy> chosen) {

    public Plan plan(Report<Assessment> report) throws IOException {
        List<Examined<Assessment>> indexes = report.indexes();
        List<Task> all = indexes.stream()
                .flatMap(one -> new Tasks(sites, one).all(chosen).stream())
                .toList();
        // A role that may run nothing, such as a monitor's, plans for one that may.
        boolean forOwner = all.stream().noneMatch(task -> task.step().obstacle() == null);
        List<Plan.Deferred> deferred = new ArrayList<>();
        List<Task> possible = new ArrayList<>();
        Set<Object> vacuumed = new HashSet<>();
        Map<Object, Task> vacuums = new LinkedHashMap<>();
        for (Task task : all) {
            Task taken = forOwner ? forOwner(task) : task;
            Deferral bar = bar(taken, forOwner);
            if (bar != null) {
                deferred.add(new Plan.Deferred(task, bar));
            } else if (task.rank() != Rank.UPKEEP) {
                possible.add(taken);
            } else if (vacuumed.add(task.index().tableIdentity())) {
                vacuums.merge(Steps.vacuumScope(task.index()), taken, Task::covering);
            }
        }

        List<Task> steps = new ArrayList<>(scheduler().schedule(possible));
        vacuums.values().forEach(vacuum -> addIfItFits(vacuum, steps));
        possible.addAll(vacuums.values());

        Ledger ledger = new Ledger(allowance, sites.settings().keepsWal());
        List<Task> sequence = new ArrayList<>();
        for (Task step : steps) {
            sequence.add(step.costing(ledger.book(step.cost())));
        }
        deferred.addAll(0, unfit(possible, steps, ledger));
        Set<Examined<Assessment>> decided = Collections.newSetFromMap(new IdentityHashMap<>());
        all.stream().filter(task -> task.remedy() != null).forEach(task -> decided.add(task.examined()));
        List<Examined<Assessment>> open =
                indexes.stream().filter(one -> !decided.contains(one)).toList();
        open.stream()
                .filter(Planner::isUndecided)
                .forEach(one -> deferred.add(new Plan.Deferred(one, null, undecided(one))));
        return new Plan(
                allowance,
                DiskUse.of(report),
                sites.settings(),
                blockers(indexes, decided, !all.isEmpty()),
                List.copyOf(sequence),
                List.copyOf(deferred),
                open.stream()
                        .filter(one -> !one.result().advice().remedies().isEmpty())
                        .toList(),
                forOwner && !steps.isEmpty());
    }

    private Scheduler<Task> scheduler() {
        return new Scheduler<>(allowance, sites.settings().keepsWal(), Task::rank, Task::cost);
    }

    /// Why a step must not run or would fail, whatever the limits. Null if nothing is known against it.
    ///
    /// @param forOwner whether another role will run it, whose `temp_file_limit` only the script can see
    private static @Nullable Deferral bar(Task task, boolean forOwner) {
        if (task.step().obstacle() != null) {
            return new Deferral.Withheld(task.step().obstacle());
        }
        if (!task.step().action().builds()) {
            return null;
        }
        Long limit = forOwner ? null : task.placement().tempFileLimit();
        if (limit != null && task.cost().sortFiles() > limit) {
            return new Deferral.TooLargeASort(task.cost().sortFiles(), limit);
        }
        return Sites.failingExpression(task.index())
                .map(Deferral.FailingExpression::new)
                .orElse(null);
    }

    /// Where an expression fails, so does the ANALYZE that would give an index its forecast.
    private static Deferral undecided(Examined<Assessment> examined) {
        Optional<RowsNote> failure =
                examined.result().isUnjudged() ? Sites.failingExpression(examined.index()) : Optional.empty();
        return failure.<Deferral>map(Deferral.FailingExpression::new)
                .orElseGet(() -> new Deferral.Undecided(ground(examined)));
    }

    /// A rebuild leaves dead entries out by itself, so a VACUUM never takes the place of one. It goes before the first
    /// rebuild on its table, or else last.
    private void addIfItFits(Task vacuum, List<Task> steps) {
        int first = 0;
        while (first < steps.size()
                && !(steps.get(first).step().action().builds()
                        && Steps.vacuumScope(steps.get(first).index()).equals(Steps.vacuumScope(vacuum.index())))) {
            first++;
        }
        for (int place : List.of(first, steps.size())) {
            steps.add(place, vacuum);
            if (scheduler().fits(steps)) {
                return;
            }
            steps.remove(place);
        }
    }

    /// The possible tasks that were left out, each with what it lacks when the plan is done.
    private List<Plan.Deferred> unfit(List<Task> possible, List<Task> steps, Ledger ledger) {
        Set<Task> planned = Collections.newSetFromMap(new IdentityHashMap<>());
        planned.addAll(steps);
        return possible.stream()
                .filter(task -> !planned.contains(task))
                .map(task -> new Plan.Deferred(task, requireNonNull(ledger.refusal(task.cost()))))
                .toList();
    }

    private List<Reason.Blocker> blockers(
            List<Examined<Assessment>> indexes, Set<Examined<Assessment>> decided, boolean anyWork) {
        List<Reason.Blocker> blockers = new ArrayList<>(Blockers.of(indexes.stream()
                .filter(one -> decided.contains(one) || one.result().advice().verdict() != Verdict.KEEP)
                .map(Examined::index)));
        if (sites.settings().archiverFails() && anyWork) {
            blockers.add(new Reason.ArchiverFails());
        }
        return List.copyOf(blockers);
    }

    /// Whether the owner may name a TOAST index shows only when the script runs.
    private static Task forOwner(Task task) {
        if (!(task.step().obstacle() instanceof Obstacle.NotPermitted lack) || lack.need() == Obstacle.Need.SUPERUSER) {
            return task;
        }
        Step step = task.step().permitted();
        if (task.index().is(Trait.TOAST) && step.action() != Step.Action.VACUUM && step.throughTable() == null) {
            step = step.guardedBy(List.of(new Guard.MayNameToast()));
        }
        return task.taking(step);
    }

    private static boolean isUndecided(Examined<Assessment> examined) {
        Advice advice = examined.result().advice();
        return switch (advice.afterVacuum()) {
            case DAMAGED, REBUILD_IF_SCANNED -> true;
            case DROP -> advice.step() == null;
            case KEEP -> examined.result().isUnjudged();
            case REBUILD, VACUUM_FIRST -> false;
        };
    }

    private static Reason ground(Examined<Assessment> examined) {
        return examined.result().advice().reasons().stream()
                .filter(reason -> !(reason instanceof Reason.DeadEntries))
                .findFirst()
                .orElseThrow();
    }
}
