package dev.pgfrag.advisor.btree;

import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.EqualImage;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.source.Index;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Everything that decides how a build packs its pages.
///
/// @param definition null for an index without a catalog
public record BuildRules(
        ServerVersion version,
        int blockSize,
        int fillfactor,
        boolean deduplicate,
        @Nullable Definition definition) {
    /// @param allEqualImage the metapage's flag, which stands in where the catalog is missing or cannot tell
    public static BuildRules of(Index index, WhatIf whatIf, int blockSize, boolean allEqualImage) {
        Options options = whatIf.applyTo(index.options());
        boolean deduplicate = index.version().deduplicates()
                && !options.unique()
                && options.effectiveDeduplicate()
                && (index.definition() == null
                        ? allEqualImage || options.deduplicate() != null
                        : allowsDeduplication(index, index.definition(), allEqualImage));
        return new BuildRules(
                index.version(), blockSize, options.effectiveFillfactor(), deduplicate, index.definition());
    }

    static BuildRules of(Index index, WhatIf whatIf, BTree tree) {
        return of(index, whatIf, tree.relation().blockSize(), tree.meta().allEqualImage());
    }

    /// A tenth of the page less a line pointer, whatever the fillfactor, and rounded down as tuples are aligned.
    int maxPostingSize() {
        return ((blockSize / 10 & ~7) - Page.LINE_POINTER_SIZE) & ~7;
    }

    /// With a caveat if deduplication was asked for, and cannot be had.
    Forecast qualify(Forecast forecast, WhatIf whatIf) {
        return Boolean.TRUE.equals(whatIf.deduplicate()) && !deduplicate
                ? forecast.withCaveat(Caveat.Plain.CANNOT_DEDUPLICATE)
                : forecast;
    }

    /// Whether it is up to the server's minor version, which files do not record, if the build deduplicates.
    boolean mayNotDeduplicate() {
        return deduplicate && withdrawnKey().isPresent();
    }

    /// Joins the forecasts with and without deduplication, where [#mayNotDeduplicate()].
    Forecast either(Forecast with, Forecast without) {
        return with.reaching(without.pagesLow(), without.pagesHigh())
                .withTwoSizes(new Caveat.MayLoseDeduplication(
                        withdrawnKey().orElseThrow().name(), with.pages() * blockSize, without.pages() * blockSize));
    }

    private Optional<Column> withdrawnKey() {
        List<Column> keys = definition == null ? List.of() : definition.keys();
        return keys.stream()
                .filter(key -> key.equalImage() == EqualImage.UNKNOWN && EqualImage.isWithdrawn(key.type()))
                .findFirst();
    }

    boolean truncatesPivots() {
        return version.truncatesPivots();
    }

    /// Whether nothing rules deduplication out, short of what the catalog cannot tell.
    static boolean couldDeduplicate(Index index, Definition definition) {
        return index.version().deduplicates()
                && !definition.is(Trait.UNIQUE)
                && definition.columns().size() == definition.keyColumns()
                && !(definition.is(Trait.SYSTEM) && !index.version().deduplicatesCatalogs())
                && !hasKey(definition, EqualImage.NO);
    }

    /// A build decides afresh, so an index that pg_upgrade carried over gains deduplication.
    private static boolean allowsDeduplication(Index index, Definition definition, boolean allEqualImage) {
        return couldDeduplicate(index, definition) && (allEqualImage || !hasKey(definition, EqualImage.UNKNOWN));
    }

    private static boolean hasKey(Definition index, EqualImage equalImage) {
        return index.keys().stream().anyMatch(key -> key.equalImage() == equalImage);
    }
}
