package dev.pgfrag.cli.option;

import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.cli.syntax.Topic;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.selection.Selection.Filter;
import dev.pgfrag.storage.selection.Selection.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/// pg_amcheck's options for choosing indexes.
public final class SelectionOptions extends Arguments {
    private final Argument<NamePattern> indexes =
            many("-i, --index PATTERN", NamePattern::relation, "Take the indexes that match this psql pattern.");
    private final Argument<NamePattern> tables =
            many("-t, --table PATTERN", NamePattern::relation, "Take the indexes of matching tables.");
    private final Argument<NamePattern> schemas =
            many("-s, --schema PATTERN", NamePattern::schema, "Take the indexes in matching schemas.");
    private final Argument<NamePattern> excludedIndexes =
            many("-I, --exclude-index PATTERN", NamePattern::relation, "Leave matching indexes out.");
    private final Argument<NamePattern> excludedTables =
            many("-T, --exclude-table PATTERN", NamePattern::relation, "Leave the indexes of matching tables out.");
    private final Argument<NamePattern> excludedSchemas =
            many("-S, --exclude-schema PATTERN", NamePattern::schema, "Leave the indexes in matching schemas out.");
    private final Argument<NamePattern> excludedDatabases = many(
            "--exclude-database PATTERN",
            NamePattern::database,
            "Leave matching databases out, without connecting to them.");
    private final Argument<String> methods = commaSeparated(
            "--method LIST",
            name -> name.strip().toLowerCase(Locale.ROOT),
            "Take only these access methods, such as btree,gin (default: all).");
    private final Argument<?> system = flag("--system", "Take the system catalogs' indexes too.");

    SelectionOptions() {
        super(Topic.SELECTION);
    }

    /// A new one each time, since a selection remembers what has matched.
    public Selection get() {
        List<Filter> excluded = filters(excludedIndexes, excludedTables, excludedSchemas);
        excludedDatabases.all().forEach(pattern -> excluded.add(new Filter(Scope.DATABASE, pattern)));
        return new Selection(filters(indexes, tables, schemas), excluded, system.isGiven(), Set.copyOf(methods.all()));
    }

    /// Takes just these indexes and those of these tables.
    public void take(Stream<String> indexNames, Stream<String> tableNames) {
        indexes.set(indexNames.map(NamePattern::named).toList());
        tables.set(tableNames.map(NamePattern::named).toList());
    }

    private static List<Filter> filters(
            Argument<NamePattern> indexes, Argument<NamePattern> tables, Argument<NamePattern> schemas) {
        List<Filter> filters = new ArrayList<>();
        indexes.all().forEach(pattern -> filters.add(new Filter(Scope.INDEX, pattern)));
        tables.all().forEach(pattern -> filters.add(new Filter(Scope.TABLE, pattern)));
        schemas.all().forEach(pattern -> filters.add(new Filter(Scope.SCHEMA, pattern)));
        return filters;
    }
}
