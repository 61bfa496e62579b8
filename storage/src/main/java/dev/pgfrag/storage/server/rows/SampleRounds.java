package dev.pgfrag.storage.server.rows;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.connection.RowQuery;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.TableBudget;
import dev.pgfrag.storage.server.rows.SampleLines.Drawn;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.RowSample;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.source.TableRows;
import dev.pgfrag.storage.source.TableRows.Draw;
import dev.pgfrag.storage.source.TableRows.Effort;
import dev.pgfrag.storage.source.TableRows.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Takes some indexes through the steps that they demand, the cheapest step first, and all that want it in one query.
/// So the order of threads has no say in who gets how much of a table's budget.
final class SampleRounds {
    /// More would not be one short query.
    private static final int MOST_ROWS = 1_000_000;

    /// A query has room for 1,664 columns.
    private static final int MOST_OF_ONE_TABLE = 24;

    /// One index, and how far it has got.
    static final class Job {
        private final RowSource source;
        private final SampledTable table;

        /// Whether the index itself may be read, which its `idx_scan` will show.
        private final boolean mayScan;

        private Index index;
        private @Nullable Drawn drawn;

        Job(Index index, RowSource source, SampledTable table, boolean mayScan) {
            this.index = index;
            this.source = source;
            this.table = table;
            this.mayScan = mayScan;
        }

        /// The index may ask by another route, or under its name.
        Job askedBy(Index other) {
            index = other;
            return this;
        }

        ListedIndex listed() {
            return source.index();
        }

        private RowSample sample() {
            return requireNonNull(drawn).sample();
        }

        /// Keys that may come out of TOAST could spend the budget, so the others go first, and by themselves.
        private int kindOfKeys() {
            return !table.mayDetoast(listed()) ? 0 : listed().definition().hasExpressions() ? 2 : 1;
        }
    }

    private final TableRows.Demand demand;
    private final Job own;
    private final Map<Job, Step> open = new LinkedHashMap<>();

    SampleRounds(TableRows.Demand demand, Job own, List<Job> others) {
        this.demand = demand;
        this.own = own;
        List<Job> all = new ArrayList<>(others);
        all.add(own);
        all.sort(Comparator.comparingLong(job -> job.listed().oid()));
        all.forEach(this::advance);
    }

    /// The sample of the index that asked. A failure is its own only once it is alone, and leaves it what it had.
    RowSample run() throws IOException {
        while (!open.isEmpty()) {
            int cheapest = open.keySet().stream().mapToInt(this::cost).min().orElseThrow();
            List<Job> jobs =
                    open.keySet().stream().filter(job -> cost(job) == cheapest).toList();
            boolean draws = open.get(jobs.getFirst()) instanceof Draw;
            jobs = draws ? jobs : jobs.subList(0, 1);
            try {
                if (draws) {
                    draw(jobs);
                } else {
                    probe(jobs.getFirst());
                }
            } catch (QueryException e) {
                e.rethrowIfLost();
                if (!jobs.equals(List.of(own))) {
                    open.keySet().retainAll(List.of(own));
                } else if (own.drawn == null) {
                    throw new TableRows.ClosedException(own.source.explain(e), e);
                } else {
                    stop(own, own.source.explain(e));
                }
            }
        }
        if (own.drawn == null) {
            throw new TableRows.ClosedException(RowsNote.Plain.BUDGET_SPENT, null);
        }
        return own.sample();
    }

    private void advance(Job job) {
        RowSample latest = job.drawn == null ? null : job.sample();
        open.remove(job);
        if (latest == null || latest.cutShort() == null) {
            demand.next(job.index, latest).ifPresent(step -> open.put(job, step));
        }
    }

    private void stop(Job job, RowsNote cause) {
        open.remove(job);
        job.drawn = job.drawn == null ? null : job.drawn.with(job.sample().cutShortBy(cause));
    }

    /// Probes come after the draw that they complete, and before a larger one.
    private int cost(Job job) {
        return open.get(job) instanceof Draw draw
                ? draw.effort().pages() + job.kindOfKeys()
                : job.sample().draw().effort().pages() + 3;
    }

