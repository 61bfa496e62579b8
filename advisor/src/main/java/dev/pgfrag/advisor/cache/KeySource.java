package dev.pgfrag.advisor.cache;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.key.KeyType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The keys that a user wants looked up. They are text until an index gives them its type.
public interface KeySource {
    /// @param headerLine the number of the line that was taken for a header, if any
    record TypedKeys(List<KeyPart> keys, @Nullable Integer headerLine) {}

    String name();

    /// Fails at the first value that is no key of this type, and where there is no key at all.
    TypedKeys read(KeyType type) throws ReadException;
}
