package dev.pgfrag.advisor.btree.regrowth;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.btree.BuildRules;
import dev.pgfrag.advisor.btree.BuiltLayout;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.regrowth.Counters;
import dev.pgfrag.advisor.regrowth.Tally;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.age.LeafEntry;
import dev.pgfrag.inspector.age.RowAge;
import dev.pgfrag.inspector.btree.age.Excerpt;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.source.TableRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Makes up an excerpt for an index whose pages cannot be read. Its leaves are as full as the real ones on average.
record AssumedLeaves(Inspection inspection, Forecast forecast, BuildRules build) {
    private static final int ENTRIES = 20_000;
    private static final int SMALLEST_ENTRY = 16;
    /// Leaves that split at random range from half full to full, which is a third either way from their mean.
    private static final double FILL_SPREAD = 1.0 / 3;
    /// The least density that inserts alone leave.
    private static final double LEAST_RANDOM_DENSITY = 62;
    private static final double HOT_SHARE = 0.1;
    private static final int FEWEST_GROUPS = 32;
    private static final int ROWS_PER_BLOCK = 50;

    /// @param shared how many leading columns it has in common with the row before
    record Row(int shared, RowAge age, int block) {}

    /// Whether pgstatindex's figures are those of random inserts: a split in the middle of the key range jumps to the
    /// end of the file and back, so half the links go backward.
    boolean splitsEverywhere() {
        Double backward = inspection.fragmentation();
        Double density = inspection.density();
        return backward != null && Math.abs(backward - 50) < 10 && density != null && density >= LEAST_RANDOM_DENSITY;
    }

    /// Keys that arrive in random order.
    Excerpt scattered() {
        SplittableRandom random = new SplittableRandom(0);
        List<Row> rows = random.ints(Math.min(ENTRIES, forecast.entries()), 0, Integer.MAX_VALUE)
                .mapToObj(turn -> new Row(0, RowAge.of(-turn, false), turn / ROWS_PER_BLOCK))
                .toList();
        return of(rows, 1, false);
    }

    /// From a sample of the table's rows.
    ///
    /// @param sampled in key order
    Excerpt fromRows(List<TableRows.DatedRow> sampled, Counters counters) {
        // A HOT update renews `xmin` without a new entry. The oldest row of the page then tells the age better.
        Map<Integer, Long> pageAges = sampled.stream()
                .collect(Collectors.toMap(TableRows.DatedRow::block, TableRows.DatedRow::age, Math::max));
        boolean hot = counters.hotShare() > HOT_SHARE;
        Map<Long, Long> made =
                sampled.stream().collect(Collectors.groupingBy(TableRows.DatedRow::age, Collectors.counting()));
        long oldest = Collections.max(made.keySet());
        double updated = (double) counters.entriesUpdated() / forecast.entries() * sampled.size();
        // Rows do not show whether an UPDATE made them. That matters where the key is sure to have stayed.
        double versions = counters.sinceEarlierRun()
                .or(counters::sinceVacuum)
                .filter(_ -> counters.index().is(Trait.PRIMARY_KEY))
                .map(Tally::updateShare)
                .orElse(0.0);
        SplittableRandom random = new SplittableRandom(sampled.size());
        List<Row> rows = new ArrayList<>();
        List<Long> before = List.of();
        for (TableRows.DatedRow row : sampled) {
            int shared = 0;
            while (shared < before.size()
                    && before.get(shared).equals(row.ranks().get(shared))) {
                shared++;
            }
            before = row.ranks();
            long age = hot ? requireNonNull(pageAges.get(row.block())) : row.age();
            // Only the counters can tell a backfill from a load.
            long batch = requireNonNull(made.get(age));
            boolean isUpdate = batch > Present.BULK_SHARE * sampled.size()
                    ? age != oldest && 0.8 * batch < updated
                    : random.nextDouble() < versions;
            rows.add(new Row(shared, RowAge.of(age, isUpdate), row.block()));
        }
        return of(withWholeGroups(rows, forecast.entries() / rows.size(), before.size()), before.size(), true);
    }

    /// A sample shrinks a tenant's many leaves to a few entries, as if its new rows fell among other tenants' old ones.
    /// Where entries follow each other by age, a few such groups get their true size back and stand for the rest.
    private List<Row> withWholeGroups(List<Row> rows, long thinning, int keyColumns) {
        int[] starts = IntStream.rangeClosed(0, rows.size())
                .filter(n -> n == rows.size() || rows.get(n).shared == 0)
                .toArray();
        int growth = (int) Math.min(thinning, starts.length / FEWEST_GROUPS);
        int pairs = rows.size() - starts.length + 1;
        long lean = IntStream.range(1, rows.size())
                .filter(n -> rows.get(n).shared > 0)
                .map(n ->
                        Long.signum(rows.get(n).age.age() - rows.get(n - 1).age.age())
                                * (rows.get(n).shared < keyColumns ? 1 : 0))
                .sum();
        if (growth < 2 || pairs < rows.size() / 2 || Math.abs(lean) < pairs / 3) {
            return rows;
        }
        List<Row> grown = new ArrayList<>();
        for (int group = 0; group + 1 < starts.length; group++) {
            List<Row> members = rows.subList(starts[group], starts[group + 1]);
            if (members.size() > rows.size() / FEWEST_GROUPS / 4) {
                grown.addAll(members);
            } else if (group % growth == 0) {
                for (Row row : members) {
                    grown.add(row);
                    grown.addAll(Collections.nCopies(growth - 1, new Row(keyColumns - 1, row.age, row.block)));
                }
            }
        }
        return grown;
    }

    /// @param rows in key order
    private Excerpt of(List<Row> rows, int keyColumns, boolean dated) {
        int room = BTreePage.room(build.blockSize());
        int size = Math.clamp(
                Page.maxAlign((int) (forecast.sortBytes() / forecast.entries()) - Page.LINE_POINTER_SIZE),
                SMALLEST_ENTRY,
                room / 4 & ~7);
        int[] sizes = new int[rows.size()];
        Arrays.fill(sizes, size);
        List<LeafEntry.Start> built = BuiltLayout.of(build, sizes, n -> rows.get(n).shared == keyColumns);
        long leaves = inspection.stats() == null
                ? inspection.pages() - (forecast.pages() - forecast.leafPages())
                : inspection.stats().leafPages();
        double fill = Math.min(1, build.fillfactor() / 100.0 * forecast.leafPages() / Math.max(1, leaves));
        double spread = Math.min(FILL_SPREAD * fill, 1 - fill);
        SplittableRandom random = new SplittableRandom(rows.size());
        List<LeafEntry> entries = new ArrayList<>();
        long[] key = new long[keyColumns];
        double free = 0;
        for (int n = 0; n < rows.size(); n++) {
            key = key.clone();
            Arrays.fill(key, rows.get(n).shared, keyColumns, random.nextLong());
            LeafEntry.Start start =
                    built.get(n) == LeafEntry.Start.NOTHING ? LeafEntry.Start.NOTHING : LeafEntry.Start.TUPLE;
            if (free <= 0) {
                start = LeafEntry.Start.LEAF;
                free = (room - 3 * size) * (fill + spread * random.nextDouble(-1, 1));
            }
            free -= start == LeafEntry.Start.NOTHING ? IndexTuple.TID_SIZE : LeafRules.tupleBytes(size, 1);
            entries.add(new LeafEntry(key, size, rows.get(n).block, 2, start, false));
        }
        return new Excerpt(entries, rows.stream().map(Row::age).toList(), dated, false);
    }
}
