package dev.pgfrag.storage.server.rows;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.Patience;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.RowSample;
import dev.pgfrag.storage.source.TableRows;
import dev.pgfrag.storage.stats.Activity;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/// Decides which indexes of a database are sampled together. The first index of a table that asks brings the others
/// along, and a small table brings the small ones that follow it. Their samples are kept until they ask for them.
public final class Samples {
    /// What one query may take of small tables.
    private static final int MOST_INDEXES = 100;

    private static final int MOST_PAGES = 512;

    private static final int FEW_PAGES = 128;

    record Asker(Index index, ListedIndex listed) {
        long table() {
            return listed.definition().table().oid();
        }
    }

    private final RowSources sources = new RowSources();
    private final Map<Long, Asker> waiting = new LinkedHashMap<>();
    private final Map<Long, List<Asker>> waitingByTable = new HashMap<>();
    private final Map<Long, SampledTable> tables = new HashMap<>();
    private final Map<Long, SampleRounds.Job> broughtAlong = new HashMap<>();

    private final boolean chosen;

    /// @param chosen whether the user chose the rows as the route
    public Samples(boolean chosen) {
        this.chosen = chosen;
    }

    boolean areChosen() {
        return chosen;
    }

    public RowSources sources() {
        return sources;
    }

    /// Announces an index whose need of rows does not depend on its pages, in the order in which they will ask.
    public synchronized void expect(Index index, ListedIndex listed) {
        Asker asker = new Asker(index, listed);
        waiting.put(listed.oid(), asker);
        waitingByTable.computeIfAbsent(asker.table(), _ -> new ArrayList<>()).add(asker);
    }

    synchronized RowSample sample(Asker asker, TableRows.Demand demand) throws IOException {
        SampleRounds.Job begun = broughtAlong.remove(asker.listed.oid());
        if (begun != null) {
            return new SampleRounds(demand, begun.askedBy(asker.index), List.of()).run();
        }
        RowSource source = sources.of(asker.listed);
        List<SampleRounds.Job> others = companions(asker, demand);
        others.forEach(job -> broughtAlong.put(job.listed().oid(), job));
        return new SampleRounds(demand, job(asker, source), others).run();
    }

    /// Runs a query on the rows of a few pages, within the table's budget. A plain LIMIT could go through any number of
    /// dead rows first.
    ///
    /// @param query takes a FROM item that has at most so many rows of the table, and no alias yet
    public List<Row> onFewRows(ListedIndex index, int most, UnaryOperator<String> query) throws IOException {
        return onPages(index, (table, source) -> {
            int pages = table.affordable(FEW_PAGES);
            String rows = table.rowsOn(table.blocks(pages), source, "*", table.whileAffordable(index));
            return table.query(pages, source.guarded(query.apply("(select e.* from " + rows + " limit " + most + ")")));
        });
    }

    /// Has the table's pages to itself meanwhile.
    synchronized <T> T onPages(ListedIndex index, OnPages<T> work) throws IOException {
        RowSource source = sources.of(index);
        return work.on(table(index), source);
    }

    interface OnPages<T> {
        T on(SampledTable table, RowSource source) throws IOException;
    }

    /// That an index has never been scanned is worth knowing, and a probe would hide it for good. So such an index is
    /// left alone, unless the user chose the rows or a constraint needs it anyway.
    private SampleRounds.Job job(Asker asker, RowSource source) throws ReadException {
        Activity.Usage usage = asker.listed.state().activity().usage();
        boolean mayScan = chosen || usage == null || usage.scans() > 0 || usage.constraint();
        return new SampleRounds.Job(asker.index, source, table(asker.listed), mayScan);
    }

    private SampledTable table(ListedIndex index) throws ReadException {
        long oid = index.definition().table().oid();
        if (!tables.containsKey(oid)) {
            Row size = SampledTable.sizes(index.channel(), List.of(index)).get(oid);
            if (size == null) {
                throw new ReadException(ListedIndex.DROPPED);
            }
            tables.put(oid, new SampledTable(index, size));
        }
        return requireNonNull(tables.get(oid));
    }

    private List<SampleRounds.Job> companions(Asker asker, TableRows.Demand demand) throws ReadException {
        if (!waiting.containsKey(asker.listed.oid())) {
            return List.of();
        }
        List<Asker> following = waiting.values().stream()
                .dropWhile(one -> one.listed.oid() != asker.listed.oid())
                .limit(MOST_INDEXES)
                .filter(one -> !one.listed.state().locked()
                        && demand.next(one.index, null).isPresent())
                .toList();
        waiting.remove(asker.listed.oid());
        List<SampleRounds.Job> jobs = new ArrayList<>();
        for (long table : smallTablesFrom(asker, following)) {
            for (Asker one : Objects.requireNonNullElse(waitingByTable.remove(table), List.<Asker>of())) {
                if (waiting.remove(one.listed.oid()) != null
                        && demand.next(one.index, null).isPresent()) {
                    try {
                        jobs.add(job(one, sources.of(one.listed)));
                    } catch (ReadException _) {
                        // It meets the same obstacle when it asks for itself.
                    }
                }
            }
        }
        return jobs;
    }

    /// The asker's table, and those of the following indexes for as long as all of them are few pages together.
    private List<Long> smallTablesFrom(Asker asker, List<Asker> following) {
        List<Long> small = new ArrayList<>(List.of(asker.table()));
        Map<Long, Row> sizes;
        try {
            sizes = SampledTable.sizes(
                    asker.listed.channel().with(Patience.never()),
                    following.stream().map(Asker::listed).toList());
        } catch (ReadException _) {
            return small;
        }
        long room = asker.listed.throttle().portion((long) MOST_PAGES * asker.listed.blockSize());
        for (Asker one : following) {
            Row size = sizes.remove(one.table());
            room -= size == null ? 0 : size.number("size");
            if (size != null && (room >= 0 || one.table() == asker.table())) {
                tables.putIfAbsent(one.table(), new SampledTable(one.listed, size));
                small.add(one.table());
            }
        }
        return small;
    }
}
