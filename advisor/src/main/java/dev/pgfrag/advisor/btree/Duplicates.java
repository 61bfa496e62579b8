package dev.pgfrag.advisor.btree;

import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.stats.PlannerStatistics;
import dev.pgfrag.storage.stats.PlannerStatistics.ColumnValues;
import java.util.Optional;

/// The posting lists that a build would make of the groups of equal keys that the planner's statistics describe.
final class Duplicates {
    private final int maxPostingSize;
    private double items;
    private double bytes;
    private double keyBytes;

    private Duplicates(BuildRules rules) {
        maxPostingSize = rules.maxPostingSize();
    }

    /// Empty if a key column has no statistics.
    static Optional<Packing> pack(
            BuildRules rules, int keyColumns, PlannerStatistics statistics, long entries, EntrySize size) {
        Duplicates lists = new Duplicates(rules);
        double combinations = 1;
        double most = 1;
        for (int i = 0; i < keyColumns; i++) {
            ColumnValues values = statistics.columns().get(i);
            if (values == null) {
                return Optional.empty();
            }
            if (keyColumns == 1) {
                lists.addColumn(values, entries, size);
                return Optional.of(lists.packing(size));
            }
            double distinct = values.distinct() + (values.nullShare() > 0 ? 1 : 0);
            combinations *= distinct;
            most = Math.max(most, distinct);
        }
        // Columns are taken to be independent. If they are not, the real index is smaller, so no bloat is made up.
        double occupied = combinations * -Math.expm1(-entries / combinations);
        lists.add(Math.max(most, occupied), (double) entries, size.overall());
        return Optional.of(lists.packing(size));
    }

    private void addColumn(ColumnValues values, long entries, EntrySize size) {
        add(1, entries * values.nullShare(), size.withNulls());
        double rest = 1 - values.nullShare();
        // Where all values are about as common, those that ANALYZE lists were merely lucky in its sample.
        double usual = rest / Math.max(1, values.distinct());
        int listed = 0;
        for (double frequency : values.frequencies()) {
            if (frequency > 2 * usual || values.frequencies().size() >= values.distinct()) {
                add(1, entries * frequency, size.mean());
                rest -= frequency;
                listed++;
            }
        }
        add(Math.max(1, values.distinct() - listed), entries * rest, size.mean());
    }

    /// Spreads `rows` evenly over `groups`.
    private void add(double groups, double rows, double keySize) {
        if (rows >= 1) {
            double filled = Math.min(groups, rows);
            double each = Math.floor(rows / filled);
            double larger = rows - each * filled;
            addGroups(filled - larger, (long) each, keySize);
            addGroups(larger, (long) each + 1, keySize);
        }
    }

    private void addGroups(double groups, long rows, double keySize) {
        long capacity = Math.max(1, (long) ((maxPostingSize - keySize) / IndexTuple.TID_SIZE));
        long full = rows / capacity;
        addItems(groups * full, capacity, keySize);
        if (rows % capacity > 0) {
            addItems(groups, rows % capacity, keySize);
        }
    }

    private void addItems(double count, long tids, double keySize) {
        items += count;
        keyBytes += count * keySize;
        bytes += count * (keySize + (tids == 1 ? 0 : Page.maxAlign(IndexTuple.TID_SIZE * (int) tids)));
    }

    private Packing packing(EntrySize size) {
        return items == 0
                ? new Packing(0, size.mean(), size.mean(), true)
                : new Packing(items, bytes / items, keyBytes / items, size.allAlike() && bytes == keyBytes);
    }
}
