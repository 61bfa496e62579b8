package dev.pgfrag.cli.view.explain;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.explain.BufferUse;
import dev.pgfrag.advisor.explain.Cause;
import dev.pgfrag.advisor.explain.Diagnosis;
import dev.pgfrag.advisor.explain.Diagnosis.Limit;
import dev.pgfrag.advisor.explain.Fix;
import dev.pgfrag.advisor.explain.QueryLedger;
import dev.pgfrag.advisor.explain.QueryOutlook;
import dev.pgfrag.advisor.explain.QueryPlan;
import dev.pgfrag.advisor.explain.QueryScan;
import dev.pgfrag.cli.words.ExplainWords;
import dev.pgfrag.cli.words.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Where a query's cost went, its main cause, and what removing that would save.
record QueryConclusion(QueryOutlook outlook) {
    String text() {
        List<String> sentences = new ArrayList<>();
        elsewhere(outlook.plan().ledger()).ifPresent(sentences::add);
        triggers(outlook.plan().ledger()).ifPresent(sentences::add);
        sentences.add(
                switch (outlook.cause()) {
                    case NONE -> none();
                    case UNKNOWN -> unknown();
                    default -> cause(requireNonNull(outlook.main()));
                });
        if (!outlook.complete()) {
            sentences.add("Some of the plan's scans could not be explained.");
        }
        if (!outlook.plan().hasBuffers()) {
            sentences.add(ExplainWords.text(Limit.NO_BUFFERS));
        }
        return String.join(" ", sentences);
    }

    private static Optional<String> elsewhere(QueryLedger ledger) {
        return ledger.largestFirst().stream()
                .findFirst()
                .filter(item -> item.place() != QueryLedger.Place.INDEX_SCAN)
                .map(item -> "The largest part of the "
                        + (ledger.isTimed()
                                ? "time, " + Units.millis(item.millis()) + " of " + Units.millis(ledger.millis())
                                : "buffers, " + Units.whole(item.buffers()) + " of " + Units.whole(ledger.buffers()))
                        + (item.place() == QueryLedger.Place.UNEXPLAINED
                                ? ", is in no node of the plan."
                                : ", goes to " + ExplainWords.place(item) + "."));
    }

    /// Each foreign key has a trigger, so they may count together where none does alone.
    private static Optional<String> triggers(QueryLedger ledger) {
        QueryLedger fired = new QueryLedger(ledger.largestFirst().stream()
                .filter(item -> item.place() == QueryLedger.Place.TRIGGER)
                .toList());
        return fired.millis() <= ledger.millis() / 4
                        || fired.millis() == ledger.largestFirst().getFirst().millis()
                ? Optional.empty()
                : Optional.of("Triggers take " + Units.millis(fired.millis()) + ", above all the "
                        + ExplainWords.place(fired.items().getFirst()) + ".");
    }

    private String none() {
        if (outlook.plan().scans().stream().allMatch(scan -> scan.kind() == QueryScan.Kind.SEQUENTIAL)) {
            return "The plan scans no index, and nothing shows that an index is why it is slow.";
        }
        if (outlook.has(Limit.LEAF_ORDER_UNKNOWN)) {
            return "No rebuild, VACUUM or reordering would save many buffers. This route does not show the order of"
                    + " the leaves, which may cost time.";
        }
        return outlook.complete() && outlook.diagnoses().stream().allMatch(one -> one.cause() == Cause.NONE)
                ? "The index is not why this is slow: its scans are close to the least that their rows could cost."
                : "No scan that an index could change is a large enough part of the query to be why it is slow.";
    }

    private String unknown() {
        QueryPlan plan = outlook.plan();
        Diagnosis main = outlook.main();
        if (!plan.hasBuffers()) {
            return "The rows alone show no cause.";
        }
        String amount = main != null && main.scan().kind() == QueryScan.Kind.PLANNING
                ? "the " + buffers(main.unexplained()) + " of planning"
                : Units.whole(outlook.unexplained()) + " of "
                        + buffers(plan.io().buffers());
        return "The cause is unknown: " + amount + " are unexplained."
                + (main == null || main.limits().isEmpty()
                        ? ""
                        : " " + ExplainWords.text(main.limits().getLast()));
    }

    private String cause(Diagnosis main) {
        String cause = "The main cause is " + noun(main.cause()) + ". ";
        Fix fix = main.fixes().getFirst();
        if (main.cause() == Cause.INDEX_MISFIT) {
            cause += FixWords.misfit(fix, main.scan()) + " ";
        }
        if (!outlook.plan().hasBuffers()) {
            return cause.strip();
        }
        return cause
                + (fix.sql().isEmpty() ? "Removing the cause" : "The statements")
                + (main.scan().kind() == QueryScan.Kind.PLANNING
                        ? " would take planning from " + change(main.scan().total(), main.after(), false)
                        : " would take the query from " + change(outlook.plan().io(), outlook.after(), true))
                + "."
                + (outlook.hasFurtherCauses() ? " A scan also has a second cause, which these figures leave out." : "");
    }

    private static String noun(Cause cause) {
        return switch (cause) {
            case INDEX_BLOAT -> "a bloated index";
            case INDEX_SCATTER -> "an index whose leaves are out of order";
            case DEAD_ENTRIES -> "the entries of dead rows";
            case TABLE_ORDER -> "the order of the table, and not the index";
            case VISIBILITY_MAP -> "a table that needs VACUUM, and not the index";
            case INDEX_MISFIT -> "the lack of an index that fits the query";
            case PENDING_LIST -> "the pending list of a GIN index";
            case UNSUMMARIZED -> "a BRIN index that lacks summaries";
            case UNKNOWN, NONE -> "unknown";
        };
    }

    /// @param withReads whether it is known which of the buffers were read
    private static String change(BufferUse now, BufferUse after, boolean withReads) {
        String buffers = buffers(now.buffers()) + " to about " + Units.whole(after.buffers());
        if (withReads && now.reads() == 0) {
            return buffers + ". It found all of them in memory, so that saves only processor time";
        }
        return now.readMillis() == null || after.readMillis() == null
                ? buffers
                : buffers + ", and its read time from " + Units.millis(now.readMillis()) + " to about "
                        + Units.millis(after.readMillis());
    }

    private static String buffers(double buffers) {
        return Units.count(Math.round(buffers), "buffer", "buffers");
    }
}
