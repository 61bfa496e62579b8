package dev.pgfrag.storage.name;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pgfrag.storage.ServerVersion;
import org.jspecify.annotations.Nullable;

/// A relation's schema and name, as the catalog holds them.
///
/// @param stored the same with one character for each byte; null unless the server might not recognise the text
public record QualifiedName(
        String schema, String name, @Nullable QualifiedName stored) implements Comparable<QualifiedName> {
    public QualifiedName(String schema, String name) {
        this(schema, name, null);
    }

    public QualifiedName storedAs(byte[] schemaBytes, byte[] nameBytes) {
        return new QualifiedName(
                schema,
                name,
                new QualifiedName(new String(schemaBytes, ISO_8859_1), new String(nameBytes, ISO_8859_1)));
    }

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
