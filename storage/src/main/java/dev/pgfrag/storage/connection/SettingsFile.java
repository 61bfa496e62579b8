package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/// The small files that hold connection settings, however an editor saved them.
final class SettingsFile {
    private static final int LIMIT_MEGABYTES = 16;

    private SettingsFile() {}

    /// These files are shared with libpq, where a byte that is not UTF-8, in a comment or in another server's
    /// password, stops no login.
    static List<String> lines(Path file, String kind) throws ReadException {
        byte[] bytes = bytes(file, kind);
        try {
            return TextFile.lenient(file.toString(), bytes).lines();
        } catch (IOException e) {
            throw unreadable(file, kind, e);
        }
    }

    static byte[] bytes(Path file, String kind) throws ReadException {
        int limit = LIMIT_MEGABYTES << 20;
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(limit + 1);
        } catch (IOException e) {
            throw unreadable(file, kind, e);
        }
        if (bytes.length > limit) {
            throw new ReadException(kind + " " + file + " is larger than the limit of " + LIMIT_MEGABYTES + " MB");
        }
        return bytes;
    }

    /// What the file allows to anyone but its owner.
    static Set<PosixFilePermission> sharedPermissions(Path file, String kind) throws ReadException {
        try {
            Set<PosixFilePermission> shared =
                    EnumSet.range(PosixFilePermission.GROUP_READ, PosixFilePermission.OTHERS_EXECUTE);
            shared.retainAll(Files.getPosixFilePermissions(file));
            return shared;
        } catch (IOException e) {
            throw unreadable(file, kind, e);
        }
    }

    private static ReadException unreadable(Path file, String kind, IOException e) {
        return new ReadException("cannot read " + kind + " " + file + ": " + ReadException.cause(e), e);
    }
}
