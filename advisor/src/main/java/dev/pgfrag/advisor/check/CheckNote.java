package dev.pgfrag.advisor.check;

import dev.pgfrag.advisor.policy.Ignore;
import dev.pgfrag.storage.Note;

/// What a check has to say about a run.
public sealed interface CheckNote extends Note {
    /// An index could not be read, and the policy says that it does not matter.
    record IgnoredError(Note cause, Ignore ignore) implements CheckNote {}

    record NotInBaseline(long indexes) implements CheckNote {}
}
