package dev.pgfrag.advisor.policy;

import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.selection.Label;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/// An exception for some indexes.
///
/// @param pattern null where the rule's text is a path
/// @param database null for any
public record PolicyRule(
        Origin origin,
        @Nullable NamePattern pattern,
        @Nullable String database,
        Thresholds thresholds,
        @Nullable Ignore ignore) {

    /// An index without a catalog has no name, and is matched by its path or its file's name.
    ///
    /// @param names its own, and those of the partitioned indexes that stand for it
    boolean matches(Label label, List<QualifiedName> names) {
        String home = label.database();
        if (home == null) {
            return database == null && label.path() != null && matches(label.path());
        }
        if (pattern == null || (database != null && !database.equals(home))) {
            return false;
        }
        return names.stream().anyMatch(name -> pattern.matches(home, name));
    }

    private boolean matches(Path path) {
        return FilenameUtils.wildcardMatch(path.toString(), origin.rule())
                || FilenameUtils.wildcardMatch(String.valueOf(path.getFileName()), origin.rule());
    }
}
