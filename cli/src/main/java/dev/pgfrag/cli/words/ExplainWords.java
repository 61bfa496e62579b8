package dev.pgfrag.cli.words;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.explain.BufferUse;
import dev.pgfrag.advisor.explain.Cause;
import dev.pgfrag.advisor.explain.Diagnosis;
import dev.pgfrag.advisor.explain.Diagnosis.Limit;
import dev.pgfrag.advisor.explain.ExplainNote;
import dev.pgfrag.advisor.explain.Fix;
import dev.pgfrag.advisor.explain.QueryLedger;
import dev.pgfrag.advisor.explain.QueryOutlook;
import dev.pgfrag.advisor.explain.QueryPlan;
import dev.pgfrag.advisor.explain.QueryScan;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.source.Index;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Words where a query's cost went, and the causes of a scan's.
public final class ExplainWords {
    public static final String NO_CAUSE =
            "The scan is close to the least that its rows could cost, so no rebuild, VACUUM or reordering would save"
                    + " much.";

    private ExplainWords() {}

    /// As EXPLAIN calls it.
    public static String node(QueryScan scan) {
        return switch (scan.kind()) {
            case INDEX -> "Index Scan";
            case INDEX_ONLY -> "Index Only Scan";
            case BITMAP -> "Bitmap Index Scan";
            case SEQUENTIAL -> "Seq Scan";
            case PLANNING -> "Planning";
        };
    }

    public static String place(QueryLedger.Item item) {
        return switch (item.place()) {
            case INDEX_SCAN, NODE -> item.name() + (item.subplan() == null ? "" : " in " + item.subplan());
            case PLANNING -> "planning";
            case TRIGGER -> "trigger " + item.name();
            case JIT -> "JIT compilation";
            case TEMPORARY_FILES -> "temporary files";
            case UNEXPLAINED -> "unexplained";
        };
    }

    public static String conclusion(QueryOutlook outlook) {
        List<String> sentences = new ArrayList<>();
        elsewhere(outlook.plan().ledger()).ifPresent(sentences::add);
        triggers(outlook.plan().ledger()).ifPresent(sentences::add);
        sentences.add(
                switch (outlook.cause()) {
                    case NONE -> none(outlook);
                    case UNKNOWN -> unknown(outlook);
                    default -> cause(outlook, requireNonNull(outlook.main()));
                });
        if (!outlook.complete()) {
            sentences.add("Some of the plan's scans could not be explained.");
        }
        if (!outlook.plan().hasBuffers()) {
            sentences.add(text(Limit.NO_BUFFERS));
        }
        return String.join(" ", sentences);
    }

