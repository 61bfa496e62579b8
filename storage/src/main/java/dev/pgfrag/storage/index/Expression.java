package dev.pgfrag.storage.index;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A key's expression or an index's predicate.
///
/// @param tree its stored node tree, without the places in the statement that made it; null if it could not be read
/// @param sql null from files, and where a lock kept the server from printing it
public record Expression(@Nullable String tree, @Nullable String sql) {
    private static final Pattern PLACE = Pattern.compile(" :(?:location|list_start|list_end) [-0-9]+");
    private static final Pattern OTHER_COLLATION = Pattern.compile("[cC]oll(?:id|Oid) (?!0\\b|100\\b)");

    /// @param stored a `pg_node_tree`
    public static Expression of(byte @Nullable [] stored, @Nullable String sql) {
        return new Expression(
                stored == null
                        ? null
                        : PLACE.matcher(new String(stored, ISO_8859_1)).replaceAll(""),
                sql);
    }

    /// Member `n` of a stored list such as `indexprs`, counted from 0.
    public static Expression member(byte @Nullable [] list, int n, @Nullable String sql) {
        int depth = 0;
        int start = 0;
        int passed = 0;
        for (int at = 0; list != null && at < list.length; at++) {
            byte c = list[at];
            if (c == '\\') {
                at++;
            } else if (c == '{' && depth++ == 0) {
                start = at;
            } else if (c == '}' && --depth == 0 && passed++ == n) {
                return of(Arrays.copyOfRange(list, start, at + 1), sql);
            }
        }
        return of(null, sql);
    }

    /// Whether both are absent, or known to be the same.
    public static boolean same(@Nullable Expression one, @Nullable Expression other) {
        if (one == null || other == null) {
            return one == null && other == null;
        }
        return one.tree != null && one.tree.equals(other.tree);
    }

    /// Whether no collation but the database's takes part in it.
    public boolean hasDefaultCollation() {
        return tree != null && !OTHER_COLLATION.matcher(tree).find();
    }
}
