package dev.pgfrag.advisor.forecast;

import dev.pgfrag.inspector.digest.Entries;
import dev.pgfrag.inspector.digest.EntryTotals;
import dev.pgfrag.inspector.tree.Outline;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.EqualImage;
import dev.pgfrag.storage.index.Index;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Forecasts a rebuild by streaming an index's own entries through the sorted build. It reads no page.
public final class Forecaster {
    private Forecaster() {}

    /// @param outline takes down the rebuilt index
    public static Forecast forecast(Index index, Entries entries, WhatIf whatIf, Outline.@Nullable Builder outline)
            throws IOException {
        BuildRules rules = BuildRules.of(index, whatIf, entries.tree());
        EntryStream stream = new EntryStream(rules, outline);
        entries.play(stream);
        BuiltTree built = stream.finish();

        EntryTotals totals = entries.totals();
        BuildInput input = BuildInput.of(
                (double) totals.entries(), (double) totals.bytes(), entries.deadRows() == null ? null : totals.dead());
        Certainty certainty = new Certainty(index, rules, entries, stream.sawDuplicates());
        Forecast forecast = Margins.around(
                Forecast.of(built, input, Basis.ENTRIES, certainty.accuracy(), certainty.caveats()), index, entries);
        if (rules.deduplicate() && stream.sawDuplicates()) {
            forecast = orWithoutDeduplication(forecast, index, entries, whatIf);
        }
        return rules.qualify(forecast, whatIf);
    }

    /// With a second size, if it is up to the server's minor version whether a key is deduplicated.
    private static Forecast orWithoutDeduplication(Forecast with, Index index, Entries entries, WhatIf whatIf)
            throws IOException {
        for (Column key : index.definition() == null
                ? List.<Column>of()
                : index.definition().keys()) {
            if (key.equalImage() == EqualImage.UNKNOWN && EqualImage.isWithdrawn(key.type())) {
                Forecast without = forecast(index, entries, new WhatIf(whatIf.fillfactor(), false), null);
                long blockSize = entries.tree().relation().blockSize();
                return with.reaching(without.pagesLow(), without.pagesHigh())
                        .withCaveat(new Caveat.MayLoseDeduplication(
                                key.name(), with.pages() * blockSize, without.pages() * blockSize));
            }
        }
        return with;
    }
}
