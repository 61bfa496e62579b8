package dev.pgfrag.advisor.check;

import dev.pgfrag.advisor.policy.Ignore;
import dev.pgfrag.storage.Note;

/// An index could not be read, and the policy says that it does not matter.
public record IgnoredError(Note cause, Ignore ignore) implements Note {}
