package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Leftovers;
import dev.pgfrag.storage.index.Table;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The SQL that carries out advice. pgfrag prints it and never runs it.
public final class Statements {
    private static final int REPLACEMENT_CHARACTER = 0xFFFD;

    private Statements() {}

    /// Catalogs and exclusion constraints can only be rebuilt under a lock that blocks.
    public static boolean rebuildsConcurrently(Index index) {
        return index.version().reindexesConcurrently() && !index.is(Trait.SYSTEM) && !index.is(Trait.EXCLUSION);
    }

    /// Only the blocking form gets a lock timeout. On the concurrent one it would fire while old snapshots are
    /// awaited, and leave a full-size invalid copy behind.
    public static List<String> rebuild(Index index, WhatIf whatIf) {
        Definition definition = index.definition();
        if (definition == null || !canSpell(definition, definition.name())) {
            return List.of();
        }
        String name = definition.name().sql();
        List<String> statements = new ArrayList<>();
        List<String> options = changedOptions(index, whatIf);
        if (!options.isEmpty()) {
            statements.add("ALTER INDEX " + name + " SET (" + String.join(", ", options) + ");");
        }
        statements.addAll(
                rebuildsConcurrently(index)
                        ? List.of("REINDEX INDEX CONCURRENTLY " + name + ";")
                        : List.of("SET lock_timeout = '5s';", "REINDEX INDEX " + name + ";", "RESET lock_timeout;"));
        return statements;
    }

    /// What to run if a concurrent rebuild fails.
    public static Optional<String> cleanUp(Index index) {
        Definition definition = index.definition();
        return definition == null || !rebuildsConcurrently(index) || !canSpell(definition, definition.name())
                ? Optional.empty()
                : Optional.of("DROP INDEX CONCURRENTLY IF EXISTS "
                        + Leftovers.copyOf(definition).sql() + ";");
    }

    static List<String> drop(Definition index) {
        return canSpell(index, index.name())
                ? List.of("DROP INDEX CONCURRENTLY " + index.name().sql() + ";")
                : List.of();
    }

    /// From 14 on, a plain VACUUM may pass the indexes over.
    static List<String> vacuum(Index index) {
        Definition definition = index.definition();
        if (definition == null) {
            return List.of();
        }
        Table table = definition.table();
        boolean viaOwner = index.is(Trait.TOAST) && !table.owners().isEmpty();
        QualifiedName name = viaOwner ? table.owners().getFirst() : table.name();
        return canSpell(definition, name) ? List.of("VACUUM (INDEX_CLEANUP ON) " + name.sql() + ";") : List.of();
    }

    /// SQL_ASCII lets any bytes into a name. Those that could not be decoded are lost, and a statement would fail.
    private static boolean canSpell(Definition index, QualifiedName name) {
        return (index.database().name() + name.schema() + name.name()).indexOf(REPLACEMENT_CHARACTER) < 0;
    }

    private static List<String> changedOptions(Index index, WhatIf whatIf) {
        List<String> options = new ArrayList<>();
        // The server refuses ALTER INDEX on these.
        if (index.is(Trait.SYSTEM) || index.is(Trait.TOAST)) {
            return options;
        }
        if (whatIf.fillfactor() != null
                && whatIf.fillfactor() != index.options().effectiveFillfactor()) {
            options.add("fillfactor = " + whatIf.fillfactor());
        }
        boolean deduplicates = !Boolean.FALSE.equals(index.options().deduplicate());
        if (whatIf.deduplicate() != null
                && whatIf.deduplicate() != deduplicates
                && index.version().deduplicates()) {
            options.add("deduplicate_items = " + (whatIf.deduplicate() ? "on" : "off"));
        }
        return options;
    }
}
