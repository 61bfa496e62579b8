package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.SizeTotal;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.duration.Seconds;
import dev.pgfrag.advisor.plan.Allowance;
import dev.pgfrag.advisor.plan.Cost;
import dev.pgfrag.advisor.plan.Deferral;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.advisor.plan.Rank;
import dev.pgfrag.advisor.plan.Task;
import dev.pgfrag.advisor.regrowth.Regrowth;
import dev.pgfrag.advisor.step.Obstacle;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.StepQueries;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Placement;
import dev.pgfrag.storage.source.RowsNote;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The sentences that all formats of a plan share.
public final class PlanWords {
    public static final String BLOCKS_WRITES =
            "It cannot run concurrently: writes to the table wait, and so do most queries.";

    private PlanWords() {}

    /// A VACUUM is named by its table.
    public static String subject(Task task) {
        Index index = task.index();
        return task.step().action() == Step.Action.VACUUM && index.definition() != null
                ? Steps.userTable(index).quoted(index.version())
                : index.label().name();
    }

    /// `41 s (20 s to 82 s)`.
    public static String time(Seconds seconds) {
        return Units.time(seconds.expected()) + rangeAfter(seconds);
    }

    /// Empty for a time of about a second or less.
    public static String range(Seconds seconds) {
        return seconds.high() < 1.5
                ? ""
                : (seconds.low() < 1 ? "up" : Units.time(seconds.low())) + " to " + Units.time(seconds.high());
    }

    private static String rangeAfter(Seconds seconds) {
        return range(seconds).isEmpty() ? "" : " (" + range(seconds) + ")";
    }

    private static String roughly(Seconds seconds) {
        return Units.roughly(seconds.expected()) + rangeAfter(seconds);
    }

    /// For the cost of one rebuild.
    public static String duration(Seconds seconds) {
        return "It takes " + roughly(seconds)
                + (seconds.measured() ? " at this server's speeds." : " on a typical server.")
                + (seconds.holdsVacuumLong() ? " VACUUM is held back for as long." : "");
    }

    public static String summary(Plan plan, Report<?> report) {
        boolean whole = report.errors().isEmpty();
        String none = whole && plan.deferred().isEmpty() ? "Nothing to do." : "No step can be planned.";
        return (plan.steps().isEmpty() ? none : outcome(plan)) + (whole ? "" : " " + Answer.incomplete(report));
    }

    private static String outcome(Plan plan) {
        long frees = plan.total(Cost::frees);
        long lasting = plan.total(Cost::lasting);
        return Units.count(plan.steps().size(), "step frees ", "steps free ") + freed(frees)
                + (lasting < frees && !Units.size(lasting).equals(Units.size(frees))
                        ? ", of which " + Units.size(lasting) + " is expected to last"
                                + RegrowthWords.over(SizeTotal.of(plan.steps().stream()
                                                .map(Task::examined)
                                                .toList())
                                        .reach())
                        : "")
                + ". That takes " + roughly(plan.seconds())
                + (plan.peakDisk() == 0 ? ", no" : ", up to " + Units.size(plan.peakDisk()))
                + " more disk than is in use now, and "
                + Units.size(plan.total(Cost::wal)) + " of WAL.";
    }

    /// A rebuild for the order of the leaves may well enlarge an index.
    public static String freed(long bytes) {
        return bytes > 0 ? Units.size(bytes) : "no space";
    }

    public static String limits(Allowance allowance) {
        StringJoiner limits = new StringJoiner(", ", "Limits: ", ".").setEmptyValue("No limits were given.");
        if (allowance.window() != null) {
            limits.add("a window of " + Units.time(allowance.window()));
        }
        Map<String, Long> free = allowance.freeDisk();
        free.forEach((tablespace, bytes) ->
                limits.add(Units.size(bytes) + " free" + (free.size() > 1 ? " in " + tablespace : "")));
        if (allowance.maxWal() != null) {
            limits.add(Units.size(allowance.maxWal()) + " of WAL");
        }
        return limits.toString();
    }

