package dev.pgfrag.storage.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/// The small files that hold connection settings, however an editor saved them.
final class SettingsFile {
    private SettingsFile() {}

    /// Not a `TextFile`, which refuses a whole file for one byte that is not UTF-8. These files are shared with libpq,
    /// where such a byte in a comment or in another server's password stops no login.
    static List<String> lines(Path file, String kind) throws ReadException {
        try (BOMInputStream in = BOMInputStream.builder()
                .setPath(file)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
            return new String(in.readAllBytes(), charset).lines().toList();
        } catch (IOException e) {
            throw unreadable(file, kind, e);
        }
    }

    static byte[] bytes(Path file, String kind) throws ReadException {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw unreadable(file, kind, e);
        }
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
