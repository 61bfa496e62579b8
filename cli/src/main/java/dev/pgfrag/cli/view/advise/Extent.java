package dev.pgfrag.cli.view.advise;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// How much of its lists an overview shows.
///
/// @param all whether each index has a row of its own, partitions and healthy ones too
/// @param top the most rows of a list; null to leave that to the list
public record Extent(boolean all, @Nullable Integer top) {
    public static final Extent ALL = new Extent(true, null);

    /// @param usual how many rows the list has when the user does not say
    <T> List<T> of(List<T> rows, int usual) {
        return rows.subList(0, Math.min(rows.size(), top != null ? top : all ? rows.size() : usual));
    }
}
