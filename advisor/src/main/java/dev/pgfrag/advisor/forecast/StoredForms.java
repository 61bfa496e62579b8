package dev.pgfrag.advisor.forecast;

import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.inspector.tree.PageKind;
import dev.pgfrag.inspector.tree.Pass;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Values;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/// Looks for values that an index stores one way or another by its column's storage and compression settings. These
/// can change at any time without touching the entries, and a rebuild follows the new ones.
final class StoredForms {
    /// A value of up to this size gets a one-byte header, unless its storage is plain.
    private static final int LARGEST_PACKED = 130;

    private StoredForms() {}

    static boolean dependOnSettings(BTree tree, List<Column> columns) throws IOException {
        Layout[] layouts = columns.stream().map(Column::layout).toArray(Layout[]::new);
        if (columns.stream().noneMatch(column -> column.layout().length() == Layout.VARLENA)) {
            return false;
        }
        AtomicBoolean found = new AtomicBoolean();
        Pass.FIRST.run(tree.relation(), (first, end) -> {
            BTreePage page = new BTreePage();
            for (int block = first; block < end && !found.get(); block++) {
                if (tree.pages().kind(block) == PageKind.LEAF
                        && holdsOne(tree.relation().read(block, page), layouts)) {
                    found.set(true);
                }
            }
        });
        return found.get();
    }

    private static boolean holdsOne(BTreePage leaf, Layout[] layouts) throws CorruptPageException {
        // An index tries to compress a value from about a sixteenth of a page: TOAST_INDEX_TARGET.
        int largestLeftAlone = (leaf.size() - 32) / 16;
        for (int item = leaf.firstDataItem(), last = leaf.itemCount(); item <= last; item++) {
            Values values = new Values(leaf.tuple(item));
            for (Layout layout : layouts) {
                values.next(layout);
                if (layout.length() == Layout.VARLENA
                        && !values.isNull()
                        && Layout.varlenaHeaderSize(leaf, values.start()) > 1
                        && (!Layout.isPlainVarlena(leaf, values.start())
                                || values.length() <= LARGEST_PACKED
                                || values.length() > largestLeftAlone)) {
                    return true;
                }
            }
        }
        return false;
    }
}
