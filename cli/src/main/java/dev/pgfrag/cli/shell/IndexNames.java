package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Inventory;
import dev.pgfrag.storage.index.Omission;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.name.NamePattern;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds indexes by what a user would call them.
record IndexNames(Inventory inventory) {
    private static final int MOST_LISTED = 5;

    /// By a psql pattern, or else by the very name, whose double quotes the line's own quoting may have eaten.
    List<Index> matching(String text) throws ReadException {
        List<Index> spelled = inventory.indexes().stream()
                .filter(index -> spellings(index).anyMatch(text::equals))
                .toList();
        if (!spelled.isEmpty()) {
            return spelled;
        }
        try {
            NamePattern pattern = NamePattern.relation(text);
            return inventory.indexes().stream()
                    .filter(index -> index.definition() != null
                            && pattern.matches(
                                    index.definition().database().name(),
                                    index.definition().name()))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new ReadException(String.valueOf(e.getMessage()), e);
        }
    }

    Index one(String text) throws ReadException {
        List<Index> found = matching(text);
        if (found.isEmpty()) {
            throw missing(text);
        }
        if (found.size() > 1) {
            throw new ReadException(found.size() + " indexes match " + text + ": "
                    + found.stream().limit(MOST_LISTED).map(this::fullName).collect(Collectors.joining(", "))
                    + (found.size() > MOST_LISTED ? ", ..." : ""));
        }
        return found.getFirst();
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
    String fullName(Index index) {
        String database = index.label().database();
        return database != null && spansDatabases()
                ? Identifier.quote(database, index.version()) + "."
                        + index.label().name()
                : index.label().name();
    }

    private static Stream<String> spellings(Index index) {
        Definition definition = index.definition();
        if (definition == null) {
            return Stream.of(index.label().name());
        }
        String name = definition.name().name();
        String qualified = definition.name().schema() + "." + name;
        return Stream.of(name, qualified, definition.database().name() + "." + qualified);
    }
}
