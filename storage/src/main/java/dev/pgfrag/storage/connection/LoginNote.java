package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.Note;
import java.nio.file.Path;
import java.util.List;

/// What went wrong on the way to a session. No note holds a password.
public sealed interface LoginNote extends Note {
    /// @param refusals one for each host that was tried
    record CannotConnect(String user, List<Refusal> refusals) implements LoginNote {}

    record Refusal(String endpoint, Note cause) {}

    record NoPassword() implements LoginNote {}

    /// @param keyword the setting whose value looks like a connection string
    record MisplacedConnectionString(String keyword) implements LoginNote {}

    /// The password that the server turned down came from this file.
    record PasswordFromFile(Path file) implements LoginNote {}

    record PasswordFileShared(Path file) implements LoginNote {}

    record PasswordFileNotPlain(Path file) implements LoginNote {}
}
