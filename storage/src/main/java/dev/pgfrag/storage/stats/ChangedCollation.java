package dev.pgfrag.storage.stats;

import dev.pgfrag.storage.name.QualifiedName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A collation whose library has another version now than the one that the database has recorded.
///
/// @param name null for the database's default
/// @param indexes all valid ones of the database that use it, selected or not
public record ChangedCollation(
        long oid, @Nullable QualifiedName name, String recorded, String actual, List<Dependent> indexes) {
    /// A rebuild gives an index another file, and so does a move to another tablespace.
    public record Dependent(long index, long filenode, long tablespace) {}
}