    /// For how long a step's gain lasts. Empty where nothing tells.
    public static String term(Task task) {
        Regrowth regrowth = task.examined().result().regrowth();
        if (task.rank() == Rank.LEFTOVER || task.rank() == Rank.DROP) {
            return "is for good";
        }
        if (regrowth == null || !task.step().action().builds()) {
            return "";
        }
        return RegrowthWords.term(
                regrowth.span(), task.remedy() == null && !regrowth.worstCase() ? regrowth.backWithin() : null);
    }

    /// What a reader has to know about one step.
    public static List<String> remarks(Task task) {
        List<String> remarks = new ArrayList<>();
        if (task.remedy() != null) {
            remarks.add(Remedies.text(task.remedy()));
        }
        if (task.rank() == Rank.COLLATION_CHANGED) {
            remarks.add(Reasons.text(task.examined().result().advice().reasons().getFirst()));
            if (task.examined().result().rebuild() == null) {
                remarks.add("Its size after a rebuild is unknown, so the costs are rough ones for its present size.");
            }
        } else if (task.rank() == Rank.MAY_NOT_LAST) {
            remarks.add((SizeTotal.of(task.examined()).lastingUnknown() > 0
                            ? "It is unknown whether the gain will last"
                            : "No gain in space will last")
                    + ", so the step comes after those whose gain does.");
        } else if (task.rank() == Rank.MAY_BE_DROPPED) {
            remarks.add("The index " + doubt(task) + " and might be dropped instead, so the step comes late.");
        }
        if (task.step().blocksWrites()) {
            remarks.add(BLOCKS_WRITES);
        }
        if (task.step().action().builds() && task.cost().seconds().holdsVacuumLong()) {
            remarks.add("The rebuild holds VACUUM back for "
                    + Units.roughly(task.cost().seconds().expected()) + ", so busy tables gather dead rows meanwhile.");
        }
        return remarks;
    }

    /// For a step that drops a valid index.
    public static Optional<Remedy.Restore> wayBack(Task task) {
        return Optional.ofNullable(task.remedy()).flatMap(Remedies::restore);
    }

    /// The same for a report that is no script. A script says the rest where it writes the statements.
    public static List<String> remarksBesideSql(Task task) {
        return Stream.concat(remarks(task).stream(), Notes.texts(Reason.remarksOn(task.step())).stream())
                .toList();
    }

    /// Why the script skips a step.
    public static String text(StepQueries.Skip skip) {
        return switch (skip) {
            case CHANGED -> "it has been rebuilt, renamed or dropped since the plan was made";
            case NOT_OWNER -> "this role does not own the table";
            case NEEDED -> "a constraint, the replica identity or CLUSTER has come to need it";
            case SURVIVOR_GONE -> "the index that would take over has been dropped or rebuilt, or is invalid";
            case SCANNED -> "it has been scanned since the plan was made";
            case USE_UNKNOWN ->
                "it may have been scanned unseen: the counters were reset or are off, or there is a standby";
            case OUTGROWN -> "the table or the index has outgrown the estimate. Make a new plan";
            case NO_TIME -> "it may not fit in the time that is left";
            case NO_ROOM -> "it needs the disk space that a skipped step would have freed, or that growth has taken";
            case TOO_MUCH_WAL -> "it may write more WAL than the limit has left";
            case TOO_LARGE_A_SORT -> "its sort needs more than temp_file_limit. Have a superuser raise that";
            case HINDERED -> "an open transaction of another session would stall it";
            case LEFTOVER -> "an earlier attempt left an invalid copy, which a superuser has to drop first";
        };
    }

    /// What holds for the plan as a whole.
    public static List<String> notes(Plan plan) {
        List<String> notes = new ArrayList<>();
        if (plan.steps().isEmpty()) {
            return notes;
        }
        if (plan.forOwner()) {
            notes.add("The role that made this plan may run none of its steps. Run them as the owner of the tables.");
        }
        if (plan.settings().keepsWal()) {
            notes.add("The server keeps all new WAL, so that counts against the disk.");
        } else if (isTightForWal(plan)) {
            notes.add("WAL does not count against the disk, but pg_wal may grow to max_wal_size, which is "
                    + Units.size(plan.settings().maxWal()) + ". If it is smaller now, limit it with --max-wal.");
        }
        Set<String> unlimited = plan.steps().stream()
                .flatMap(step -> step.cost().needs().keySet().stream())
                .filter(tablespace -> !plan.allowance().freeDisk().containsKey(tablespace))
                .collect(Collectors.toCollection(TreeSet::new));
        if (!unlimited.isEmpty()) {
            notes.add("The free space in " + String.join(" and ", unlimited)
                    + " is unknown; state it with plan --free-disk.");
        }
        notes.add("Sizes are estimates. Times are modelled, "
                + (plan.seconds().measured() ? "from speeds measured on this server" : "for a typical server")
                + ", and leave out waits for other sessions.");
        return notes;
    }

