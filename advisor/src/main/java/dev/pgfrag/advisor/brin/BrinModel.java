package dev.pgfrag.advisor.brin;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.BuildInput;
import dev.pgfrag.advisor.forecast.BuildRates;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.method.MethodModel;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.brin.Summaries;
import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.brin.BrinMetaPage;
import dev.pgfrag.storage.page.brin.BrinTuple;
import dev.pgfrag.storage.source.Heap;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// The rebuild of a BRIN index, which has one summary for each range of the table's pages. It is seldom worth a
/// rebuild for its size, but its ranges may lack their summaries or have outgrown them.
public final class BrinModel implements MethodModel {
    private static final int DEFAULT_PAGES_PER_RANGE = 128;
    /// Adding one table page's rows to a summary, for each key.
    private static final double SECONDS_PER_PAGE = 12e-6;
    /// Bloom and multi-minmax summaries take longer.
    private static final double SPREAD = 2;
    /// A summary is logged with its place in the range map.
    private static final double WAL_PER_SUMMARY = 64;
    private static final double WAL_PER_BYTE = 1.1;
    /// Summaries of variable size grow and shrink with their rows.
    private static final double SIZE_ERROR = 0.2;
    /// For a summary of variable size, where the index has none yet.
    private static final double GUESSED_BYTES = 64;
    /// A lookup that would read this many times less is worth a word.
    private static final double WIDENED = 4;

    @Override
    public Optional<Rebuilt> forecast(Evidence evidence, boolean withOutlines) throws IOException {
        Index index = evidence.index();
        int blockSize = evidence.now().blockSize();
        Summaries seen = Collector.of(evidence.reading(), Summaries.class).orElse(null);
        OptionalInt fixed = fixedBytes(index.definition());
        if (fixed.isEmpty() && seen == null) {
            return Optional.empty();
        }
        long summarized = seen == null ? 0 : seen.summarized();
        long valued = seen == null ? 0 : seen.valued();
        // The size of a table that is no heap is not known from files.
        boolean hasTable = seen == null || index.source().heap().isPresent();
        int perRange = hasTable ? pagesPerRange(index) : 1;
        long ranges = hasTable ? Math.max(1, Math.ceilDiv(tablePages(evidence), perRange)) : summarized;
        double bytes = fixed.isPresent()
                ? fixed.getAsInt()
                : valued == 0 ? GUESSED_BYTES : requireNonNull(seen).meanBytes();
        double mostBytes = fixed.isPresent() ? bytes : valued == 0 ? blockSize : bytes * (1 + SIZE_ERROR);
        // A range without rows has only a header, and VACUUM does not take the values out of one that has lost them.
        double withRows = valued == 0 || summarized < ranges / 2 ? 1 : Math.min(1, (double) valued / summarized);
        int keys = hasTable ? requireNonNull(index.definition()).keyColumns() : 1;
        BuildRates rates = new BuildRates(SECONDS_PER_PAGE * perRange * keys, SPREAD, WAL_PER_SUMMARY, WAL_PER_BYTE);
        Caveat assumed = hasTable ? Caveat.Plain.RANGES_HAVE_ROWS : Caveat.Plain.NO_TABLE;
        return Optional.of(new Rebuilt(Forecast.estimate(
                pages(ranges, withRows * bytes + (1 - withRows) * BrinTuple.HEADER_SIZE, blockSize),
                pages(ranges, BrinTuple.HEADER_SIZE, blockSize),
                pages(ranges, mostBytes, blockSize) + 1,
                new BuildInput(ranges, null, 0, rates),
                seen == null ? Basis.STATISTICS : Basis.ENTRIES,
                List.of(seen == null ? Caveat.Plain.SUMMARIES_UNSEEN : assumed))));
    }

    @Override
    public List<Remedy> upkeep(Evidence evidence, Criteria criteria) throws IOException {
        Index index = evidence.index();
        Inspection now = evidence.now();
        Summaries seen = Collector.of(evidence.reading(), Summaries.class).orElse(null);
        BrinMetaPage meta = seen == null ? null : seen.meta();
        if (seen == null || meta == null || now.lagging()) {
            return List.of();
        }
        List<Remedy> remedies = new ArrayList<>();
        long tablePages = tablePages(evidence);
        // The last range is left alone until it is full.
        long missing = tablePages / meta.pagesPerRange() - seen.summarized();
        long bytes = missing * meta.pagesPerRange() * now.blockSize();
        if (missing > 1 && bytes >= criteria.minGainBytes()) {
            remedies.add(new Remedy.Summarize(missing, bytes, Steps.summarize(index)));
        }
        long tableBytes = tablePages * now.blockSize();
        selectivity(index, seen)
                .filter(share -> share.now() >= WIDENED * share.rebuilt()
                        && (share.now() - share.rebuilt()) * tableBytes >= criteria.minGainBytes())
                .ifPresent(share -> remedies.add(new Remedy.NarrowRanges(
                        Math.round(share.now() * tableBytes),
                        Math.round(share.rebuilt() * tableBytes),
                        share.comparedRanges(),
                        Steps.rebuild(index, evidence.whatIf()))));
        return remedies;
    }

    /// No verdict depends on it, so a table that cannot be read is one about which nothing tells.
    private static Optional<Summaries.Selectivity> selectivity(Index index, Summaries seen) throws IOException {
        // A compressed backup keeps only the headers of a table's rows.
        Optional<Heap> heap = index.pages().seeks() ? index.source().heap() : Optional.empty();
        try {
            return heap.isEmpty() ? Optional.empty() : seen.selectivity(heap.get());
        } catch (IOException _) {
            Workers.checkInterrupt();
            return Optional.empty();
        }
    }

    private static long tablePages(Evidence evidence) throws IOException {
        return evidence.index().source().tableSize() / evidence.now().blockSize();
    }

    private static int pagesPerRange(Index index) {
        return Objects.requireNonNullElse(
                index.options().integer("pages_per_range", 1, BrinMetaPage.MOST_PAGES_PER_RANGE),
                DEFAULT_PAGES_PER_RANGE);
    }

    /// The size of a summary that is a least and a greatest value of fixed width for each key.
    private static OptionalInt fixedBytes(@Nullable Definition index) {
        if (index == null
                || !index.keys().stream()
                        .allMatch(key ->
                                key.layout().length() > 0 && key.operatorClass().endsWith("_minmax_ops"))) {
            return OptionalInt.empty();
        }
        int bytes = BrinTuple.HEADER_SIZE;
        for (Column key : index.keys()) {
            bytes = key.layout().align(key.layout().align(bytes) + key.layout().length())
                    + key.layout().length();
        }
        return OptionalInt.of(Page.maxAlign(bytes));
    }

    private static double pages(long ranges, double summaryBytes, int blockSize) {
        long perPage = Math.max(1, (long) (BrinMetaPage.room(blockSize) / (summaryBytes + Page.LINE_POINTER_SIZE)));
        return (double)
                (1 + Math.ceilDiv(ranges, BrinMetaPage.rangesPerRevmapPage(blockSize)) + Math.ceilDiv(ranges, perPage));
    }
}
