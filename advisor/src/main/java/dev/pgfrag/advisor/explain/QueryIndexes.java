package dev.pgfrag.advisor.explain;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/// The indexes of a target that bear on a plan, each with its scans: those that it names, one for each sequential scan
/// that counts, and those that the planner may have looked into.
public final class QueryIndexes {
    private final QueryPlan plan;
    private final boolean selected;
    private final Inventory.Builder found = new Inventory.Builder();
    private final Map<Definition, List<QueryScan>> scans = new HashMap<>();
    private final List<Diagnosis> withoutIndex = new ArrayList<>();
    private final Inventory inventory;

    /// @param selected whether the user chose the listed indexes, so that one which is missing may be so on purpose
    public QueryIndexes(QueryPlan plan, Inventory listed, boolean selected) {
        this.plan = plan;
        this.selected = selected;
        listed.notes().forEach(found::note);
        listed.errors().stream()
                .filter(error -> selected || error.kind() != ReadException.Kind.NO_MATCH)
                .forEach(found::fail);
        List<Index> all = listed.indexes().stream()
                .filter(index -> index.definition() != null)
                .toList();
        Map<String, List<Index>> byName = all.stream()
                .collect(Collectors.groupingBy(index -> definition(index).name().name()));
        Map<String, List<Index>> byTable = all.stream().collect(Collectors.groupingBy(QueryIndexes::tableName));
        for (QueryScan scan : plan.scansToJudge()) {
            QueryScan.Target target = scan.target();
            if (target.index() == null) {
                addSequential(scan, fitting(byTable.getOrDefault(target.table(), List.of()), target));
            } else {
                addNamed(scan, target.index(), fitting(byName.getOrDefault(target.index(), List.of()), target));
            }
        }
        if (plan.plansAtLength()) {
            plan.scans().stream()
                    .map(scan -> new QueryScan.Target(
                            null, scan.target().table(), scan.target().schema()))
                    .distinct()
                    .forEach(table ->
                            addPlanning(table, fitting(byTable.getOrDefault(table.table(), List.of()), table)));
        }
        inventory = found.build(listed.gaps());
    }

    /// The tables whose indexes have to be listed, beside those that the plan names.
    public static List<String> tables(QueryPlan plan) {
        return (plan.plansAtLength() ? plan.scans() : plan.scansToJudge())
                .stream()
                        .filter(scan -> plan.plansAtLength() || scan.kind() == QueryScan.Kind.SEQUENTIAL)
                        .map(scan -> scan.target().table())
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList();
    }

    /// Those indexes and no others, with an error for each name that fits none or several.
    public Inventory inventory() {
        return inventory;
    }

    /// Of the sequential scans of tables that have no B-tree on all their rows.
    public List<Diagnosis> withoutIndex() {
        return List.copyOf(withoutIndex);
    }

    QueryPlan plan() {
        return plan;
    }

    List<QueryScan> scans(Index index) {
        return requireNonNull(scans.get(definition(index)));
    }

    private void addNamed(QueryScan scan, String name, List<Index> candidates) {
        Label label = Label.of(Identifier.sql(name));
        if (candidates.size() == 1) {
            add(candidates.getFirst(), scan);
        } else if (candidates.size() > 1) {
            found.fail(new Omission(label, ambiguous(candidates)));
        } else if (selected) {
            found.skip(label, false, new ExplainNote.IndexNotSelected());
        } else {
            found.fail(new Omission(
                    label, new ExplainNote.IndexMissing(scan.target().table())));
        }
    }

    /// Any index shows how many rows a block could hold, so without one that serves the filter the smallest will do.
    private void addSequential(QueryScan scan, List<Index> ofTable) {
        if (!areOfOneTable(ofTable)) {
            found.skip(Label.of(Identifier.sql(requireNonNull(scan.target().table()))), false, ambiguous(ofTable));
            return;
        }
        Index best = ofTable.stream()
                .filter(QueryIndexes::isPlain)
                .max(Comparator.comparingInt((Index index) -> NeededIndex.keysServing(definition(index), scan))
                        .thenComparingLong(index -> -index.listedSize()))
                .orElse(null);
        if (best != null) {
            add(best, scan);
        } else if (!selected) {
            Index any = ofTable.isEmpty() ? null : ofTable.getFirst();
            withoutIndex.add(
                    plan.hasBuffers()
                            ? SequentialScans.withoutIndex(scan, any == null ? List.of() : any.ofTable())
                            : RowCounts.of(scan, any));
        }
    }

    /// The planner asks one index for each column.
    private void addPlanning(QueryScan.Target table, List<Index> ofTable) {
        if (areOfOneTable(ofTable)) {
            Map<String, Index> byColumn = ofTable.stream()
                    .filter(QueryIndexes::isPlain)
                    .collect(Collectors.toMap(
                            index -> NeededIndex.keys(definition(index)).getFirst(),
                            index -> index,
                            (first, second) -> scans.containsKey(definition(second)) ? second : first));
            byColumn.keySet().retainAll(plan.compared());
            ofTable.stream()
                    .filter(byColumn::containsValue)
                    .forEach(index ->
                            add(index, QueryScan.ofPlanning(plan.ledger().planning(), table)));
        }
    }

    private void add(Index index, QueryScan scan) {
        found.add(index.named(false));
        scans.computeIfAbsent(definition(index), _ -> new ArrayList<>()).add(scan);
    }

    private static List<Index> fitting(List<Index> indexes, QueryScan.Target target) {
        return indexes.stream()
                .filter(index -> target.table() == null || target.table().equals(tableName(index)))
                .filter(index -> target.schema() == null
                        || target.schema().equals(definition(index).name().schema()))
                .toList();
    }

    private static boolean areOfOneTable(List<Index> indexes) {
        return indexes.stream().map(Index::tableIdentity).distinct().count() <= 1;
    }

    private static String tableName(Index index) {
        return definition(index).table().name().name();
    }

    private static boolean isPlain(Index index) {
        return BTreeReader.reads(index) && !index.is(Trait.INVALID) && !index.is(Trait.PARTIAL);
    }

    private static ExplainNote ambiguous(List<Index> candidates) {
        return new ExplainNote.AmbiguousName(
                candidates.stream().map(Index::label).toList());
    }

    private static Definition definition(Index index) {
        return requireNonNull(index.definition());
    }
}
