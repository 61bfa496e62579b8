package dev.pgfrag.storage.name;

import dev.pgfrag.storage.ServerVersion;

/// A relation's schema and name, as the catalog holds them.
public record QualifiedName(String schema, String name) implements Comparable<QualifiedName> {
    @Override
    public int compareTo(QualifiedName other) {
        int bySchema = schema.compareTo(other.schema);
        return bySchema != 0 ? bySchema : name.compareTo(other.name);
    }
    /// As `format('%I.%I')` gives it on a server of this version.
    public String quoted(ServerVersion version) {
        return Identifier.quote(schema, version) + "." + Identifier.quote(name, version);
    }

    /// For use in a statement.
    public String sql() {
        return Identifier.sql(schema) + "." + Identifier.sql(name);
    }
}
