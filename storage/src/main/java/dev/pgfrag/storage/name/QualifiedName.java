package dev.pgfrag.storage.name;

/// A relation's schema and name, as the catalog holds them.
public record QualifiedName(String schema, String name) implements Comparable<QualifiedName> {
    @Override
    public int compareTo(QualifiedName other) {
        int bySchema = schema.compareTo(other.schema);
        return bySchema != 0 ? bySchema : name.compareTo(other.name);
    }
    /// As `format('%I.%I')` gives it on a server of this major version.
    public String quoted(int major) {
        return Identifier.quote(schema, major) + "." + Identifier.quote(name, major);
    }

    /// For use in a statement.
    public String sql() {
        return Identifier.sql(schema) + "." + Identifier.sql(name);
    }
}
