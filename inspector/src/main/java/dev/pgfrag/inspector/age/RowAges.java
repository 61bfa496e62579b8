package dev.pgfrag.inspector.age;

import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.Heap;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.TableRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Reads from a table when the entries of its index were made. It goes by hint bits and takes a transaction without
/// them to have committed, which is close enough to learn from.
public final class RowAges {
    /// The files may have rows of transactions that began after the last checkpoint.
    private static final long AHEAD = 1 << 27;
    private static final long XID_MASK = 0xFFFF_FFFFL;
    private static final long FIRST_NORMAL_XID = 3;
    /// How many entries of known age an entry may borrow from, on either side.
    private static final int LENDERS = 8;

    private static final int BATCH = 256;

    private static final RowAge PRUNED = new RowAge(RowAge.UNKNOWN, RowAge.UNKNOWN, true, false, false);
    private static final RowAge UNWRITTEN = RowAge.of(-AHEAD, false);

    private final List<LeafEntry> entries;
    private final long next;
    private final @Nullable RowAge[] rows;
    private final Map<Integer, List<Integer>> entriesByBlock = new HashMap<>();

    private RowAges(List<LeafEntry> entries, long next) {
        this.entries = entries;
        this.next = next;
        rows = new RowAge[entries.size()];
        for (int n = 0; n < entries.size(); n++) {
            entriesByBlock
                    .computeIfAbsent(entries.get(n).block(), _ -> new ArrayList<>())
                    .add(n);
        }
    }

    /// Empty where the table cannot be read.
    public static Optional<List<RowAge>> read(Index index, List<LeafEntry> entries, int mostPages) throws IOException {
        Heap heap = index.source().heap().orElse(null);
        if (heap == null) {
            return Optional.empty();
        }
        try (Relation table = heap.openSparse()) {
            return new RowAges(entries, heap.nextTransaction()).read(table, heap.allowance(mostPages));
        } catch (IOException _) {
            Workers.checkInterrupt();
            return Optional.empty();
        }
    }

    /// For a route without pages: rows in key order. Empty where it reads none, or they cannot be read or sorted.
    ///
    /// @param share of the table
    public static List<TableRows.DatedRow> dated(Index index, double share) throws IOException {
        Optional<TableRows> rows = index.source().rows();
        try {
            return rows.isEmpty() ? List.of() : rows.get().dated(share);
        } catch (ReadException e) {
            Workers.checkInterrupt();
            if (e instanceof QueryException failed && failed.fault() == QueryException.Fault.CONNECTION_LOST) {
                throw e;
            }
            return List.of();
        }
    }

    private Optional<List<RowAge>> read(Relation table, int mostPages) throws IOException {
        int[] blocks = blocks(mostPages).stream()
                .mapToInt(Integer::intValue)
                .filter(table::contains)
                .sorted()
                .toArray();
        for (int first = 0; first < blocks.length; first += BATCH) {
            int[] batch = Arrays.copyOfRange(blocks, first, Math.min(blocks.length, first + BATCH));
            for (Page page : table.fetchPages(batch, Page::new)) {
                read(page);
            }
        }
        return lent();
    }

    /// Each leaf in turn names one more block, so that all leaves have some entries of known age.
    private Set<Integer> blocks(int most) {
        if (entriesByBlock.size() <= most) {
            return entriesByBlock.keySet();
        }
        int[] starts = IntStream.rangeClosed(0, entries.size())
                .filter(n -> n == entries.size() || entries.get(n).start() == LeafEntry.Start.LEAF)
                .toArray();
        SplittableRandom random = new SplittableRandom(entries.size());
        Set<Integer> chosen = new HashSet<>();
        for (int turn = 0; turn < 8 * most && chosen.size() < most; turn++) {
            int leaf = turn % (starts.length - 1);
            chosen.add(
                    entries.get(random.nextInt(starts[leaf], starts[leaf + 1])).block());
        }
        return chosen;
    }

    private void read(Page page) throws IOException {
        Workers.checkInterrupt();
        if (page.isNew() || page.hasSaneHeader()) {
            for (int n : entriesByBlock.getOrDefault(page.block(), List.of())) {
                rows[n] = row(page, entries.get(n).item());
            }
        }
    }

    private RowAge row(Page page, int item) throws CorruptPageException {
        if (page.isNew() || item < 1 || item > page.itemCount()) {
            return UNWRITTEN;
        }
        LinePointer pointer = page.linePointer(item);
        boolean vacuumed = (page.headerFlags() & HeapTuple.PAGE_ALL_VISIBLE) != 0;
        return switch (pointer.state()) {
            case LinePointer.DEAD -> PRUNED;
            case LinePointer.UNUSED -> UNWRITTEN;
            // A HOT update gives a row a new `xmin` and no new entry, and the first version has been pruned.
            case LinePointer.REDIRECT -> new RowAge(RowAge.UNKNOWN, RowAge.UNKNOWN, false, false, vacuumed);
            default -> {
                HeapTuple row = HeapTuple.at(page, pointer);
                yield new RowAge(
                        age(row.xmin()),
                        isDead(row) ? age(row.xmax()) : RowAge.UNKNOWN,
                        isDead(row),
                        row.has(HeapTuple.UPDATED),
                        vacuumed);
            }
        };
    }

    private long age(long xid) {
        return xid < FIRST_NORMAL_XID ? XID_MASK : ((next + AHEAD - xid) & XID_MASK) - AHEAD;
    }

    private static boolean isDead(HeapTuple row) {
        boolean aborted = row.has(HeapTuple.XMIN_INVALID) && !row.has(HeapTuple.XMIN_COMMITTED);
        return aborted
                || (row.xmax() != 0
                        && !row.has(HeapTuple.XMAX_INVALID | HeapTuple.XMAX_LOCK_ONLY)
                        && row.nextInChain() == 0);
    }

    /// An entry whose row was not read takes after one of its neighbours in key order. So does one whose row is live
    /// and has lost its age, in that alone.
    private Optional<List<RowAge>> lent() {
        if (Arrays.stream(rows).noneMatch(row -> row != null && !row.dead() && row.age() != RowAge.UNKNOWN)) {
            return Optional.empty();
        }
        lend(
                row -> !row.dead() && row.age() != RowAge.UNKNOWN,
                (row, lender) -> row == null || row.dead() ? row : row.aged(lender.age()));
        lend(_ -> true, (_, lender) -> lender);
        return Optional.of(Arrays.stream(rows).map(Objects::requireNonNull).toList());
    }

    /// Changes each row that is no lender. Were its lender always the nearest, scattered arrivals would look like
    /// streams.
    private void lend(Predicate<RowAge> lends, BiFunction<@Nullable RowAge, RowAge, @Nullable RowAge> borrow) {
        List<RowAge> lenders =
                Arrays.stream(rows).filter(Objects::nonNull).filter(lends).toList();
        SplittableRandom random = new SplittableRandom(rows.length);
        for (int n = 0, passed = 0; n < rows.length; n++) {
            RowAge row = rows[n];
            if (row != null && lends.test(row)) {
                passed++;
            } else {
                int lender = random.nextInt(Math.max(0, passed - LENDERS), Math.min(lenders.size(), passed + LENDERS));
                rows[n] = borrow.apply(row, lenders.get(lender));
            }
        }
    }
}