    private void draw(List<Job> jobs) throws IOException {
        Map<SampledTable, List<Job>> byTable =
                jobs.stream().collect(Collectors.groupingBy(job -> job.table, LinkedHashMap::new, Collectors.toList()));
        Map<Job, long[]> blocks = new LinkedHashMap<>();
        Map<TableBudget, TableBudget.Pages> visits = new HashMap<>();
        List<String> queries = new ArrayList<>();
        for (List<Job> all : byTable.values()) {
            List<Job> some = all.subList(0, Math.min(all.size(), MOST_OF_ONE_TABLE));
            Job first = some.getFirst();
            int pages = pagesFor(first);
            if (pages < 0) {
                some.forEach(job -> stop(job, RowsNote.Plain.BUDGET_SPENT));
                continue;
            }
            long[] chosen = first.table.blocks(pages);
            first.table.readAhead(pages, first.source);
            TableBudget.Pages visit = first.table.visit(pages, first.kindOfKeys() > 0 ? 2 : 1);
            visits.put(first.table.budget(), visit);
            some.forEach(job -> blocks.put(job, chosen));
            queries.add(query(some, chosen, first.table.budget().left() - visit.fresh()));
        }
        if (queries.isEmpty()) {
            return;
        }
        RowQuery query = RowSource.guarded(
                blocks.keySet().stream().map(job -> job.source).toList(), String.join(" union all ", queries));
        Map<Long, List<Row>> answers =
                TableBudget.query(visits, query).stream().collect(Collectors.groupingBy(Row::key));
        for (Map.Entry<Job, long[]> one : blocks.entrySet()) {
            take(
                    one.getKey(),
                    new SampleLines(
                            requireNonNull(answers.get(one.getKey().listed().oid()))),
                    one.getValue());
        }
    }

    /// Negative if the budget allows too few to be worth a query.
    private int pagesFor(Job job) {
        Effort effort = part(job).draw().effort();
        if (job.drawn == null || job.sample().draw().effort().compareTo(effort) >= 0) {
            int pages = job.table.affordable(effort.pages());
            return pages > 0 || job.table.pages() == 0 ? pages : -1;
        }
        int pages = job.table.affordable(Math.min(effort.pages(), mostPages(job)));
        return pages == job.table.pages()
                        || pages >= 1.5 * job.sample().spread().pages()
                ? pages
                : -1;
    }

    private int mostPages(Job job) {
        long pages = MOST_ROWS * job.table.pages() / Math.max(1, job.sample().entries());
        return Math.clamp(pages, Effort.USUAL.pages(), Effort.MOST.pages());
    }

    /// @param left what the budget has beside the pages
    private String query(List<Job> jobs, long[] blocks, long left) {
        SampledTable table = jobs.getFirst().table;
        RowSource source = jobs.getFirst().source;
        SampleQuery query = new SampleQuery(jobs.stream().map(this::part).toList());
        boolean whole = blocks.length == table.pages();
        if (jobs.getFirst().kindOfKeys() == 0) {
            return query.of(table.rowsOn(blocks, source, query.selection(), "true"), "null", whole);
        }
        String affordable = table.budget().allowsToast(left * jobs.size() / sharing(table));
        return query.of(
                table.rowsOn(blocks, source, query.selection(), affordable),
                "select count(*) from " + table.rowsOn(blocks, source, "", "true"),
                whole);
    }

    private void take(Job job, SampleLines lines, long[] blocks) throws IOException {
        double stretch = blocks.length == 0 ? 1 : (double) job.table.pages() / blocks.length;
        Drawn drawn = lines.isVoid() ? null : lines.drawn(part(job), blocks, stretch);
        boolean cut = drawn == null || drawn.sample().cutShort() != null;
        if (drawn == null
                || (cut
                        && job.drawn != null
                        && drawn.sample().stretch() > job.sample().stretch())) {
            stop(job, RowsNote.Plain.BUDGET_SPENT);
            return;
        }
        if (job.mayScan && drawn.sample().draw().effort() == Effort.USUAL && isPartial(job)) {
            drawn = new PartialCount(part(job), job.table, share(job)).of(drawn);
        }
        RowSample sample = drawn.sample();
        job.drawn = job.mayScan || !sample.awaitsProbes()
                ? drawn
                : drawn.with(sample.with(sample.keys(), RowsNote.Plain.NEVER_SCANNED));
        advance(job);
    }

    /// Counting a table whole tells more than probes do, and leaves the index's counters alone.
    private void probe(Job job) throws IOException {
        RowSample sample = job.sample();
        if (sample.draw().effort() == Effort.USUAL
                && !sample.isWhole()
                && job.table.affordable(mostPages(job)) == job.table.pages()) {
            open.put(job, new Draw(Effort.MOST, sample.draw().grouped()));
            return;
        }
        // Those of a small sample leave enough for the usual one.
        long blocks =
                sample.draw().effort().compareTo(Effort.USUAL) < 0 && !sample.isWhole() ? share(job) / 4 : share(job);
        Drawn drawn = requireNonNull(job.drawn);
        job.drawn = drawn.with(new Probes(job.source).complete(sample, drawn.targets(), blocks));
        advance(job);
    }

    /// One share is kept for what the run does after its samples.
    private long share(Job job) {
        return job.table.budget().left() / (sharing(job.table) + 1);
    }

    private long sharing(SampledTable table) {
        return open.keySet().stream().filter(job -> job.table == table).count();
    }

    private SampleQuery.Part part(Job job) {
        return new SampleQuery.Part(job.source, (Draw) requireNonNull(open.get(job)));
    }

    private static boolean isPartial(Job job) {
        return job.listed().definition().is(Trait.PARTIAL);
    }
}