    /// The cause, and what removes it.
    public static String text(Fix fix, QueryScan scan, Index index) {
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

    /// For a scan whose cause is unknown.
    public static String unexplained(Diagnosis diagnosis) {
        return "The scan takes " + buffers(diagnosis.unexplained()) + " more than the least that its rows could cost,"
                + " and nothing shows why.";
    }

    public static String text(Limit limit) {
        return switch (limit) {
            case NO_BUFFERS ->
                "The plan has no BUFFERS, so bloat and the order of rows cannot be judged. To see them, run the query"
                        + " with EXPLAIN (ANALYZE, BUFFERS), or turn on auto_explain.log_buffers.";
            case BACKWARD ->
                "The scan goes backward, and the kernel does not read ahead in that direction, however well the pages"
                        + " are in order.";
            case EXPRESSION ->
                "Not all that the scan tests is a plain column, so an index may need an expression, a predicate or"
                        + " another access method to serve it.";
            case INDEX_NOT_CHOSEN ->
                "The table has an index that may serve the filter, and the planner did not choose it. Look at whether"
                        + " its rows are scattered over the table, at the statistics (ANALYZE), and at the planner's"
                        + " settings.";
            case SPARSE_TABLE ->
                "The table's blocks hold far fewer rows than they could, which no index changes. Look at its dead rows"
                        + " and its free space.";
            case PENDING_LIST_UNSEEN ->
                "Each search reads the whole pending list, whose length this route does not show. Look at it with"
                        + " pgstatginindex, from the extension pgstattuple.";
            case SEARCH_NOT_MODELLED ->
                "Most of the buffers are the index's. Look at whether the search is for keys that many entries have.";
            case TABLE_NOT_JUDGED ->
                "Most of the buffers are the table's. Look at how many rows a recheck or a filter removes, and at"
                        + " whether the rows are scattered.";
            case ENDS_UNSEEN ->
                "The planner may be stepping over dead entries at an end of this index, which could not be looked at."
                        + " Run EXPLAIN twice in one session, since the first also reads the catalogs.";
            case READS_NOT_TIMED ->
                "The plan has no I/O timings, so what the reads cost is unknown. They need track_io_timing = on.";
            case READS_FROM_KERNEL_CACHE ->
                "The reads were as fast as the kernel's cache, where their order costs nothing. A colder run would"
                        + " take longer.";
            case LEAF_ORDER_UNKNOWN ->
                "Without the index's pages, the order of its leaves is unknown. If they are scattered, a rebuild"
                        + " saves more read time than is said here.";
            case ROW_ORDER_UNKNOWN ->
                "Neither the index's pages nor the table's rows were read, so whether the table is out of order is"
                        + " unknown.";
            case COMBINED_BITMAP ->
                "This bitmap is combined with others, so the order of the table is not judged. Explain each condition"
                        + " by itself.";
            case PASSES_OVER_ENTRIES ->
                "The condition does not narrow down the index's leading columns, so the scan passes over entries that"
                        + " do not match. An index that starts with the condition's columns may help more.";
            case INFERRED_WASTE ->
                "The scan touched more than an average stretch of this index takes. The surplus is put down to the"
                        + " index's waste, but a function that the scan calls may have read it.";
            case UNEXPLAINED_BUFFERS ->
                "Look at whether the scan reads TOAST data or calls a function, which EXPLAIN (VERBOSE) shows, and at"
                        + " whether the index has changed since the plan was made. If the index's pages were not read,"
                        + " its files or pageinspect may tell more.";
        };
    }

    static String text(ExplainNote note) {
        return switch (note) {
            case ExplainNote.IndexMissing(String table) ->
                "the plan names this index" + (table == null ? "" : " on " + Identifier.sql(table))
                        + ", and the target does not have it; give the database that the query ran in with -d, or its"
                        + " data directory";
            case ExplainNote.IndexNotSelected _ -> "the plan names it, and it is not among the selected indexes";
            case ExplainNote.AmbiguousName(List<Label> candidates) ->
                "the name fits "
                        + Phrases.some(candidates, label -> label.name() + " in database " + label.database())
                        + "; choose with -s SCHEMA or -d DATABASE, or add VERBOSE to EXPLAIN";
            case ExplainNote.NoForecast _ ->
                "it is invalid, or nothing tells how large it would be after a rebuild; 'pgfrag advise' says what is"
                        + " missing";
        };
    }

    private static Optional<String> elsewhere(QueryLedger ledger) {
        return ledger.largestFirst().stream()
                .findFirst()
                .filter(item -> item.place() != QueryLedger.Place.INDEX_SCAN)
                .map(item -> "The largest part of the "
                        + (ledger.isTimed()
                                ? "time, " + Units.millis(item.millis()) + " of " + Units.millis(ledger.millis())
                                : "buffers, " + count(item.buffers()) + " of " + count(ledger.buffers()))
                        + (item.place() == QueryLedger.Place.UNEXPLAINED
                                ? ", is in no node of the plan."
                                : ", goes to " + place(item) + "."));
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
                        + place(fired.items().getFirst()) + ".");
    }

    private static String none(QueryOutlook outlook) {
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

    private static String unknown(QueryOutlook outlook) {
        QueryPlan plan = outlook.plan();
        Diagnosis main = outlook.main();
        if (!plan.hasBuffers()) {
            return "The rows alone show no cause.";
        }
        String amount = main != null && main.scan().kind() == QueryScan.Kind.PLANNING
                ? "the " + buffers(main.unexplained()) + " of planning"
                : count(outlook.unexplained()) + " of " + buffers(plan.io().buffers());
        return "The cause is unknown: " + amount + " are unexplained."
                + (main == null || main.limits().isEmpty()
                        ? ""
                        : " " + text(main.limits().getLast()));
    }

    private static String cause(QueryOutlook outlook, Diagnosis main) {
        String cause = "The main cause is " + noun(main.cause()) + ". ";
        Fix fix = main.fixes().getFirst();
        if (main.cause() == Cause.INDEX_MISFIT) {
            cause += misfit(fix, main.scan()) + " ";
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

    private static String misfit(Fix fix, QueryScan scan) {
        QueryScan.Rows rows = scan.rows();
        String problem = scan.isSelective()
                ? "The filter discards " + count(rows.live() - rows.kept()) + " of " + count(rows.live()) + " rows."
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
        String needs = " a primary key or a replica identity index, wal_level = replica or higher, and one of"
                + " max_repack_replication_slots.";
        String order = " Scans by other indexes may lose the order that they have."
                + (index.version().repacks() && index.ofTable().stream().anyMatch(other -> other.is(Trait.INVALID))
                        ? " Drop or rebuild the table's invalid indexes first."
                        : "");
        return fix.steps().getFirst().blocksWrites()
                ? command + " does, but it blocks all use of the table while it runs." + order
                        + (index.version().repacks()
                                ? " REPACK (CONCURRENTLY) is not known to be possible here: it needs a logged table"
                                        + " with" + needs
                                : "")
                : "REPACK (CONCURRENTLY) does, and locks the table only for the final swap. It needs disk for a copy of"
                        + " the table and its indexes," + needs
                        + " A transaction whose snapshot is older than the swap,"
                        + " and that has not yet used the table, may find it empty." + order;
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
        String buffers = buffers(now.buffers()) + " to about " + count(after.buffers());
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

    private static String count(double number) {
        return Units.count(Math.round(number));
    }
}
