package dev.pgfrag.storage.selection;

import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.name.QualifiedName;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How a report refers to something.
///
/// @param name quoted as `format('%I.%I')` does, or the path where there is no catalog
/// @param path segment 0, spelled so that it opens from the working directory
/// @param relation the name as the catalog holds it
/// @param parents the partitioned indexes that it is attached to, nearest first
public record Label(
        String name,
        @Nullable String database,
        @Nullable Path path,
        @Nullable QualifiedName relation,
        List<QualifiedName> parents) {
    /// Of something that is no relation of a catalog.
    public Label(String name, @Nullable String database, @Nullable Path path) {
        this(name, database, path, null, List.of());
    }

    public static Label of(Definition index, ServerVersion version, @Nullable Path path) {
        return new Label(index.name().quoted(version), index.database().name(), path, index.name(), index.parents());
    }

    public static Label of(Path path) {
        return new Label(path.toString(), null, path);
    }

    public static Label of(String name) {
        return new Label(name, null, null);
    }
}
