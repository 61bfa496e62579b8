package dev.pgfrag.advisor.btree;

import dev.pgfrag.advisor.forecast.Accuracy;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.inspector.btree.digest.EntryTotals;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.EqualImage;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.btree.MetaPage;
import dev.pgfrag.storage.source.Index;
import java.util.ArrayList;
import java.util.List;

/// Decides how far a simulated build can be trusted, by going through all that the index file does not show.
final class Certainty {
    /// The table leaves a value alone unless it is larger than a TOAST pointer.
    private static final int LARGEST_NEVER_COMPRESSED = 24;

    private final Index index;
    private final BuildRules rules;
    private final BTree tree;
    private final EntryTotals entries;
    private final boolean sawDuplicates;
    private final List<Caveat> caveats = new ArrayList<>();
    private Accuracy accuracy = Accuracy.EXACT;

    Certainty(Index index, BuildRules rules, Entries read, boolean sawDuplicates) {
        this.index = index;
        this.rules = rules;
        this.tree = read.tree();
        this.entries = read.totals();
        this.sawDuplicates = sawDuplicates;
        Definition definition = index.definition();
        if (definition == null) {
            doubt(assumedOptions(index, rules, sawDuplicates));
            doubt(Caveat.Plain.NO_TABLE);
            return;
        }
        doubtValues(definition);
        if (index.filesMayLag() || !tree.findings().isEmpty()) {
            doubt(Caveat.Plain.UNSETTLED_PAGES);
        }
        DeadRows rows = read.deadRows();
        if (rows != null && rows.isSampled()) {
            doubt(Caveat.Plain.TABLE_SAMPLED);
        } else if (rows == null || rows.undecided() > 0) {
            caveats.add(rows == null ? Caveat.Plain.TABLE_NOT_READ : Caveat.Plain.OPEN_TRANSACTION);
            accuracy = accuracy == Accuracy.EXACT && shrinksWithFewerEntries(definition)
                    ? Accuracy.UPPER_BOUND
                    : Accuracy.ESTIMATE;
        }
        if (accuracy != Accuracy.ESTIMATE && entries.storedBySettings()) {
            doubt(Caveat.Plain.STORED_BY_SETTINGS);
        }
    }

    Accuracy accuracy() {
        return accuracy;
    }

    List<Caveat> caveats() {
        return List.copyOf(caveats);
    }

    private void doubt(Caveat caveat) {
        caveats.add(caveat);
        accuracy = Accuracy.ESTIMATE;
    }

    static Caveat assumedOptions(Index index, BuildRules rules, boolean sawDuplicates) {
        Options options = index.options();
        Boolean deduplicate = null;
        if (rules.deduplicate() && sawDuplicates) {
            deduplicate = true;
        } else if (index.version().deduplicates()
                && !rules.deduplicate()
                && !options.unique()
                && options.deduplicate() == null) {
            deduplicate = false;
        }
        return new Caveat.AssumedOptions(
                options.fillfactor() == null && rules.fillfactor() == Options.DEFAULT_FILLFACTOR, deduplicate);
    }

    private void doubtValues(Definition definition) {
        boolean varlena =
                definition.columns().stream().anyMatch(column -> column.layout().length() == Layout.VARLENA);
        if (varlena
                && definition.table().toasted()
                && entries.largest() > IndexTuple.HEADER_SIZE + LARGEST_NEVER_COMPRESSED) {
            doubt(Caveat.Plain.COMPRESSED_IN_TABLE);
        }
        // In a unique index on one column, neighbours differ or are both NULL, whatever the type makes of the bytes.
        boolean distinct = definition.is(Trait.UNIQUE) && definition.keyColumns() == 1;
        for (Column key : definition.keys()) {
            if (key.equalImage() != EqualImage.YES && !distinct && entries.entries() > 1) {
                doubt(
                        key.equalImage() == EqualImage.UNKNOWN && BuildRules.couldDeduplicate(index, definition)
                                ? new Caveat.DeduplicatesAsBefore(
                                        key.name(), tree.meta().allEqualImage())
                                : new Caveat.UnequalImages(key.name()));
            }
        }
        if (tree.meta().version() < MetaPage.HEAP_KEY_SPACE_VERSION
                && definition.columns().size() > definition.keyColumns()
                && entries.smallest() < entries.largest()) {
            doubt(Caveat.Plain.OLD_DUPLICATE_ORDER);
        }
    }

    /// Fewer entries can need more pages: other entries end up as pivots or in posting lists, and may be larger. That
    /// cannot happen where all are distinct values of one size in one column.
    private boolean shrinksWithFewerEntries(Definition definition) {
        if (entries.entries() <= 1) {
            return true;
        }
        boolean distinct = rules.deduplicate() ? !sawDuplicates : definition.is(Trait.UNIQUE) && !entries.nulls();
        return distinct && definition.keyColumns() == 1 && entries.smallest() == entries.largest();
    }
}
