package dev.pgfrag.storage.server;

import dev.pgfrag.storage.Note;

/// Something that a route requires and the role, the database or this machine lacks. Roles and schemas are quoted.
public sealed interface Need extends Note {
    record Extension(String name) implements Need {}

    record Superuser() implements Need {}

    record ScanTablesRole(String role) implements Need {}

    record SchemaUsage(String schema, String role) implements Need {}

    /// The server does not tell the role where its data directory is.
    record DirectoryName(String role) implements Need {}

    record DirectoryAccess(String directory, Note cause) implements Need {}

    /// The server's name for its data directory is no path on this machine.
    record LocalDirectory() implements Need {}
}
