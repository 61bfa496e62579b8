package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.shell.Workspace.ChosenIndex;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds indexes by what a user would call them.
record IndexNames(Inventory inventory) {
    private static final int MOST_LISTED = 5;

    /// By a psql pattern, or else by the very name, whose double quotes the line's own quoting may have eaten.
    List<Index> matching(String text) throws ReadException {
        List<Index> spelled = inventory.indexes().stream()
                .filter(index -> spellings(index.label()).anyMatch(text::equals))
                .toList();
        if (!spelled.isEmpty()) {
            return spelled;
        }
        Predicate<Label> named = naming(text);
        return inventory.indexes().stream()
                .filter(index -> named.test(index.label()))
                .toList();
    }

    /// An index that has storage, or else a partitioned one.
    ChosenIndex one(String text) throws ReadException {
        Map<ChosenIndex, String> found = new LinkedHashMap<>();
        matching(text)
                .forEach(index -> found.put(new ChosenIndex(index.label()), fullName(index.label(), index.version())));
        if (found.isEmpty()) {
            Predicate<Label> named = naming(text);
            for (Index index : inventory.indexes()) {
                index.parents().stream()
                        .filter(named)
                        .forEach(parent ->
                                found.computeIfAbsent(new ChosenIndex(parent), _ -> fullName(parent, index.version())));
            }
        }
        if (found.isEmpty()) {
            throw missing(text);
        }
        if (found.size() > 1) {
            throw new ReadException(found.size() + " indexes match " + text + ": "
                    + found.values().stream().limit(MOST_LISTED).collect(Collectors.joining(", "))
                    + (found.size() > MOST_LISTED ? ", ..." : ""));
        }
        return found.keySet().iterator().next();
    }

    private static Predicate<Label> naming(String text) throws ReadException {
        try {
            NamePattern pattern = NamePattern.relation(text);
            return label -> spellings(label).anyMatch(text::equals)
                    || (label.database() != null
                            && label.relation() != null
                            && pattern.matches(label.database(), label.relation()));
        } catch (IllegalArgumentException e) {
            throw new ReadException(String.valueOf(e.getMessage()), e);
        }
    }

    ReadException missing(String text) {
        for (Omission left : Stream.concat(inventory.errors().stream(), inventory.skipped().stream())
                .toList()) {
            String name = left.label().name();
            if (name.equals(text) || name.endsWith("." + text)) {
                return new ReadException(name + ": " + Notes.text(left.reason()));
            }
        }
        return new ReadException("no index matches " + text + "; 'list' shows them");
    }

    boolean spansDatabases() {
        return inventory.indexes().stream()
                        .map(index -> index.label().database())
                        .distinct()
                        .count()
                > 1;
    }

    /// With its database where there are several.
    private String fullName(Label label, ServerVersion version) {
        String database = label.database();
        return database != null && spansDatabases()
                ? Identifier.quote(database, version) + "." + label.name()
                : label.name();
    }

    private static Stream<String> spellings(Label label) {
        QualifiedName relation = label.relation();
        if (relation == null) {
            return Stream.of(label.name());
        }
        String qualified = relation.schema() + "." + relation.name();
        return Stream.of(relation.name(), qualified, label.database() + "." + qualified);
    }
}
