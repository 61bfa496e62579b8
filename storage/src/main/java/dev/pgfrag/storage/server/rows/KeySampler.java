package dev.pgfrag.storage.server.rows;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.index.Term;
import dev.pgfrag.storage.source.KeySample;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.source.TableRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Samples the keys of a GIN index from its table. The server extracts and counts them, and the index is not read.
@SuppressWarnings("InlineFormatString") // A long query reads better under its own name and comment.
record KeySampler(SampledTable table, RowSource source) {
    /// A sample has this share of the entries, within these bounds. A server takes about a second over the most.
    private static final double SHARE = 0.125;

    private static final long FEWEST_ENTRIES = 60_000;
    private static final long MOST_ENTRIES = 250_000;

    /// Where even these have too many entries, only some of their rows are taken.
    private static final int FEWEST_PAGES = 256;

    /// A value without keys has one placeholder. A key is laid out as in a row, but for the header.
    private static final String OF_COLUMN = """
            select n, %1$s as col, coalesce(hashtext(path) & 63, 0) as path, key collate "C",
                   case when num_nulls(stored) = 1 then 24 else (pg_column_size(row(%2$s stored)) - 9) / 8 * 8 end as base
              from live left join lateral (
                     select distinct on (key collate "C") * from (%3$s) keys (path, key, stored)) keys on true""";

    /// Neighbouring stretches tell how much the choice of a page within one matters.
    private static final String COUNT = """
            with live (n, %1$s) as materialized (select b.n, e.* from %2$s),
            blocks as (select generate_series(1, %3$s) as n),
            entries as materialized (%4$s),
            keys as (
              select 64 * col + min(path) as family, min(base) as base, count(*) as rows, count(distinct n) as pages,
                     max(n) - min(n) as span,
                     abs(min(n) - lag(min(n)) over (partition by col order by key)) <= 1 as near
                from entries group by col, key),
            groups as (
              select family, base, count(*) as keys, sum(rows) as rows, sum(pages) as pages, sum(span) as span,
                     count(*) filter (where near and span <= 1) as in_order
                from keys group by family, base, least(pages, %5$s), round(10 * ln(rows))),
            spread as (
              select sqrt(sum(change ^ 2) / 2) / nullif(sum(found), 0) as error, count(nullif(found, 0)) as live_pages
                from (select found, found - lag(found) over (order by n) as change
                        from (select n, count(col)::float8 as found
                                from (select n, col from entries union all select n, null from blocks) counted
                               group by n) pages) changes)
            select * from spread left join groups on true
             order by family, base, pages / keys, rows / keys, rows""";

    /// An entry takes at least a byte of the index, which bounds a first sample. That tells how large a second may be.
    KeySample sample() throws IOException {
        String entries = entries();
        double most = affordableShare();
        KeySample first = draw(
                entries,
                Math.min(
                        most,
                        (double) MOST_ENTRIES
                                / Math.max(1, source.index().state().size())));
        double all = Math.max(1, first.entries());
        double share = Math.min(most, Math.clamp(SHARE * all, FEWEST_ENTRIES, MOST_ENTRIES) / all);
        return share * first.scale() >= 1.5 ? draw(entries, share) : first;
    }

    /// A value in the TOAST table costs its pages, and about as many again to find them.
    private double affordableShare() throws TableRows.ClosedException {
        double ofPages = (double) table.affordable(TableRows.Effort.USUAL.pages()) / Math.max(1, table.pages());
        double share = table.pages() == 0
                ? 1
                : Math.min(ofPages, (table.budget().left() / 4.0) / Math.max(1, 2 * table.toastPages()));
        if (share == 0) {
            throw new TableRows.ClosedException(RowsNote.Plain.BUDGET_SPENT, null);
        }
        return Math.min(1, share);
    }

    private String entries() throws TableRows.ClosedException {
        List<Term> terms = source.index().definition().terms();
        List<String> values = RowSource.aliases(terms.size());
        List<String> columns = new ArrayList<>();
        for (int n = 0; n < terms.size(); n++) {
            String keys = GinKeyQuery.of(
                            requireNonNull(terms.get(n).operatorClass()).name(), values.get(n))
                    .orElseThrow(() -> new TableRows.ClosedException(RowsNote.Plain.UNKNOWN_KEYS, null));
            columns.add(OF_COLUMN.formatted(n, terms.size() > 1 ? "0::int2," : "", keys));
        }
        return String.join(" union all ", columns);
    }

    /// The predicate is tested as one condition and before any expression, which may fail on a row that it rules out.
    private KeySample draw(String entries, double share) throws IOException {
        int allowed = table.affordable(FEWEST_PAGES);
        long oneIn = Math.max(1, (long) (allowed / Math.max(1, share * table.pages())));
        int pages = (int) Math.min(table.pages(), (long) Math.ceil(share * oneIn * table.pages()));
        long[] blocks = table.blocks(pages);
        Arrays.sort(blocks);
        String covered = "case when (hashtid(ctid) & 2147483647) %% %s = 0 then %s end is true"
                .formatted(oneIn, source.predicate());
        String query = COUNT.formatted(
                String.join(", ", RowSource.aliases(source.columns().size())),
                table.rowsOn(blocks, source, String.join(", ", source.expressions()), covered),
                pages,
                entries,
                KeySample.COMMON_PAGES);
        table.readAhead(pages, source);
        List<Row> lines = table.query(pages, source.guarded(query));
        double stretch = pages == 0 ? 1 : (double) table.pages() / pages;
        return new KeySample(
                stretch,
                stretch * oneIn,
                lines.getFirst().number("live_pages"),
                lines.getFirst().real("error") * Math.sqrt(1 - 1 / (stretch * oneIn)),
                lines.stream()
                        .filter(line -> line.has("keys"))
                        .map(KeySampler::group)
                        .toList());
    }

    private static KeySample.Group group(Row row) {
        return new KeySample.Group(
                row.integer("family"),
                row.integer("base"),
                row.number("keys"),
                row.number("rows"),
                row.number("pages"),
                row.number("span"),
                row.number("in_order"));
    }
}