    public static String code(Deferral why) {
        return switch (why) {
            case Deferral.NoTime _ -> "window";
            case Deferral.NoRoom _ -> "free_disk";
            case Deferral.TooMuchWal _ -> "max_wal";
            case Deferral.TooLargeASort _ -> "temp_file_limit";
            case Deferral.FailingExpression _ -> "expression_fails";
            case Deferral.Withheld(Obstacle obstacle) -> StepWords.code(obstacle);
            case Deferral.Undecided(Reason reason) -> Reasons.code(reason);
        };
    }

    public static String text(Deferral why) {
        return switch (why) {
            case Deferral.NoTime(Seconds needs, double left) ->
                Units.time(needs.high()).equals(Units.time(left))
                        ? "It may take a little longer than the window has left (" + Units.time(left) + ")."
                        : "It may take " + Units.time(needs.high()) + ", and the window has " + Units.time(left)
                                + " left.";
            case Deferral.NoRoom(String tablespace, long needs, long free, boolean withWal) ->
                "It needs " + Units.size(needs) + " of disk"
                        + (tablespace.equals(Placement.DEFAULT_TABLESPACE) ? "" : " in " + tablespace)
                        + (withWal ? " with its WAL" : "") + ", and only " + Units.size(free) + " will be free.";
            case Deferral.TooMuchWal(long needs, long left) ->
                "It may write " + Units.size(needs) + " of WAL, and the limit leaves " + Units.size(left) + ".";
            case Deferral.TooLargeASort(long needs, long limit) ->
                "Its sort needs about " + Units.size(needs) + " of temporary files, and this role's temp_file_limit is "
                        + Units.size(limit) + ". Have a superuser raise that, with ALTER ROLE ... SET temp_file_limit.";
            case Deferral.FailingExpression(RowsNote cause) ->
                "A rebuild would fail on the index's expression, as a trial did: "
                        + Notes.text(cause instanceof RowsNote.Failed(Note words) ? words : cause) + ".";
            case Deferral.Withheld(Obstacle obstacle) -> StepWords.text(obstacle);
            case Deferral.Undecided(Reason reason) ->
                Reasons.text(reason)
                        + (reason instanceof Reason.NoStatistics
                                        || reason instanceof Reason.BeyondReach
                                        || reason instanceof Reason.FailingFunction
                                        || reason instanceof Reason.OpenWrite
                                ? ""
                                : " That is for you to decide.");
        };
    }

    /// `rebuild public.orders_pkey, 12 MB`, or just the name.
    public static String heading(Plan.Deferred deferred) {
        Task task = deferred.task();
        if (task == null) {
            return deferred.examined().index().label().name();
        }
        return Phrases.of(task.step().action()) + " " + subject(task)
                + (task.cost().frees() > 0 ? " (" + Units.size(task.cost().frees()) + ")" : "");
    }

    private static boolean isTightForWal(Plan plan) {
        Long free = plan.allowance().freeDisk().get(Placement.DEFAULT_TABLESPACE);
        long wal = Math.min(plan.total(Cost::wal), plan.settings().maxWal());
        return free != null && plan.peakDisk() + wal > free;
    }

    private static String doubt(Task task) {
        for (Remedy remedy : task.examined().result().advice().remedies()) {
            if (remedy instanceof Remedy.Superseded superseded) {
                return (remedy instanceof Remedy.DropDuplicate ? "is a duplicate of " : "is covered by ")
                        + superseded.kept().quoted(task.index().version());
            }
        }
        return "has not been scanned on this server";
    }
}
