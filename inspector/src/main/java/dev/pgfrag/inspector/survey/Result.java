package dev.pgfrag.inspector.survey;

import dev.pgfrag.inspector.Damage;
import java.util.List;

/// What an examination found out about one index.
public interface Result {
    List<Damage> damage();

    /// See [dev.pgfrag.inspector.Inspection#doubts()]. On a running server they lead to another reading.
    default List<Damage> doubts() {
        return List.of();
    }

    /// See [dev.pgfrag.inspector.Inspection#lagging()]. On a running server it leads to another route.
    default boolean lagging() {
        return false;
    }

    /// Sentences on what the result takes for granted, beyond what the index itself does.
    List<String> assumptions();
}
