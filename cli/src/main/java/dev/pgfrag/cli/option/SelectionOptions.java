package dev.pgfrag.cli.option;

import dev.pgfrag.cli.manual.Heading;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.selection.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/// pg_amcheck's options for choosing indexes.
@Heading(Heading.SELECTION)
final class SelectionOptions {
    @Option(
            names = {"-i", "--index"},
            paramLabel = "PATTERN",
            description = "Take the indexes that match this psql pattern.")
    List<NamePattern> indexes = new ArrayList<>();

    @Option(
            names = {"-t", "--table"},
            paramLabel = "PATTERN",
            description = "Take the indexes of matching tables.")
    List<NamePattern> tables = new ArrayList<>();

    @Option(
            names = {"-s", "--schema"},
            paramLabel = "PATTERN",
            converter = Converters.SchemaPattern.class,
            description = "Take the indexes in matching schemas.")
    List<NamePattern> schemas = new ArrayList<>();

    @Option(
            names = {"-I", "--exclude-index"},
            paramLabel = "PATTERN",
            description = "Leave matching indexes out.")
    List<NamePattern> excludedIndexes = new ArrayList<>();

    @Option(
            names = {"-T", "--exclude-table"},
            paramLabel = "PATTERN",
            description = "Leave the indexes of matching tables out.")
    List<NamePattern> excludedTables = new ArrayList<>();

    @Option(
            names = {"-S", "--exclude-schema"},
            paramLabel = "PATTERN",
            converter = Converters.SchemaPattern.class,
            description = "Leave the indexes in matching schemas out.")
    List<NamePattern> excludedSchemas = new ArrayList<>();

    @Option(
            names = "--exclude-database",
            paramLabel = "PATTERN",
            converter = Converters.DatabasePattern.class,
            description = "Leave matching databases out, without connecting to them.")
    List<NamePattern> excludedDatabases = new ArrayList<>();

    @Option(
            names = "--method",
            paramLabel = "LIST",
            split = ",",
            description = "Take only these access methods, such as btree,gin (default: all).")
    List<String> methods = new ArrayList<>();

    @Option(names = "--system", description = "Take the system catalogs' indexes too.")
    boolean system;

    Selection selection() {
        return new Selection(
                filters(indexes, tables, schemas, List.of()),
                filters(excludedIndexes, excludedTables, excludedSchemas, excludedDatabases),
                system,
                methods.stream()
                        .map(name -> name.strip().toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet()));
    }

    private static List<Selection.Filter> filters(
            List<NamePattern> indexes,
            List<NamePattern> tables,
            List<NamePattern> schemas,
            List<NamePattern> databases) {
        List<Selection.Filter> filters = new ArrayList<>();
        indexes.forEach(pattern -> filters.add(new Selection.Filter(Selection.Scope.INDEX, pattern)));
        tables.forEach(pattern -> filters.add(new Selection.Filter(Selection.Scope.TABLE, pattern)));
        schemas.forEach(pattern -> filters.add(new Selection.Filter(Selection.Scope.SCHEMA, pattern)));
        databases.forEach(pattern -> filters.add(new Selection.Filter(Selection.Scope.DATABASE, pattern)));
        return filters;
    }
}
