package dev.pgfrag.storage.selection;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.ReadException.Kind;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Table;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.page.AccessMethod;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Picks indexes by pattern, as pg_amcheck does: an index is in if any inclusion matches it, or there is none, and no
/// exclusion does. A partitioned index or table stands for its partitions, and a table for its
/// inheritance children and its TOAST table.
///
/// One instance serves one run, since it remembers which patterns have matched.
public final class Selection {
    /// What a pattern is matched against.
    public enum Scope {
        INDEX,
        TABLE,
        SCHEMA,
        DATABASE
    }

    public record Filter(Scope scope, NamePattern pattern) {
        boolean matches(Definition index) {
            String database = index.database().name();
            Table table = index.table();
            return switch (scope) {
                case DATABASE -> admits(database);
                case INDEX -> matchesAny(database, index.name(), index.parents());
                case TABLE ->
                    matchesAny(database, table.name(), table.owners())
                            || matchesAny(database, table.name(), table.ancestors());
                case SCHEMA ->
                    pattern.matchesSchema(database, index.name().schema())
                            || table.toastOwner()
                                    .filter(owner -> pattern.matchesSchema(database, owner.schema()))
                                    .isPresent();
            };
        }

        private boolean admits(String database) {
            return pattern.admitsDatabase(
                    database,
                    switch (scope) {
                        case DATABASE -> 1;
                        case SCHEMA -> 2;
                        case INDEX, TABLE -> 3;
                    });
        }

        private boolean matchesAny(String database, QualifiedName own, List<QualifiedName> others) {
            return pattern.matches(database, own) || others.stream().anyMatch(name -> pattern.matches(database, name));
        }
    }

    /// A selected index. See [Index] for the components.
    public record Chosen(Definition definition, boolean named, List<Definition> ofTable) {

        /// @param database all the indexes of its database
        public static Chosen among(List<Definition> database, Definition index, boolean named) {
            return new Chosen(
                    index,
                    named,
                    database.stream()
                            .filter(other ->
                                    other.table().oid() == index.table().oid())
                            .toList());
        }
    }

    private final List<Filter> inclusions;
    private final List<Filter> exclusions;
    private final boolean system;
    private final Set<String> methods;
    private final Set<String> metMethods = new HashSet<>();
    private final Set<Filter> matched = Collections.newSetFromMap(new IdentityHashMap<>());

    public Selection(List<Filter> inclusions, List<Filter> exclusions, boolean system) {
        this(inclusions, exclusions, system, Set.of());
    }

    /// @param methods the names of the access methods to take; empty for all
    public Selection(List<Filter> inclusions, List<Filter> exclusions, boolean system, Set<String> methods) {
        this.methods = methods;
        this.inclusions = inclusions;
        this.exclusions = exclusions;
        this.system = system;
    }

    /// The index of this name in this database, or its partitions.
    public static Selection only(String database, QualifiedName name) {
        NamePattern pattern = NamePattern.exactly(database, name);
        return new Selection(List.of(new Filter(Scope.INDEX, pattern)), List.of(), false);
    }

    /// It needs no catalog, so it holds for bare files too.
    public boolean takesMethod(String name) {
        metMethods.add(name);
        return methods.isEmpty() || methods.contains(name);
    }

    public boolean hasMethods() {
        return !methods.isEmpty();
    }

    public boolean hasPatterns() {
        return !inclusions.isEmpty() || !exclusions.isEmpty();
    }

    /// Whether the user has left a whole database out, so that it does not matter whether it can be read.
    public boolean leavesOut(String database) {
        return exclusions.stream().anyMatch(filter -> filter.scope == Scope.DATABASE && filter.admits(database))
                || (!inclusions.isEmpty() && inclusions.stream().noneMatch(filter -> filter.admits(database)));
    }

    /// Whether it would take the system catalogs too, were they not left out by default.
    public boolean passesOverCatalogs() {
        return !system && inclusions.isEmpty();
    }

    public boolean includesSystem() {
        return system;
    }

    /// The names of the indexes and tables that were asked for, if each was spelled out. Only indexes on the tables
    /// that these lead to can then be selected.
    public Optional<List<String>> names() {
        List<String> names = inclusions.stream()
                .filter(filter -> filter.scope != Scope.SCHEMA)
                .flatMap(filter -> filter.pattern.name().stream())
                .toList();
        return names.isEmpty() || names.size() < inclusions.size() ? Optional.empty() : Optional.of(names);
    }

    /// The selected among the indexes of one database, in the same order. Of each table, all indexes or none have to be
    /// given.
    ///
    /// @param withShared whether to take the indexes of shared catalogs, which every database lists
    public List<Chosen> choose(List<Definition> database, boolean withShared) {
        List<Chosen> chosen = new ArrayList<>();
        Map<Long, List<Definition>> byTable = database.stream()
                .collect(Collectors.groupingBy(index -> index.table().oid()));
        for (Definition index : database) {
            boolean hidden = index.is(Trait.SYSTEM) && !system;
            boolean included = inclusions.isEmpty() && !hidden;
            boolean named = false;
            for (Filter filter : inclusions) {
                // Spelling out a catalog's name is as good as --system.
                if ((!hidden || filter.pattern.isLiteral()) && filter.matches(index)) {
                    matched.add(filter);
                    included = true;
                    named |= filter.scope == Scope.INDEX && filter.pattern.isLiteral();
                }
            }
            included &= takesMethod(index.methodName());
            included &= exclusions.stream().noneMatch(filter -> filter.matches(index));
            if (included && (withShared || !index.is(Trait.SHARED))) {
                chosen.add(Chosen.among(requireNonNull(byTable.get(index.table().oid())), index, named));
            }
        }
        return chosen;
    }

    /// An error for each inclusion that no database has matched: a misspelt name must not pass as a healthy index.
    public List<Omission> unmatched() {
        Stream<Omission> patterns = inclusions.stream()
                .filter(filter -> !matched.contains(filter))
                .map(filter -> new Omission(
                        Label.of(filter.pattern.toString()), new IndexNote.NoMatch(filter.scope), Kind.NO_MATCH));
        // A built-in method is spelled right, whether or not an index has it.
        Stream<Omission> unknown = methods.stream()
                .sorted()
                .filter(name -> !metMethods.contains(name) && !AccessMethod.isBuiltIn(name))
                .map(name -> new Omission(Label.of(name), new IndexNote.NoSuchMethod()));
        return Stream.concat(patterns, unknown).toList();
    }
}
