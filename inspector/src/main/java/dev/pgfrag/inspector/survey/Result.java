package dev.pgfrag.inspector.survey;

import dev.pgfrag.inspector.Damage;
import java.util.List;

/// What an examination found out about one index.
public interface Result {
    List<Damage> damage();

    /// Sentences on what the result takes for granted, beyond what the index itself does.
    List<String> assumptions();
}
