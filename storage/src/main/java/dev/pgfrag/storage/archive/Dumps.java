package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.ReadException;

/// Recognises what pg_dump and pg_dumpall write, which people also call a backup.
final class Dumps {
    /// The first file of the directory and tar formats.
    static final String TABLE_OF_CONTENTS = "toc.dat";

    private Dumps() {}

    /// @param head the first bytes of a file, one character for each
    static void refuse(String head) throws ReadException {
        if (head.startsWith("PGDMP")) {
            throw new ReadException(BackupNote.Unreadable.DUMP);
        }
        if (head.startsWith("--") && head.contains("-- PostgreSQL database")) {
            throw new ReadException(BackupNote.Unreadable.SQL_DUMP);
        }
    }
}
