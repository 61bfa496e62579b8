package dev.pgfrag.cli.view.explain;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.explain.Cause;
import dev.pgfrag.advisor.explain.Diagnosis;
import dev.pgfrag.advisor.explain.Fix;
import dev.pgfrag.advisor.explain.QueryScan;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.cli.words.Reasons;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.source.Index;
import java.util.List;

/// The causes of a scan's cost, and what removes each.
final class FixWords {
    private FixWords() {}

    /// The cause, and what removes it.
    static String text(Fix fix, QueryScan scan, Index index) {
        return switch (fix.cause()) {
            case INDEX_BLOAT ->
                scan.kind() == QueryScan.Kind.SEQUENTIAL
                        ? "This index could serve the filter, but the planner prices it by its size, which is mostly"
                                + " waste. After a rebuild it is likely to take it."
                        : index.method() == AccessMethod.HASH
                                ? "The index's buckets have long chains of pages. A rebuild shortens them."
                                : "The index's leaves are sparse, so the scan needs more of them. A rebuild packs them.";
            case INDEX_SCATTER ->
                "The index's leaves are out of order in its file, so they are not read ahead. A rebuild puts them in"
                        + " order.";
            case DEAD_ENTRIES ->
                (scan.kind() == QueryScan.Kind.PLANNING
                                ? "To find the index's least or greatest key, the planner"
                                : "The scan")
                        + " steps over the entries of dead rows, which VACUUM removes."
                        + (fix.has(Step.Action.REBUILD)
                                ? " It frees only the leaves that become empty, so look at the plan again after it,"
                                        + " and rebuild if the buffers have stayed."
                                : " It takes no rebuild.");
            case VISIBILITY_MAP ->
                "The scan has to look at the table, whose pages are not marked all-visible. VACUUM marks them, and a"
                        + " rebuild does not.";
            case TABLE_ORDER ->
                "The rows lie in far more table blocks than could hold them, which a rebuild does not change. "
                        + reordering(fix, index);
            case INDEX_MISFIT -> misfit(fix, scan);
            case PENDING_LIST ->
                "Each search reads the whole pending list. Cleaning moves it into the index, and later inserts fill it"
                        + " again, up to gin_pending_list_limit.";
            case UNSUMMARIZED ->
                "Each search reads all ranges of the table that have no summary yet. The statement makes those that are"
                        + " missing, as VACUUM would.";
            case UNKNOWN, NONE -> throw new IllegalArgumentException("no fix has this cause");
        };
    }

    /// For a scan that has no fix.
    static String withoutFix(Diagnosis diagnosis) {
        return diagnosis.cause() == Cause.NONE
                ? "The scan is close to the least that its rows could cost, so no rebuild, VACUUM or reordering would save much."
                : "The scan takes " + Units.count(Math.round(diagnosis.unexplained()), "buffer", "buffers")
                        + " more than the least that its rows could cost, and nothing shows why.";
    }

    static String misfit(Fix fix, QueryScan scan) {
        QueryScan.Rows rows = scan.rows();
        String problem = scan.isSelective()
                ? "The filter discards " + Units.whole(rows.live() - rows.kept()) + " of " + Units.whole(rows.live())
                        + " rows."
                : Math.round(fix.after().buffers()) >= scan.total().buffers() / 2
                        ? "The scan reads the leaves backward, so they are not read ahead."
                        : "The scan passes over many entries that do not match.";
        String table = scan.target().table() == null
                ? ""
                : " of " + Identifier.sql(requireNonNull(scan.target().table()));
        return fix.columns().isEmpty()
                ? problem
                : problem + " An index" + table + " would need the columns (" + String.join(", ", fix.columns()) + ").";
    }

    private static String reordering(Fix fix, Index index) {
        String command = index.version().repacks() ? "REPACK" : "CLUSTER";
        if (fix.steps().isEmpty()) {
            return command + " would, but it cannot go by a partial index, and is not for catalogs or TOAST tables.";
        }
        String text = command + " does, but it blocks all use of the table while it runs. Scans by other indexes may"
                + " lose the order that they have.";
        if (!index.version().repacks()) {
            return text;
        }
        return text + " Its CONCURRENTLY option blocks less, but is not safe while the table is in use: a transaction"
                + " with an older snapshot can find the table empty."
                + (index.ofTable().stream().anyMatch(other -> other.is(Trait.INVALID))
                        ? " Drop or rebuild the table's invalid indexes first."
                        : "");
    }

    /// What a reader has to know of the statements, or of their absence.
    static List<String> obstacles(Fix fix) {
        return fix.steps().stream()
                .flatMap(step -> Reason.remarksOn(step).stream())
                .map(Reasons::text)
                .distinct()
                .toList();
    }
}
