package dev.pgfrag.advisor.forecast;

import dev.pgfrag.advisor.Units;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.EqualImage;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.MetaPage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Decides how far a simulated build can be trusted, by going through all that the index file does not show.
final class Certainty {
    /// The table leaves a value alone unless it is larger than a TOAST pointer.
    private static final int LARGEST_NEVER_COMPRESSED = 24;

    private final Index index;
    private final BuildRules rules;
    private final BTree tree;
    private final EntryStream.Profile entries;
    private final List<String> caveats = new ArrayList<>();
    private final Accuracy accuracy;

    Certainty(Index index, BuildRules rules, BTree tree, EntryStream.Profile entries, @Nullable DeadRows deadRows)
            throws IOException {
        this.index = index;
        this.rules = rules;
        this.tree = tree;
        this.entries = entries;
        Definition definition = index.definition();
        if (definition == null) {
            assumeOptions();
            caveats.add("Without its table, rows that are deleted but not yet vacuumed count as live.");
            accuracy = Accuracy.ESTIMATE;
            return;
        }
        doubtValues(definition);
        if ((index.evidence() instanceof Evidence.FilePages files && !files.settled())
                || !tree.findings().isEmpty()) {
            caveats.add("The pages are not one consistent state, so recent writes may be missing.");
        }
        boolean noDeadRows = deadRows != null && deadRows.provenNone();
        boolean promising = caveats.isEmpty() && (noDeadRows || shrinksWithFewerEntries(definition));
        // Last, since it takes another pass.
        if (promising && StoredForms.dependOnSettings(tree, definition.columns())) {
            caveats.add("Some keys are stored as the storage and compression settings of their time decided. "
                    + "If those have changed, a rebuild stores them in another size.");
            promising = false;
        }
        if (!noDeadRows) {
            caveats.add(doubt(deadRows));
        }
        accuracy = !promising ? Accuracy.ESTIMATE : noDeadRows ? Accuracy.EXACT : Accuracy.UPPER_BOUND;
    }

    Accuracy accuracy() {
        return accuracy;
    }

    List<String> caveats() {
        return List.copyOf(caveats);
    }

    private static String doubt(@Nullable DeadRows rows) {
        if (rows == null) {
            return "The table was not read, so rows that are deleted but not yet vacuumed count as live.";
        }
        if (rows.dead() > 0) {
            return "The table has " + (rows.counted() ? "" : "about ")
                    + Units.count(rows.dead(), "dead row", "dead rows") + ", which a rebuild leaves out.";
        }
        return rows.undecided()
                ? "A transaction that wrote to the table is prepared or not known to have ended. Its rows count as live."
                : "No dead rows were seen, but only a VACUUM of the table can prove that there are none.";
    }

    private void assumeOptions() {
        Options options = index.options();
        List<String> assumed = new ArrayList<>();
        if (options.fillfactor() == null && rules.fillfactor() == Options.DEFAULT_FILLFACTOR) {
            assumed.add("fillfactor 90 (--fillfactor)");
        }
        if (rules.deduplicate() && entries.sawDuplicates()) {
            assumed.add("deduplication (--deduplicate, --unique)");
        } else if (index.version().deduplicates()
                && !rules.deduplicate()
                && !options.unique()
                && options.deduplicate() == null) {
            assumed.add("no deduplication (--deduplicate)");
        }
        assumed.add("one key column, which matters to internal pages only");
        caveats.add("Without a catalog, the forecast assumes " + String.join(", ", assumed) + ".");
    }

    private void doubtValues(Definition definition) {
        boolean varlena =
                definition.columns().stream().anyMatch(column -> column.layout().length() == Layout.VARLENA);
        if (varlena
                && definition.table().toasted()
                && entries.largest() > IndexTuple.HEADER_SIZE + LARGEST_NEVER_COMPRESSED) {
            caveats.add("A wide table row may hold its key compressed, and a rebuild would index that smaller form.");
        }
        // In a unique index on one column, neighbours differ or are both NULL, whatever the type makes of the bytes.
        boolean distinct = definition.is(Trait.UNIQUE) && definition.keyColumns() == 1;
        for (Column key : definition.keys()) {
            if (key.equalImage() != EqualImage.YES && !distinct && entries.entries() > 1) {
                caveats.add(
                        key.equalImage() == EqualImage.UNKNOWN && BuildRules.couldDeduplicate(index, definition)
                                ? "The catalog does not tell whether a build can deduplicate " + key.name()
                                        + "; the forecast goes by the last build, which "
                                        + (tree.meta().allEqualImage() ? "could." : "could not.")
                                : "Equal values of " + key.name()
                                        + " can differ in their bytes, which can move an internal page.");
            }
        }
        if (tree.meta().version() < MetaPage.HEAP_KEY_SPACE_VERSION
                && definition.columns().size() > definition.keyColumns()
                && entries.smallest() < entries.largest()) {
            caveats.add("This old file holds equal keys in another order than a rebuild will.");
        }
    }

    /// Fewer entries can need more pages: other entries end up as pivots or in posting lists, and may be larger. That
    /// cannot happen where all are distinct values of one size in one column.
    private boolean shrinksWithFewerEntries(Definition definition) throws IOException {
        if (entries.entries() <= 1) {
            return true;
        }
        boolean distinct = rules.deduplicate() ? !entries.sawDuplicates() : definition.is(Trait.UNIQUE) && !hasNulls();
        return distinct && definition.keyColumns() == 1 && entries.smallest() == entries.largest();
    }

    /// NULLs sort to one end.
    private boolean hasNulls() throws IOException {
        BTreePage page = new BTreePage();
        for (boolean forward : List.of(true, false)) {
            for (int n = 0; n < tree.leafCount(); n++) {
                tree.relation().read(tree.leaf(forward ? n : tree.leafCount() - 1 - n), page);
                if (page.itemCount() >= page.firstDataItem()) {
                    if (page.tuple(forward ? page.firstDataItem() : page.itemCount())
                            .isNull(0)) {
                        return true;
                    }
                    break;
                }
            }
        }
        return false;
    }
}
