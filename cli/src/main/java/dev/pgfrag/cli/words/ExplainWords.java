package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.explain.Diagnosis.Limit;
import dev.pgfrag.advisor.explain.ExplainNote;
import dev.pgfrag.advisor.explain.QueryLedger;
import dev.pgfrag.advisor.explain.QueryScan;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.selection.Label;
import java.util.List;

/// The names of a plan's parts, and what keeps a scan from being explained.
public final class ExplainWords {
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
}
