package dev.pgfrag.storage.server.rows;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.RowQuery;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.TableBudget;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// The pages of a table in the one order in which every sample takes them. Any number of the first are spread evenly,
/// so a larger sample holds the smaller ones, and the table's budget pays for each page once.
final class SampledTable {
    private static final String SIZES = """
            select oid, pg_relation_size(oid) as size, coalesce(pg_relation_size(nullif(reltoastrelid, 0)), 0) as toast
              from pg_class where oid = any (?::int8[]::oid[])""";

    /// A row takes at least this much of a page.
    private static final int SMALLEST_ROW = 28;

    private static final long PORTION_BYTES = 2L << 20;
    private static final Duration SHORT_QUERY = Duration.ofSeconds(1);

    /// Any of its indexes.
    private final ListedIndex index;

    private final long pages;
    private final long toastPages;

    /// How many of the first pages have been read.
    private int read;

    /// @param size its row of [#sizes]
    SampledTable(ListedIndex index, Row size) {
        this.index = index;
        pages = size.number("size") / index.blockSize();
        toastPages = size.number("toast") / index.blockSize();
    }

    /// By the table's OID.
    static Map<Long, Row> sizes(DatabaseChannel channel, List<ListedIndex> indexes) throws ReadException {
        return channel.byOid(
                SIZES,
                row -> row,
                indexes.stream().map(one -> one.definition().table().oid()).toList());
    }

    long pages() {
        return pages;
    }

    long toastPages() {
        return toastPages;
    }

    TableBudget budget() {
        return index.budget();
    }

    /// Whether the cost of reading this index's keys is unknown, because they may come out of TOAST.
    boolean mayDetoast(ListedIndex one) {
        return toastPages > 0
                && (one.definition().hasExpressions()
                        || one.definition().columns().stream()
                                .anyMatch(column -> column.layout().length() < 0));
    }

    /// A condition on each row, for a query that can do with fewer and leaves most of the budget to others.
    String whileAffordable(ListedIndex one) {
        return mayDetoast(one) ? budget().allowsToast(budget().left() / 4) : "true";
    }

    /// How many pages to take where about so many are wanted: all, if they are not many more and the budget allows it.
    /// Otherwise a quarter of what is left is kept for other work.
    int affordable(int wanted) {
        long left = budget().left();
        return (int) (pages < 1.5 * wanted && pages <= read + left ? pages : Math.min(wanted, read + left * 3 / 4));
    }

    /// The first so many pages. Reversing the bits of a count halves the stretches in turn, and the place within each
    /// is arbitrary but fixed: adding, and multiplying by an even number, carry a bit only to higher ones.
    long[] blocks(int count) {
        return IntStream.iterate(0, n -> n + 1)
                .mapToLong(n -> {
                    int mixed = n + 0x3779b97f;
                    for (int even : new int[] {0x85ebca6a, 0xc2b2ae36, 0x27d4eb2e, 0x165667b2}) {
                        mixed ^= mixed * even;
                    }
                    return (Integer.toUnsignedLong(Integer.reverse(mixed)) * pages) >>> 32;
                })
                .distinct()
                .limit(Math.min(count, pages))
                .toArray();
    }

    /// For a FROM clause: a selection from the rows `t` on these blocks, as `e`, with the place `b.n` of each block
    /// from 1. `offset 0` keeps every other condition from the scan, where it could lead the planner to an index.
    String rowsOn(long[] blocks, RowSource source, String selection, String condition) {
        String onPage = scansRanges()
                ? "ctid >= format('(%s,0)', b.block)::tid and ctid < format('(%s,0)', b.block + 1)::tid"
                : "ctid = any (array(select format('(%s,%s)', b.block, item)::tid from generate_series(1, "
                        + fetchesOfPage() + ") item))";
        return """
                unnest('{%s}'::int8[]) with ordinality b (block, n),
                lateral (select %s from only %s t where %s and %s offset 0) e""".formatted(
                        LongStream.of(blocks).mapToObj(Long::toString).collect(Collectors.joining(",")),
                        selection,
                        source.table(),
                        onPage,
                        condition);
    }

    /// Runs a query that passes once over the first pages.
    List<Row> query(int count, RowQuery query) throws IOException {
        return TableBudget.query(Map.of(budget(), visit(count, 1)), query);
    }

    /// Announces a query that passes so many times over the first pages.
    TableBudget.Pages visit(int count, int passes) {
        int fresh = Math.max(0, count - read);
        read += fresh;
        return new TableBudget.Pages((long) count * passes * fetchesOfPage(), fresh);
    }

    /// A sample is one query, which a slow disk would make long and `--max-rate` could not slow down. In either case,
    /// short queries first bring its pages into shared buffers.
    void readAhead(int count, RowSource source) throws IOException {
        int portion = (int) Math.max(1, index.throttle().portion(PORTION_BYTES) / index.blockSize());
        long[] blocks = count - read > portion ? blocks(count) : new long[0];
        for (boolean slow = true; slow && blocks.length - read > portion; ) {
            String query = "select count(*) from "
                    + rowsOn(Arrays.copyOfRange(blocks, read, read + portion), source, "", "true");
            read += portion;
            long began = System.nanoTime();
            TableBudget.query(
                    Map.of(budget(), new TableBudget.Pages((long) portion * fetchesOfPage(), portion)),
                    source.guarded(query));
            slow = index.throttle().isLimited()
                    || (System.nanoTime() - began) * (count - read) / portion > SHORT_QUERY.toNanos();
        }
    }

    /// Before 14, a scan can fetch given TIDs but no range of them.
    private boolean scansRanges() {
        return index.server().version().major() >= 14;
    }

    private int fetchesOfPage() {
        return scansRanges() ? 1 : index.blockSize() / SMALLEST_ROW;
    }
}
