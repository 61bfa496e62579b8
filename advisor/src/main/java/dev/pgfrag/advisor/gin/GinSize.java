package dev.pgfrag.advisor.gin;

import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.BuildInput;
import dev.pgfrag.advisor.forecast.BuildRates;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.source.Index;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A rebuilt GIN index, and the work of building it. An entry is one key of one row.
///
/// @param low with `high`, the range of `pages`
/// @param usedBytes of all pages, less their headers
/// @param insertions one for each key in each flush that has it
record GinSize(double pages, double low, double high, double usedBytes, double entries, double insertions) {
    // Seconds on the reference machine of the duration model, checked against concurrent rebuilds on PostgreSQL 15.
    private static final double ENTRY = 300e-9;
    private static final double INSERTION = 2e-6;
    private static final double SPREAD = 1.5;

    /// An expression may cost nothing, or like `to_tsvector` several times the rest.
    private static final double WITH_EXPRESSIONS = 2.5;

    /// A concurrent rebuild checks the new index by sorting the row of every entry, as a number after its length.
    private static final int SORTED_BYTES = 12;

    /// The finished pages are logged without their free space, each with its header and that of its image.
    private static final int LOGGED_FOR_A_PAGE = 60;

    private static final int FEWEST_PAGES = 2;

    Forecast forecast(Index index, Basis basis, @Nullable Long deadEntries, List<Caveat> caveats) {
        Definition definition = index.definition();
        double expressions =
                definition != null && definition.terms().stream().anyMatch(term -> term.expression() != null)
                        ? WITH_EXPRESSIONS
                        : 1;
        double seconds = ENTRY + INSERTION * insertions / Math.max(1, entries);
        double logged = (usedBytes / pages + LOGGED_FOR_A_PAGE) / index.source().blockSize();
        BuildRates rates = new BuildRates(expressions * seconds, expressions * SPREAD, 0, Math.min(1, logged));
        long likely = Math.max(FEWEST_PAGES, Math.round(pages));
        BuildInput input = new BuildInput(Math.round(entries), deadEntries, Math.round(SORTED_BYTES * entries), rates);
        return Forecast.estimate((double) likely, Math.max(FEWEST_PAGES, low), high, input, basis, caveats);
    }
}
