package dev.pgfrag.advisor.plan;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.duration.Seconds;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.source.BuildSettings;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// Steps in their order, and what was left out.
///
/// @param undecided the indexes with remedies of which the user has chosen none
/// @param forOwner whether the role that asked may run none of the steps, so that another has to
public record Plan(
        Allowance allowance,
        DiskUse disk,
        BuildSettings settings,
        List<Reason.Blocker> blockers,
        List<Task> steps,
        List<Deferred> deferred,
        List<Examined<Assessment>> undecided,
        boolean forOwner) {

    /// @param task null where the advice calls for no step
    public record Deferred(
            Examined<Assessment> examined, @Nullable Task task, Deferral why) {
        Deferred(Task task, Deferral why) {
            this(task.examined(), task, why);
        }
    }

    public long total(ToLongFunction<Cost> figure) {
        return steps.stream().map(Task::cost).mapToLong(figure).sum();
    }

    /// What wastes more of the disk than all steps could free, those that were left out included.
    public Optional<DiskUse.Waste> largerWaste() {
        long leftOut = deferred.stream()
                .map(Deferred::task)
                .filter(Objects::nonNull)
                .mapToLong(task -> Math.max(0, task.cost().frees()))
                .sum();
        return disk.wasteBeyond(total(Cost::frees) + leftOut, settings.maxWal());
    }

    public Seconds seconds() {
        return steps.stream().map(step -> step.cost().seconds()).reduce(Seconds.NONE, Seconds::plus);
    }

    /// The most that the disks hold beyond what they hold now, with any WAL that is kept.
    public long peakDisk() {
        long peak = 0;
        long grown = 0;
        for (Task step : steps) {
            grown += settings.keepsWal() ? step.cost().wal() : 0;
            peak = Math.max(peak, grown + step.cost().peakDisk());
            grown -= step.cost().frees();
        }
        return peak;
    }
}
