package dev.pgfrag.storage.name;

import dev.pgfrag.storage.ServerVersion;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A relation's schema and name, as the catalog holds them.
public record QualifiedName(String schema, String name) implements Comparable<QualifiedName> {
    private static final String PART = "((?:\"[^\"]*\")+|\\w+)";

    @Override
    public int compareTo(QualifiedName other) {
        int bySchema = schema.compareTo(other.schema);
        return bySchema != 0 ? bySchema : name.compareTo(other.name);
    }
    /// As `format('%I.%I')` gives it on a server of this version.
    public String quoted(ServerVersion version) {
        return Identifier.quote(schema, version) + "." + Identifier.quote(name, version);
    }

    /// The reverse of [#quoted]. Empty for any other text.
    public static Optional<QualifiedName> unquote(String text) {
        Matcher parts = Pattern.compile(PART + "\\." + PART).matcher(text);
        return parts.matches()
                ? Optional.of(new QualifiedName(bare(parts.group(1)), bare(parts.group(2))))
                : Optional.empty();
    }

    private static String bare(String part) {
        return part.startsWith("\"") ? part.substring(1, part.length() - 1).replace("\"\"", "\"") : part;
    }

    /// For use in a statement.
    public String sql() {
        return Identifier.sql(schema) + "." + Identifier.sql(name);
    }
}
