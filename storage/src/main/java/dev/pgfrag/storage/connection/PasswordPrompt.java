package dev.pgfrag.storage.connection;

import java.util.Optional;
import java.util.function.Function;

/// When and how to ask the user for a password.
///
/// @param always ask before connecting (`-W`), rather than when the server wants a password that no setting gives
/// @param ask takes the role's name; gives nothing where nobody can be asked
public record PasswordPrompt(boolean always, Function<String, Optional<String>> ask) {
    /// psql's `-w`.
    public static final PasswordPrompt NEVER = new PasswordPrompt(false, _ -> Optional.empty());
}
