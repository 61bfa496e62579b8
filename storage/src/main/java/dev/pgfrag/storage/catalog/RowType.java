package dev.pgfrag.storage.catalog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pgfrag.storage.key.Varlena;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Page;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// The columns of a catalog, as the cluster's own pg_attribute lists them. Reading by name spares a table of offsets
/// for every catalog and version.
final class RowType {
    private static final Set<String> INDEX_TREES = Set.of("indexprs", "indpred");

    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<Integer, String> treeColumns = new HashMap<>();
    private final Layout[] layouts;
    private final Charset encoding;

    RowType(List<Attribute> attributes, Charset encoding) {
        this.encoding = encoding;
        layouts = new Layout[attributes.size()];
        for (int i = 0; i < layouts.length; i++) {
            layouts[i] = attributes.get(i).layout();
            positions.put(attributes.get(i).name(), i);
            if (INDEX_TREES.contains(attributes.get(i).name())) {
                treeColumns.put(i, attributes.get(i).name());
            }
        }
    }

    CatalogRow deform(HeapTuple tuple) throws CorruptPageException {
        Page page = tuple.page();
        int first = tuple.dataStart();
        int limit = tuple.end();
        int[] starts = new int[layouts.length];
        Map<String, String> trees = treeColumns.isEmpty() ? Map.of() : new HashMap<>();
        int at = first;
        for (int i = 0; i < layouts.length; i++) {
            if (tuple.isNull(i)) {
                starts[i] = -1;
                continue;
            }
            Layout layout = layouts[i];
            int start = layout.start(page, at, limit);
            at = layout.end(page, start, limit);
            String column = treeColumns.get(i);
            if (column != null) {
                tree(page, start, at).ifPresent(tree -> trees.put(column, tree));
            }
            starts[i] = start - first + (layout.length() == Layout.VARLENA ? Layout.varlenaHeaderSize(page, start) : 0);
        }
        return new CatalogRow(this, page.copy(first, limit - first), starts, trees);
    }

    /// Empty for one that lies in a TOAST table.
    private static Optional<String> tree(Page page, int start, int end) {
        try {
            return Optional.of(new String(Varlena.contents(page, start, end - start), ISO_8859_1));
        } catch (CorruptPageException _) {
            return Optional.empty();
        }
    }

    boolean has(String column) {
        return positions.containsKey(column);
    }

    int position(String column) {
        Integer position = positions.get(column);
        if (position == null) {
            throw new IllegalArgumentException("pg_attribute lacks the column " + column);
        }
        return position;
    }

    Layout layout(String column) {
        return layouts[position(column)];
    }

    Charset encoding() {
        return encoding;
    }
}
