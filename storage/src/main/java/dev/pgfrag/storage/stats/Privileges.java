package dev.pgfrag.storage.stats;

import dev.pgfrag.storage.page.AccessMethod;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What the connected role may do with one index.
///
/// @param owner whether it may alter or drop the index
/// @param inSchema whether it may name the index. Only superusers may use `pg_toast`.
/// @param toastOwner null unless the index is that of a TOAST table
public record Privileges(
        String role,
        boolean owner,
        boolean reindex,
        boolean vacuum,
        boolean inSchema,
        @Nullable ToastOwner toastOwner) {
    /// The table through which a role can reach a TOAST index that it may not name.
    ///
    /// @param indexes how many valid ones the table has of its own
    /// @param deferrable whether one of them belongs to a deferrable constraint
    /// @param methods of all its indexes, since a blocking REINDEX leaves none out
    public record ToastOwner(
            boolean inSchema, int indexes, long indexBytes, boolean deferrable, Set<AccessMethod> methods) {}
}
