package dev.pgfrag.advisor.gist;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.forecast.BuildRates;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.method.MethodModel;
import dev.pgfrag.advisor.method.Survivors;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.gist.LeafTuples;
import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/// The rebuild of a GiST or an SP-GiST index: its live leaf tuples, at the [Fill] that such a build leaves.
public final class GistModel implements MethodModel {
    /// Each entry descends the tree. The pages are logged at the end, without their free space.
    private static final BuildRates INSERTED = new BuildRates(5e-6, 3, 0, 0.8);
    private static final BuildRates SORTED = new BuildRates(2e-6, 2, 0, 1);
    private static final BuildRates SPGIST = new BuildRates(2.5e-6, 2, 0, 0.9);

    /// The larger of the two methods' special spaces.
    private static final int SPECIAL_SIZE = 16;
    /// The metapage and the two roots.
    private static final int FIXED_SPGIST_PAGES = 3;
    private static final int SPGIST_LEAF_HEADER = 16;

    /// The tuples of so few NULLs are taken to be as large as the others.
    private static final double FEW_NULLS = 0.05;

    /// @param bytes of a leaf tuple and its line pointer
    /// @param innerBytes the same of a downlink
    private record Tuples(Survivors entries, double bytes, double innerBytes, Fill fill) {}

    @Override
    public Optional<Rebuilt> forecast(Evidence evidence, boolean withOutlines) throws IOException {
        Index index = evidence.index();
        Inspection now = evidence.now();
        double room = now.blockSize() - Page.HEADER_SIZE - SPECIAL_SIZE;
        LeafTuples seen = Collector.of(evidence.reading(), LeafTuples.class).orElse(null);
        Tuples tuples = seen == null ? ofTable(evidence) : ofLeaves(evidence, seen, room);
        if (tuples == null) {
            return Optional.empty();
        }
        int fillfactor = evidence.fillfactor();
        boolean gist = index.method() == AccessMethod.GIST;
        boolean sorted = Fill.isSorted(index);
        Fill fill =
                tuples.fill.at(index, requireNonNull(index.options().effectiveFillfactor(index.method())), fillfactor);
        Survivors entries = tuples.entries;
        DoubleBinaryOperator pages = (count, share) -> {
            double bytes = count * tuples.bytes;
            // Until the root splits it is the only leaf. Each level above the leaves is a like share of the one below.
            double leaves = bytes <= room * Math.min(1, fillfactor / 100.0) ? 0 : bytes / room / share;
            return gist
                    ? 1 + leaves / Math.max(0.5, 1 - tuples.innerBytes / room / share)
                    : FIXED_SPGIST_PAGES + leaves;
        };
        // The fill of a few pages is a matter of chance.
        Forecast forecast = entries.forecast(
                pages.applyAsDouble(entries.count(), fill.likely()),
                pages.applyAsDouble(entries.low(), fill.most()) - 1,
                pages.applyAsDouble(entries.high(), fill.least()) + 1,
                sorted ? tuples.bytes : 0,
                sorted ? SORTED : gist ? INSERTED : SPGIST);
        boolean turns = evidence.threshold().isMet(now.size(), forecast.pages() * now.blockSize())
                && !evidence.threshold().isMet(now.size(), forecast.pagesHigh() * now.blockSize());
        // Rows cannot tell bloat from an operator class that leaves pages this empty in every build.
        return turns && seen == null
                ? Optional.empty()
                : Optional.of(new Rebuilt(forecast.withCaveat(Caveat.Plain.USUAL_FILL)));
    }

    private static Tuples ofLeaves(Evidence evidence, LeafTuples seen, double room) throws IOException {
        OptionalDouble intact =
                seen.intactBytes().stream().map(bytes -> bytes / room).findAny();
        Fill fill = Fill.of(evidence.index(), OptionalDouble.of(seen.meanSpan()), intact);
        Survivors entries = Survivors.of(evidence, seen.entries(), 1);
        return new Tuples(entries, seen.entries().meanBytes(), seen.meanInnerBytes(), fill);
    }

    /// Null unless the index stores keys of a width that the catalog or the statistics tell.
    private static @Nullable Tuples ofTable(Evidence evidence) throws IOException {
        Index index = evidence.index();
        PlannerStatistics statistics = index.source().statistics().orElseThrow();
        List<Column> columns = requireNonNull(index.definition()).columns();
        int bytes = index.method() == AccessMethod.GIST ? IndexTuple.HEADER_SIZE : SPGIST_LEAF_HEADER;
        for (int n = 0; n < columns.size(); n++) {
            Column column = columns.get(n);
            PlannerStatistics.ColumnValues values = statistics.columns().get(n);
            boolean asInTable =
                    column.operatorClass().isEmpty() || column.operatorClass().equals("range_ops");
            if (values == null
                    || values.nullShare() > FEW_NULLS
                    || (column.layout().length() < 0 && !asInTable)) {
                return null;
            }
            bytes = column.layout().length() > 0
                    ? column.layout().align(bytes) + column.layout().length()
                    : bytes + values.width();
        }
        double tuple = Page.maxAlign(bytes) + Page.LINE_POINTER_SIZE;
        return Survivors.withoutPages(evidence, statistics, 1)
                .map(entries -> new Tuples(
                        entries, tuple, tuple, Fill.of(index, OptionalDouble.empty(), OptionalDouble.empty())))
                .orElse(null);
    }
}
